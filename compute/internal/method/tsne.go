package method

import (
	"cmp"
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/force"
)

const (
	usualPerplexity = 30
	// listedPerPerplexity says how many neighbours hold nearly all of a row's affinity.
	listedPerPerplexity = 3
)

var tsneRecipe = Recipe{
	Name:    "tsne",
	Title:   "t-SNE",
	Summary: "Keeps each point's nearest neighbours near, and spreads the rest evenly.",
	Parameters: []Parameter{
		dimsParameter,
		{Name: "perplexity", Title: "Perplexity", Help: "about how many neighbours t-SNE holds each point to",
			Min: 1, Max: 1e6, field: func(p *Params) any { return &p.Perplexity }},
		exactParameter,
	},
	Fit:      tsne,
	Settles:  true,
	mostDims: pictureDims,
	bytes: func(n int, p Params) float64 {
		return graphBytes(n, p) + springBytes(n, listedFor(cmp.Or(p.Perplexity, usualPerplexity)))
	},
	sized: func(p Params, n int) Params {
		p.Perplexity = cmp.Or(p.Perplexity, perplexityFor(n))
		return p
	},
}

func perplexityFor(n int) float64 {
	return float64(min(max((n-1)/listedPerPerplexity, 1), usualPerplexity))
}

func listedFor(perplexity float64) int { return int(math.Ceil(listedPerPerplexity * perplexity)) }

// tsne matches each row's Gaussian affinities with heavy-tailed ones in the picture
// (van der Maaten and Hinton 2008).
func tsne(ctx context.Context, job *Job) (*Fit, error) {
	const placingPerplexity = 5 // More would draw new points towards the middles of clusters.
	others := job.Len() - 1
	if job.Perplexity > float64(others) {
		return nil, advice.BadOption.Errorf("the perplexity is %g, but each of the %d distinct rows has only %d others", job.Perplexity, job.Len(), others).
			Try(advice.Set("Lower the perplexity", "perplexity", perplexityFor(job.Len())))
	}
	lists, err := job.neighbors(ctx, min(listedFor(job.Perplexity), others))
	if err != nil {
		return nil, err
	}
	coords, err := job.settle(ctx, force.TSNE(job.Perplexity), lists, Params{K: min(UsualK, others)})
	if err != nil {
		return nil, err
	}
	placing := min(job.Perplexity, placingPerplexity)
	return &Fit{Coords: coords, Place: springPlacer(job.Problem, force.TSNE(placing), listedFor(placing), coords)}, nil
}
