package cpu

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Costs are nanoseconds on one core. Only their ratios matter, and they are
// constants, so that the choice of search does not depend on the machine.

// pairCost is that of one entry of a tile.
func (t *task) pairCost() float64 { return float64(t.Columns()+4) / 120 }

// listsCost is that of keeping and ranking the lists of k rows.
func (t *task) listsCost(k int) float64 {
	return float64(t.queryCount()) * float64(k) * (20*math.Log(float64(t.Len())/float64(k)+1) + float64(t.Columns())/8)
}

// tilesCost is that of comparing all pairs.
func (t *task) tilesCost(k int) float64 {
	pairs := float64(t.Len()) * float64(t.queryCount())
	if t.own {
		pairs /= 2
	}
	return 2*float64(t.Len())*float64(t.Columns()) + pairs*t.pairCost() + t.listsCost(k)
}

// probingCost is that of comparing so many pairs cell by cell.
func (t *task) probingCost(pairs float64, k int) float64 {
	const gathering = 1.25
	return gathering*pairs*t.pairCost() + t.listsCost(k)
}

func (t *task) treeBuildingCost(along axes) float64 {
	placing := float64(t.Columns()*len(along)) / 8
	return float64(t.Len()) * (4*math.Log2(float64(t.Len())) + 12*float64(along.depth(t.Columns())) + placing)
}

// walkingCost is that of such an effort for each query.
func (t *task) walkingCost(along axes, e effort) float64 {
	return (e.leaves*(60+4*float64(along.depth(t.Columns()))) + e.measured*(8+float64(t.Columns())/8)) * float64(t.queryCount())
}

// treeAxes lists the axes along which a tree may be built, the more promising first.
func (t *task) treeAxes() []axes {
	if own := ownAxes(t.Points); len(own) > 0 {
		return []axes{own, nil}
	}
	return []axes{nil}
}

// suitsCells reports whether the approximate search promises to be well ahead of
// both exact ones. It tries a tree on a few thousand rows.
func (t *task) suitsCells(ctx context.Context, k int) bool {
	const (
		likelyCells = 12  // A query visits about so many cells.
		lead        = 1.5 // Such a gain in speed is worth the lost neighbours.
		deeper      = 2   // The whole tree opens so many times the leaves of the small one.
	)
	if t.Metric == backend.Precomputed {
		return false
	}
	n, queries, cells := float64(t.Len()), float64(t.queryCount()), float64(t.cellCount(k))
	setup := 4*n*float64(t.Columns()) + (cells*(n+queries+lloydRounds*rowsPerCentre*cells)+witnesses*n)*t.pairCost()
	cost := lead * (setup + t.probingCost(queries*likelyCells*n/cells, k))
	return cost < t.tilesCost(k) && !slices.ContainsFunc(t.treeAxes(), func(along axes) bool {
		if cost < t.treeBuildingCost(along) {
			return false
		}
		e, _ := t.trialEffort(ctx, along, k)
		return t.treeBuildingCost(along)+deeper*t.walkingCost(along, e) < cost
	})
}

// cheapest picks the exact searcher with the least predicted cost. How well a tree
// prunes depends on the data's intrinsic dimension, so one is built and tried
// wherever that costs little beside comparing all pairs.
func cheapest(ctx context.Context, t task, k int) (searcher, error) {
	if t.Metric == backend.Precomputed {
		return lookup{t}, nil
	}
	for _, along := range t.treeAxes() {
		if 3*t.treeBuildingCost(along) > t.tilesCost(k) {
			continue
		}
		// A tree of every 16th row takes no more effort than the whole one, so it can rule that out.
		for _, trial := range []task{t.thinned(16), t} {
			tree, err := newTree(ctx, trial, along)
			if err != nil {
				return nil, err
			}
			if t.walkingCost(along, tree.tryOut(k)) > t.tilesCost(k) {
				break
			}
			if trial == t {
				return tree, nil
			}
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
