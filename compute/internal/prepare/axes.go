package prepare

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/eigen"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Axes are the directions in which some rows vary most.
type Axes struct {
	// Result holds the axes, with the sums of squares along them.
	*eigen.Result
	mean []float64
	dims int
	live int // So many of the axes have any variance.
}

// scatter multiplies by XᵀX, where X holds the rows less their mean.
type scatter interface {
	eigen.Operator
	Mean() []float64
}

// PrincipalAxes finds dims axes of x's rows (Pearson 1901).
func PrincipalAxes(ctx context.Context, x *mat.Dense, dims int) (*Axes, error) {
	s, err := cpu.Covariance(ctx, x, dims)
	if err != nil {
		return nil, err
	}
	return axesOf(ctx, s, dims)
}

func axesOf(ctx context.Context, s scatter, dims int) (*Axes, error) {
	const rounding = 3e-16 // A smaller share of the first eigenvalue is no variance.
	pairs, err := eigen.Largest(ctx, s, eigen.Settings{Count: min(dims, s.Size())})
	if err != nil {
		return nil, err
	}
	a := &Axes{Result: pairs, mean: s.Mean(), dims: dims}
	for a.live < len(pairs.Values) && pairs.Values[a.live] > max(0, rounding*pairs.Values[0]) {
		a.live++
	}
	clear(pairs.Values[a.live:])
	return a, nil
}

// Project centres rows and gives their coordinates along the axes: zero along
// those with no variance, and beyond the last.
func (a *Axes) Project(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	const few = 12 // So many rows are centred at a time.
	n, columns := x.Dims()
	basis := simd.Columns{Data: slices.Concat(a.Vectors...), Stride: columns}
	y := simd.Columns{Data: huge.Make[float64](n * a.dims), Stride: a.dims}
	newRows := func() simd.Columns { return simd.Columns{Data: make([]float64, few*columns), Stride: columns} }
	return mat.NewDense(n, a.dims, y.Data), parallel.ForWith(ctx, n, 20*few, newRows, func(centred simd.Columns, lo, hi int) {
		for first := lo; first < hi; first += few {
			count := min(few, hi-first)
			for i := range count {
				floats.SubTo(centred.Column(i, columns), x.RawRowView(first+i), a.mean)
			}
			simd.InnerProducts(y.From(0, first), basis, centred, a.live, count, columns)
		}
	})
}
