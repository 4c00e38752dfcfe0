package method

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/neighbors"
)

// JudgedK is the k whose graph is searched for short circuits. Sparser graphs
// have inlets that pass for folds, and denser ones hops too long to show a fold.
const JudgedK = 10

func (p *Problem) repairedGraph(ctx context.Context, b backend.Backend, params Params) (*Graph, error) {
	g, err := p.Graph(ctx, b, Params{K: params.K, Radius: params.Radius})
	if err != nil {
		return nil, err
	}
	removed, err := p.ShortCircuits(ctx, b, params)
	if err != nil || len(removed) == 0 {
		return g, err
	}
	repaired := g.withEdges(neighbors.Without(g.Lengths, removed), sequence(p.Len()))
	repaired.Removed = removed
	return repaired, nil
}

// ShortCircuits returns the edges that jump between folds in the unrepaired
// graph that params ask for. Unless they also ask for repair, it saves time by
// examining only the longest edges, and may return only some.
func (p *Problem) ShortCircuits(ctx context.Context, b backend.Backend, params Params) ([][2]int, error) {
	const (
		quickEdges = 1 << 14 // enough for all that matter in a few thousand rows
		quickShare = 8       // of those, for the edges beyond the judged graph
		nearlyK    = 14      // a graph up to this k saves large data from building another
	)
	judged, budget := Params{K: min(JudgedK, p.Len()-1)}, math.MaxInt32
	if !params.Repair {
		budget = max(quickEdges, p.Len()/8)
		if p.Len() > ExactLimit && JudgedK < params.K && params.K <= nearlyK {
			judged.K = params.K
		}
	}
	base, err := p.Graph(ctx, b, judged)
	if err != nil {
		return nil, err
	}
	edges, err := p.circuits.Get(ctx, graphKey{k: judged.K, repair: params.Repair}, func() ([][2]int, error) {
		return neighbors.ShortCircuits(ctx, p.Points, base.Lengths, budget)
	})
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(slices.Clone(edges), func(e [2]int) bool {
		if params.Radius > 0 {
			return base.Lengths.At(e[0], e[1]) > params.Radius
		}
		k := min(params.K, judged.K)
		return !slices.Contains(base.Lists[e[0]][:k], int32(e[1])) && !slices.Contains(base.Lists[e[1]][:k], int32(e[0]))
	})
	if params.Radius == 0 && params.K <= judged.K {
		return own, nil
	}

	further, err := p.circuits.Get(ctx, graphKey{params.K, params.Radius, params.Repair}, func() ([][2]int, error) {
		dense, err := p.Graph(ctx, b, Params{K: params.K, Radius: params.Radius})
		if err != nil {
			return nil, err
		}
		return neighbors.FurtherShortCircuits(ctx, p.Points, base.Lengths, edges, dense.Lengths, budget/quickShare)
	})
	return append(own, further...), err
}
