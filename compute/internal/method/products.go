package method

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// productsKey stands for the inner products of all rows among the Stages.
type productsKey struct{}

// rowProducts returns the inner products of all centred rows if those cost less than the products
// within each neighbourhood, which pass over a long row again and again. Otherwise it returns nil.
func (job *Job) rowProducts(ctx context.Context) (*mat.SymDense, error) {
	n, k := job.Len(), job.Graph.Lengths.NNZ()/job.Len()
	const reading = 20 // Fetching a row costs as much as so many products with it.
	if job.Problem.Metric == backend.Precomputed || job.Problem.Columns() <= n || n > k*(k+reading) {
		return nil, nil
	}
	size := func(*mat.SymDense) int64 { return 8 * int64(n) * int64(n) }
	return cache.Get(ctx, job.Problem.Stages, productsKey{}, size, func(ctx context.Context) (*mat.SymDense, error) { return innerProducts(ctx, job.Problem.X) })
}

// innerProducts centres a slab of columns at a time, which then stays in the cache.
func innerProducts(ctx context.Context, x *mat.Dense) (*mat.SymDense, error) {
	const slabColumns, stripRows = 520, 24 // The first is an odd number of cache lines.
	n, columns := x.Dims()
	sums, mean := mat.NewSymDense(n, nil), make([]float64, slabColumns)
	slab := simd.Columns{Data: make([]float64, n*slabColumns), Stride: slabColumns}
	strips := simd.Columns{Data: make([]float64, n*n), Stride: n}
	for first := 0; first < columns; first += slabColumns {
		width := min(slabColumns, columns-first)
		clear(mean)
		for i := range n {
			floats.AddScaled(mean[:width], 1/float64(n), x.RawRowView(i)[first:first+width])
		}
		for i := range n {
			floats.SubTo(slab.Column(i, width), x.RawRowView(i)[first:first+width], mean[:width])
		}
		err := parallel.For(ctx, n, stripRows, func(lo, hi int) {
			simd.InnerProducts(strips.From(lo, lo), slab.From(0, lo), slab.From(0, lo), n-lo, hi-lo, width)
			for i := lo; i < hi; i++ {
				floats.Add(sums.RawSymmetric().Data[i*n:][i:n], strips.Column(i, n)[i:])
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return sums, nil
}

// lookUp fills the Gram matrix of the listed rows' offsets from a row. It reports
// false if the rows lie so close together that the subtraction would lose digits.
func (nh *neighborhood) lookUp(origin int, list []int32) bool {
	const leastKept = 1e-3
	k, own := len(list), nh.products.At(origin, origin)
	nh.resizeGram(k)
	var kept, subtracted float64
	for a, i := range list {
		for b, j := range list[:a+1] {
			entry := nh.products.At(int(i), int(j)) - nh.products.At(origin, int(i)) - nh.products.At(origin, int(j)) + own
			nh.gram.Data[a*k+b], nh.gram.Data[b*k+a] = entry, entry
		}
		kept += nh.gram.Data[a*k+a]
		subtracted += nh.products.At(int(i), int(i)) + own
	}
	return kept > leastKept*subtracted
}
