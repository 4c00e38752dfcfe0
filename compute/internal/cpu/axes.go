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

// ownAxes returns a few axes that hold nearly all the spread of a sample of the rows, or nil if there are none.
func ownAxes(p backend.Points) axes {
	const (
		sampleSize, mostAxes = 48, 16
		tolerable            = 0.02 // At most this share of the squared spread may be left out.
		// Axes that together cut what is left by less than this factor only follow noise.
		worthwhile = 4
	)
	most := min(mostAxes, p.Columns()/2)
	if !turns(p.Metric) || most < 2 {
		return nil
	}
	found, left := spanning(rowsOf(offsets(p.X, sampleSize)), most)
	least := left[len(found)]
	if !(least < tolerable*left[0]) {
		return nil
	}
	return found[:slices.IndexFunc(left, func(spread float64) bool { return spread <= worthwhile*least })]
}

// leadingAxes returns, for long rows, far fewer axes than columns that hold most of a sample's spread,
// or nil if there are none. They are close to the principal ones.
func leadingAxes(ctx context.Context, p backend.Points) (axes, error) {
	const (
		columnsPerAxis, fewestAxes, mostAxes = 6, 32, 256
		rowsPerAxis, rounds                  = 12, 2
		held                                 = 0.85 // They must hold this share of the squared spread.
	)
	count := min(mostAxes, p.Columns()/columnsPerAxis)
	if !turns(p.Metric) || count < fewestAxes {
		return nil, nil
	}
	sample := offsets(p.X, rowsPerAxis*count)
	transposed := mat.DenseCopyOf(sample.T())
	found := axes(rowsOf(offsets(p.X, count)))
	for round := 0; ; round++ { // This is subspace iteration.
		placed, err := found.place(ctx, sample)
		if err != nil {
			return nil, err
		}
		if round > 0 && !(mat.Norm(placed, 2) > math.Sqrt(held)*mat.Norm(sample, 2)) {
			return nil, nil
		}
		if round == rounds {
			return found, nil
		}
		products, err := axes(rowsOf(mat.DenseCopyOf(placed.T()))).place(ctx, transposed)
		if err != nil {
			return nil, err
		}
		if found, _ = spanning(rowsOf(mat.DenseCopyOf(products.T())), count); found == nil {
			return nil, nil
		}
	}
}

// turns says whether a metric stays the same when the rows are turned.
func turns(m backend.Metric) bool { return m == backend.Euclidean || m == backend.Cosine }

// offsets returns a sample of the rows, less their mean.
func offsets(x *mat.Dense, count int) *mat.Dense {
	sample := gather(x, pick.Sample(x.RawMatrix().Rows, count))
	mean := make([]float64, x.RawMatrix().Cols)
	for i, row := range rowsOf(sample) {
		moveTowards(mean, row, 1/float64(i+1))
	}
	for _, row := range rowsOf(sample) {
		floats.Sub(row, mean)
	}
	return sample
}

// rowsOf returns views of the rows of a matrix that has no gaps between them.
func rowsOf(x *mat.Dense) [][]float64 {
	return slices.Collect(slices.Chunk(x.RawMatrix().Data, x.RawMatrix().Cols))
}

// spanning returns up to so many axes, each of which points at the row that is farthest from the span of those
// before it, and the sum of squares that each number of them leaves out. It uses up the rows.
func spanning(rows [][]float64, most int) (found axes, left []float64) {
	const rounding = 1e-12 // No more than this share of the squares is left of rows that are spanned.
	for squares := make([]float64, len(rows)); ; {
		for i, row := range rows {
			squares[i] = floats.Dot(row, row)
		}
		left = append(left, floats.Sum(squares))
		if len(found) == most || !(left[len(found)] > rounding*left[0]) {
			return found, left
		}
		farthest := floats.MaxIdx(squares)
		axis := rows[farthest]
		rows, squares = slices.Delete(rows, farthest, farthest+1), squares[1:]
		for _, earlier := range found { // Rounding has left a trace of them.
			floats.AddScaled(axis, -floats.Dot(axis, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(axis, 2), axis)
		for _, row := range rows {
			floats.AddScaled(row, -floats.Dot(row, axis), axis)
		}
		found = append(found, axis)
	}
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
