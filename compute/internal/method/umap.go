package method

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/force"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// umapK is the number of neighbours that UMAP's authors advise.
const umapK = 15

var umapRecipe = Recipe{
	Name:    "umap",
	Title:   "UMAP",
	Summary: "Pulls neighbours together along the graph, and pushes all other points apart.",
	Parameters: []Parameter{
		dimsParameter, kParameter, repairParameter, exactParameter,
		{Name: "min-dist", Title: "Min. distance", Help: "how near UMAP tries to put neighbours",
			Max: 1, Default: 0.1, field: func(p *Params) any { return &p.MinDist }},
	},
	Fit:      umap,
	Links:    ByGraph,
	Settles:  true,
	mostDims: pictureDims,
	bytes:    func(n int, p Params) float64 { return graphBytes(n, p) + springBytes(n, cmp.Or(p.K, umapK)) },
	sized: func(p Params, n int) Params {
		p.K = cmp.Or(p.K, min(umapK, max(2, n/4), n-1))
		return p
	},
}

// umap matches the fuzzy union of all neighbourhoods with one in the picture
// (McInnes, Healy and Melville 2018).
func umap(ctx context.Context, job *Job) (*Fit, error) {
	lists, err := job.neighbors(ctx, job.K)
	if err == nil && job.Repair {
		lists, err = job.Graph.neighborLists(ctx)
	}
	if err != nil {
		return nil, err
	}
	model := force.UMAP(job.MinDist)
	coords, err := job.settle(ctx, model, lists, Params{K: job.K, Repair: job.Repair})
	if err != nil {
		return nil, err
	}
	return &Fit{Coords: coords, Place: springPlacer(job.Problem, model, job.K, coords)}, nil
}

// neighborLists returns each row's own neighbours, nearest first. A short list ends in infinite distances.
func (g *Graph) neighborLists(ctx context.Context) (*backend.Neighbors, error) {
	longest := slices.MaxFunc(g.Lists, func(a, b []int32) int { return len(a) - len(b) })
	nb, err := backend.NewNeighbors(ctx, len(g.Lists), len(longest))
	if err != nil {
		return nil, err
	}
	return nb, parallel.For(ctx, len(g.Lists), rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index, distance := nb.Row(i)
			length := func(j int32) float64 { return g.Lengths.At(i, int(j)) }
			count := copy(index, g.Lists[i])
			slices.SortStableFunc(index[:count], func(a, b int32) int { return cmp.Compare(length(a), length(b)) })
			for e, j := range index {
				if distance[e] = math.Inf(1); e < count {
					distance[e] = length(j)
				}
			}
		}
	})
}
