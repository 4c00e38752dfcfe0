package cpu

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// TreeSuits reports whether the points have so few intrinsic dimensions that a
// search skips most pairs, which no faster comparison of all pairs can match.
func TreeSuits(ctx context.Context, p backend.Points) bool {
	const k = 8
	leaves, rows := newTask(p, nil).trialLeaves(ctx, k)
	return leaves*side < float64(rows)/4
}

// trialLeaves returns how many leaves a search opens in a tree of a few thousand
// of the points, and how many points those are. A tree that fails opens infinitely many.
func (t task) trialLeaves(ctx context.Context, k int) (leaves float64, rows int) {
	const sampleRows = 4096
	sample := t.thinned(parallel.Chunks(t.Len(), sampleRows))
	tree, err := newTree(ctx, sample)
	if err != nil {
		return math.Inf(1), sample.Len()
	}
	return tree.leavesPerQuery(min(k, sample.Len())), sample.Len()
}
