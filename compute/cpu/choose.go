package cpu

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/backend"
)

// cheapest picks the searcher with the least predicted cost. How well a tree
// prunes depends on the data's intrinsic dimension, so one is built and tried
// wherever that costs little beside comparing all pairs. Costs are nanoseconds
// on one core; only their ratios matter.
func cheapest(ctx context.Context, t task, k int) (searcher, error) {
	if t.Metric == backend.Precomputed {
		return lookup{t}, nil
	}
	n, columns, queries := float64(t.Len()), float64(t.Columns()), float64(t.queryCount())
	pairs := n * queries
	if t.own {
		pairs /= 2
	}
	tilesCost := 2*n*columns + pairs*(columns+4)/120 + queries*float64(k)*(20*math.Log(n/float64(k)+1)+columns/8)
	buildCost := n * (3*math.Log2(n) + 5*columns)
	if 6*buildCost < tilesCost {
		tree, err := newTree(ctx, t)
		if err != nil {
			return nil, err
		}
		if tree.leavesPerQuery(k)*(40+4*columns)*queries < tilesCost {
			return tree, nil
		}
	}
	return newTiling(ctx, t)
}
