// Package dense makes passes over a whole matrix, on all cores and in steps between which a cancel stops them.
package dense

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Grain is the number of rows of a given length in a chunk of light work.
func Grain(columns int) int { return max(1, 1<<16/columns) }

// Build returns a matrix whose rows fill has written. It calls fill concurrently.
func Build(ctx context.Context, rows, columns int, fill func(i int, row []float64)) (*mat.Dense, error) {
	data, err := huge.Claim[float64](ctx, rows*columns)
	if err != nil {
		return nil, err
	}
	return mat.NewDense(rows, columns, data), parallel.For(ctx, rows, Grain(columns), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			fill(i, data[i*columns:][:columns])
		}
	})
}

// Copy returns x as contiguous rows. It reads x from the caller's goroutine alone.
func Copy(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	rows, columns := x.Dims()
	data, err := huge.Claim[float64](ctx, rows*columns)
	if err != nil {
		return nil, err
	}
	return mat.NewDense(rows, columns, data), parallel.InOrder(ctx, rows, Grain(columns), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			mat.Row(data[i*columns:][:columns], i, x)
		}
	})
}

// Largest returns the largest absolute value in x, ignoring NaN.
func Largest(ctx context.Context, x *mat.Dense) (float64, error) {
	rows, columns := x.Dims()
	grain := Grain(columns)
	parts := make([]float64, parallel.Chunks(rows, grain))
	err := parallel.For(ctx, rows, grain, func(lo, hi int) {
		largest := 0.0
		for i := lo; i < hi; i++ {
			for _, v := range x.RawRowView(i) {
				if math.Abs(v) > largest {
					largest = math.Abs(v)
				}
			}
		}
		parts[lo/grain] = largest
	})
	return slices.Max(parts), err
}

// Mean returns the mean of some rows of x, in one step.
func Mean(x *mat.Dense, rows []int) []float64 {
	mean := make([]float64, x.RawMatrix().Cols)
	for _, row := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), x.RawRowView(row))
	}
	return mean
}
