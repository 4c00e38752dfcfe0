package method

import (
	"context"
)

var laplacianRecipe = Recipe{
	Name:          "laplacian",
	Title:         "Laplacian eigenmaps",
	Summary:       "Puts neighbours close together, by the graph's smoothest functions.",
	Parameters:    graphParameters(sigma2Parameter),
	Fit:           laplacian,
	fitAffinities: func(ctx context.Context, job *Job) (*Fit, error) { return job.affinityModes(ctx, false) },
	Links:         ByGraph,
	Walks:         true,
	bytes:         walkBytes,
	sigma2:        localSigma2,
	fallbacks:     otherKs,
}

// laplacian embeds by the bottom non-constant solutions of Lf = λDf (Belkin and
// Niyogi 2003). Edges weigh 1, or the Gaussian kernel if Sigma2 is set.
func laplacian(ctx context.Context, job *Job) (*Fit, error) {
	weigh := func(float64) float64 { return 1 }
	if job.Sigma2 > 0 {
		weigh = gaussian(job.Sigma2).At
	}
	weights, err := mapEntries(ctx, job.Graph.Lengths, weigh)
	if err != nil {
		return nil, err
	}
	w, err := newWalk(ctx, sparseOperator{weights}, ones(job.Len()), uniform(0), 0)
	if err != nil {
		return nil, err
	}
	fit, err := w.sparseModes(ctx, weights, job.Dims)
	if err != nil {
		return nil, err
	}

	// A step of the walk shrinks a mode by 1 − λ. Undoing that for a rough mode
	// would only amplify noise.
	const strongest = 0.5
	shrink := make([]float64, job.Dims)
	for j, value := range fit.Values {
		shrink[j] = max(1-value, strongest)
	}
	fit.Place = neighborPlacer(job, job.placementK(), fit.Coords, shrink, stepWeigher(job.Sigma2, w.scale))
	return fit, nil
}
