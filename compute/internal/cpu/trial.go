package cpu

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// TreeSuits reports whether the points have so few intrinsic dimensions that a
// search skips most pairs, which no faster comparison of all pairs can match.
func TreeSuits(ctx context.Context, p backend.Points) bool {
	const k = 8
	t := newTask(p, nil)
	return slices.ContainsFunc(t.treeAxes(), func(along axes) bool {
		e, rows := t.trialEffort(ctx, along, k)
		return e.leaves*side < float64(rows)/4 && e.measured < float64(rows)/side
	})
}

// trialEffort returns that of a search in a tree of a few thousand of the
// points, and how many points those are. In a tree that fails it is infinite.
func (t task) trialEffort(ctx context.Context, along axes, k int) (e effort, rows int) {
	sampleRows := min(4096, max(1024, 1<<19/along.depth(t.Columns())))
	sample := t.thinned(parallel.Chunks(t.Len(), sampleRows))
	tree, err := newTree(ctx, sample, along)
	if err != nil {
		return effort{leaves: math.Inf(1)}, sample.Len()
	}
	return tree.tryOut(k), sample.Len()
}
