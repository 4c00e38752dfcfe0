package cpu

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// TreeSuits reports whether the points have so few intrinsic dimensions that a
// search skips most pairs, which no faster comparison of all pairs can match.
// It tries a tree on a few thousand of them.
func TreeSuits(ctx context.Context, p backend.Points) bool {
	const sampleRows, k = 4096, 8
	sample := newTask(p, nil).thinned(parallel.Chunks(p.Len(), sampleRows))
	tree, err := newTree(ctx, sample)
	return err == nil && tree.leavesPerQuery(min(k, sample.Len()))*side < float64(sample.Len())/4
}
