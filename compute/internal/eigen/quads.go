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
	place     []int32 // It gives each row's place in x.
	transform func(context.Context) error
}

func (o quadOperator) Size() int { return len(o.place) }

func (o quadOperator) Apply(ctx context.Context, dst, src []float64) error {
	for at, step := 0, lanes*o.Size(); at < len(src); at += step {
		end := min(at+step, len(src))
		if err := o.load(ctx, src[at:end]); err != nil {
			return err
		}
		if err := o.transform(ctx); err != nil {
			return err
		}
		if err := o.unload(ctx, dst[at:end]); err != nil {
			return err
		}
	}
	return nil
}

// eachChunk spreads the rows of up to four vectors over the cores. Spare lanes repeat the last vector.
func (o quadOperator) eachChunk(ctx context.Context, vectors []float64, body func(place []int32, a, b, c, d []float64)) error {
	n := o.Size()
	return parallel.For(ctx, n, 4*rowGrain, func(lo, hi int) {
		lane := func(j int) []float64 { return vectors[min(j*n, len(vectors)-n):][lo:hi] }
		body(o.place[lo:hi], lane(0), lane(1), lane(2), lane(3))
	})
}

func (o quadOperator) load(ctx context.Context, src []float64) error {
	return o.eachChunk(ctx, src, func(place []int32, a, b, c, d []float64) {
		for i, at := range place {
			x := &o.x[at]
			x[0], x[1], x[2], x[3] = a[i], b[i], c[i], d[i]
		}
	})
}

func (o quadOperator) unload(ctx context.Context, dst []float64) error {
	return o.eachChunk(ctx, dst, func(place []int32, a, b, c, d []float64) {
		for i, at := range place {
			x := &o.x[at]
			a[i], b[i], c[i], d[i] = x[0], x[1], x[2], x[3]
		}
	})
}
