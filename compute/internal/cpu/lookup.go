package cpu

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// lookup searches distances that are given.
type lookup struct{ task }

func (l lookup) nearest(ctx context.Context, nb *backend.Neighbors) error {
	return l.eachQuery(ctx, func(i int, distances []float64) {
		best := nearest.NewList(nb, i)
		worst := best.Worst()
		for j, d := range distances {
			if d <= worst && (j != i || !l.own) && best.Offer(j, d) {
				worst = best.Worst()
			}
		}
	})
}

func (l lookup) within(ctx context.Context, radius []float64, lists [][]nearest.Hit) error {
	return l.eachQuery(ctx, func(i int, distances []float64) {
		for j, d := range distances {
			if d <= radius[i] && j != i {
				lists[i] = append(lists[i], nearest.Hit{Row: int32(j), Distance: d})
			}
		}
	})
}

func (l lookup) eachQuery(ctx context.Context, body func(i int, distances []float64)) error {
	stage := progress.Start(ctx, searchStage, l.queryCount())
	return parallel.For(ctx, l.queryCount(), 64, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			body(i, l.queries.RawRowView(i))
		}
		stage.Add(hi - lo)
	})
}
