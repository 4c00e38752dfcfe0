package cpu

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// axes are orthonormal directions. No two rows are farther apart along them than they
// truly are, so a search may rule rows out by them and still be exact.
type axes [][]float64

// ownAxes returns a few axes that hold nearly all the spread of a sample of the rows, or nil if
// there are none. Each points at the row that is farthest from the span of those before it.
func ownAxes(p backend.Points) (found axes) {
	const (
		sampleSize, mostAxes = 48, 16
		// These are shares of the sample's squared spread: the most that may be left out, and what rounding leaves.
		tolerable, rounding = 0.02, 1e-12
		// Axes that together cut what is left by less than this factor only follow noise.
		worthwhile = 4
	)
	most := min(mostAxes, p.Columns()/2)
	if p.Metric == backend.Manhattan || p.Metric == backend.Precomputed || most < 2 {
		return nil
	}
	var rest [][]float64
	for _, row := range pick.Sample(p.Len(), sampleSize) {
		rest = append(rest, floats.SubTo(make([]float64, p.Columns()), p.X.RawRowView(row), p.X.RawRowView(0)))
	}
	var left []float64 // It is the spread that each number of axes leaves out.
	for squares := make([]float64, len(rest)); ; {
		for i, row := range rest {
			squares[i] = floats.Dot(row, row)
		}
		left = append(left, floats.Sum(squares))
		if len(found) == most || !(left[len(found)] > rounding*left[0]) {
			break
		}
		axis := slices.Clone(rest[floats.MaxIdx(squares)])
		for _, earlier := range found { // Rounding has left a trace of them.
			floats.AddScaled(axis, -floats.Dot(axis, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(axis, 2), axis)
		for _, row := range rest {
			floats.AddScaled(row, -floats.Dot(row, axis), axis)
		}
		found = append(found, axis)
	}
	least := left[len(found)]
	if !(least < tolerable*left[0]) {
		return nil
	}
	return found[:slices.IndexFunc(left, func(spread float64) bool { return spread <= worthwhile*least })]
}

// depth is the number of coordinates that place gives a row of so many columns.
func (a axes) depth(columns int) int { return cmp.Or(len(a), columns) }

// place returns the coordinates of x's rows, or x itself if there are no axes.
func (a axes) place(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	if len(a) == 0 {
		return x, nil
	}
	raw := x.RawMatrix()
	directions := simd.Columns{Data: slices.Concat(a...), Stride: raw.Cols}
	rows := simd.Columns{Data: raw.Data, Stride: raw.Stride}
	placed := simd.Columns{Data: huge.Make[float64](raw.Rows * len(a)), Stride: len(a)}
	err := parallel.For(ctx, raw.Rows, 1+1<<16/raw.Cols, func(lo, hi int) {
		for ; lo < hi; lo += side { // So many rows stay in the cache for all axes.
			simd.InnerProducts(placed.From(0, lo), directions, rows.From(0, lo), len(a), min(side, hi-lo), raw.Cols)
		}
	})
	return mat.NewDense(raw.Rows, len(a), placed.Data), err
}

// blur bounds how far rounding can move a row's distance to another along the axes, apart from a tiny share of that distance.
func (a axes) blur(row []float64) float64 {
	if len(a) == 0 {
		return 0
	}
	return 0x1p-50 * float64(len(row)) * math.Sqrt(float64(len(a))*floats.Dot(row, row))
}
