package method

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/neighbors"
)

// judgedK is the smallest k whose graph is searched for short circuits. Sparser
// graphs have inlets that pass for folds, so they take this one's verdicts.
const judgedK = 10

type circuitKey struct {
	graphKey
	budget int
}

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
// graph that params ask for. Unless they also ask for repair, it saves time on
// large data by examining only the longest edges.
func (p *Problem) ShortCircuits(ctx context.Context, b backend.Backend, params Params) ([][2]int, error) {
	const leastBudget, budgetShare = 16384, 128
	judged := Params{Radius: params.Radius}
	if params.Radius == 0 {
		judged.K = min(max(params.K, judgedK), p.Len()-1)
	}
	g, err := p.Graph(ctx, b, judged)
	if err != nil {
		return nil, err
	}
	budget := g.Lengths.NNZ()
	if !params.Repair && budget > 4*leastBudget {
		budget = max(leastBudget, budget/budgetShare)
	}
	edges, err := p.circuits.Get(ctx, circuitKey{graphKey{k: judged.K, radius: judged.Radius}, budget}, func() ([][2]int, error) {
		return neighbors.ShortCircuits(ctx, p.Points, g.Lengths, budget)
	})
	if err != nil || params.K >= judged.K {
		return edges, err
	}
	return slices.DeleteFunc(slices.Clone(edges), func(e [2]int) bool {
		return !slices.Contains(g.Lists[e[0]][:params.K], int32(e[1])) && !slices.Contains(g.Lists[e[1]][:params.K], int32(e[0]))
	}), nil
}
