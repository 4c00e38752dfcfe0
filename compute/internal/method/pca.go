package method

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/prepare"
)

var pcaRecipe = Recipe{
	Name:       "pca",
	Title:      "PCA",
	Summary:    "Projects on the straight axes of most variance.",
	Parameters: []Parameter{dimsParameter},
	Fit:        pca,
	Isometric:  true,
	Linear:     true,
	mostDims: func(p *Problem) int {
		if p.Metric == backend.Euclidean {
			return p.Columns()
		}
		return p.Len()
	},
}

// pca projects on the leading principal axes (Pearson 1901); its values are the
// variances along them. Under any other metric it is classical scaling.
func pca(ctx context.Context, job *Job) (fit *Fit, err error) {
	if job.Problem.Metric == backend.Euclidean {
		asGiven := func(_ context.Context, _ backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
			return queries, nil
		}
		fit, err = principalAxes(ctx, &Fit{Coords: job.Problem.X, Converged: true, Place: asGiven}, job.Problem.Mass, job.Dims)
	} else {
		fit, err = scalePairs(ctx, job, backend.Entry{Form: backend.Squared}, squaredToInner)
	}
	if err != nil {
		return nil, err
	}
	floats.Scale(1/(floats.Sum(job.Problem.Mass)-1), fit.Values)
	return fit, nil
}

// principalAxes centres a fit and turns it to its dims axes of most variance.
// The new values are the sums of squares along them.
func principalAxes(ctx context.Context, fit *Fit, mass []float64, dims int) (*Fit, error) {
	axes, err := prepare.PrincipalAxes(ctx, repeatRows(fit.Coords, mass), dims)
	if err != nil {
		return nil, err
	}
	place := fit.Place
	turned := &Fit{
		Values:        append(axes.Values, make([]float64, dims-len(axes.Values))...),
		Residual:      max(fit.Residual, residual(axes.Result)),
		Converged:     fit.Converged && axes.Converged,
		GapRatio:      axes.GapRatio,
		Approximation: fit.Approximation,
		Geodesics:     fit.Geodesics,
		Place: func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
			placed, err := place(ctx, b, queries)
			if err != nil {
				return nil, err
			}
			return axes.Project(ctx, placed)
		},
	}
	turned.Coords, err = axes.Project(ctx, fit.Coords)
	return turned, err
}

// repeatRows returns x with each row as many times as its mass.
func repeatRows(x *mat.Dense, mass []float64) *mat.Dense {
	total := int(floats.Sum(mass))
	if total == len(mass) {
		return x
	}
	columns := x.RawMatrix().Cols
	data := make([]float64, 0, total*columns)
	for i, m := range mass {
		for range int(m) {
			data = append(data, x.RawRowView(i)...)
		}
	}
	return mat.NewDense(total, columns, data)
}
