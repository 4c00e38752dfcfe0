package eigen

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const lanes = len(simd.Quad{})

// quadOperator is an Operator made of a function that transforms four
// interleaved vectors in place, with their rows in an order of its own.
type quadOperator struct {
	x         []simd.Quad
	place     []int32 // in x of each row
	transform func(context.Context) error
}

func (o quadOperator) Size() int { return len(o.place) }

func (o quadOperator) Apply(ctx context.Context, dst, src []float64) error {
	n := o.Size()
	for ; len(src) > 0; src, dst = src[min(lanes*n, len(src)):], dst[min(lanes*n, len(src)):] {
		// Spare lanes repeat the last vector.
		last := len(src)/n - 1
		lane := func(vectors []float64, j, lo, hi int) []float64 { return vectors[min(j, last)*n:][lo:hi] }
		err := parallel.For(ctx, n, 4*rowGrain, func(lo, hi int) {
			a, b, c, d := lane(src, 0, lo, hi), lane(src, 1, lo, hi), lane(src, 2, lo, hi), lane(src, 3, lo, hi)
			for i, at := range o.place[lo:hi] {
				x := &o.x[at]
				x[0], x[1], x[2], x[3] = a[i], b[i], c[i], d[i]
			}
		})
		if err != nil {
			return err
		}
		if err := o.transform(ctx); err != nil {
			return err
		}
		err = parallel.For(ctx, n, 4*rowGrain, func(lo, hi int) {
			a, b, c, d := lane(dst, 0, lo, hi), lane(dst, 1, lo, hi), lane(dst, 2, lo, hi), lane(dst, 3, lo, hi)
			for i, at := range o.place[lo:hi] {
				x := &o.x[at]
				a[i], b[i], c[i], d[i] = x[0], x[1], x[2], x[3]
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
