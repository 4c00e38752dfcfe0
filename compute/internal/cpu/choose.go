package cpu

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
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
	leafCost := 60 + 4*columns
	if buildCost := n * (4*math.Log2(n) + 12*columns); 3*buildCost > tilesCost {
		return newTiling(ctx, t)
	}
	// A tree of every 16th row opens no more leaves than the whole one, so it can rule that out.
	for _, trial := range []task{t.thinned(16), t} {
		tree, err := newTree(ctx, trial)
		if err != nil {
			return nil, err
		}
		if tree.leavesPerQuery(min(k, trial.Len()))*leafCost*queries > tilesCost {
			break
		}
		if trial == t {
			return tree, nil
		}
	}
	return newTiling(ctx, t)
}

// thinned returns the task for a view of every step-th point.
func (t task) thinned(step int) task {
	raw := t.X.RawMatrix()
	raw.Rows, raw.Stride = parallel.Chunks(raw.Rows, step), raw.Stride*step
	t.X, t.own = new(mat.Dense), false
	t.X.SetRawMatrix(raw)
	return t
}
