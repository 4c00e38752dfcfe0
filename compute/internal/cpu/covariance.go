package cpu

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	// The widths and depths that simd.SubtractProduct best takes at once.
	productStrip, productDepth = 48, 128
	// A matrix of fewer columns takes thin strips, which waste less above the diagonal.
	narrow, thinStrip = 256, 8
)

// formScatter returns the scatter matrix of x's rows, and their mean.
//
// It sums −ZᵀZ, where Z is the rows less a rough centre, beside a column of
// ones. That column gives the sums that finish the centring.
func formScatter(ctx context.Context, x *mat.Dense, centre []float64) (scatter simd.Columns, mean []float64, err error) {
	const mostParts = 32
	n, columns := x.Dims()
	// Cores share a narrow matrix by rows, and a wide one by strips.
	grain, strips := n, 1
	if columns < narrow {
		grain, strips = max(16*productDepth, parallel.Chunks(n, mostParts)), narrow
	}
	stage := progress.Start(ctx, "covariance", n)
	parts, failures := make([]simd.Columns, parallel.Chunks(n, grain)), make([]error, parallel.Chunks(n, grain))
	err = parallel.For(ctx, n, grain, func(lo, hi int) {
		rows := x.Slice(lo, hi, 0, columns).(*mat.Dense)
		parts[lo/grain], failures[lo/grain] = sumProducts(ctx, rows, centre, strips, stage)
	})
	if err != nil {
		return scatter, nil, err
	}
	if err := errors.Join(failures...); err != nil {
		return scatter, nil, err
	}
	scatter = parts[0]
	for _, part := range parts[1:] {
		floats.Add(scatter.Data, part.Data)
	}

	shift := make([]float64, columns)
	for j := range shift {
		shift[j] = -scatter.Data[columns+j*scatter.Stride] / float64(n)
	}
	for j := range columns {
		for i := j; i < columns; i++ {
			entry := -scatter.Data[i+j*scatter.Stride] - float64(n)*shift[i]*shift[j]
			scatter.Data[i+j*scatter.Stride], scatter.Data[j+i*scatter.Stride] = entry, entry
		}
	}
	return scatter, floats.AddTo(shift, shift, centre), nil
}

// sumProducts returns the lower triangle of −ZᵀZ. A core takes so many strips at a time.
func sumProducts(ctx context.Context, x *mat.Dense, centre []float64, strips int, stage *progress.Stage) (simd.Columns, error) {
	n, columns := x.Dims()
	width, strip := columns+1, productStrip
	if columns < narrow {
		strip = thinStrip
	}
	batch := min(n, productDepth*parallel.Chunks(4, strips))
	product, z := spacedColumns(width, width), spacedColumns(width, batch)
	for first := 0; first < n; first += batch {
		count := min(batch, n-first)
		err := parallel.For(ctx, count, productDepth, func(lo, hi int) {
			for r := lo; r < hi; r++ {
				floats.SubTo(z.Column(r, columns), x.RawRowView(first+r), centre)
				z.Column(r, width)[columns] = 1
			}
		})
		if err != nil {
			return product, err
		}
		err = parallel.For(ctx, width, strips*productStrip, func(lo, hi int) {
			for j := lo; j < hi; j += strip {
				for r := 0; r < count; r += productDepth {
					simd.SubtractProduct(product.From(j, j), z.From(j, r), z.From(j, r), width-j, min(strip, hi-j), min(productDepth, count-r))
				}
			}
		})
		if err != nil {
			return product, err
		}
		stage.Add(count)
	}
	return product, nil
}

// spacedColumns returns an m × n matrix. Long columns take an odd number of
// cache lines, which spreads them over the cache.
func spacedColumns(m, n int) simd.Columns {
	const line = 8
	if m > 4*line {
		m = (parallel.Chunks(m, line) | 1) * line
	}
	return simd.Columns{Data: huge.Make[float64](m * n), Stride: m}
}
