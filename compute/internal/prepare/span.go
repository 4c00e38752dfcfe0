package prepare

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Span holds a few very long rows, turned into the space that they span. That keeps all
// distances, and leaves only as many columns as rows. The first row is the origin.
type Span struct {
	// Points are the turned rows, with their Distances. The last column is zero, and is kept for new rows.
	backend.Points
	// Original holds the rows as they were.
	Original *mat.Dense
	pivots   []int // Each of these rows is the first to use one more column.
}

// WorthTurning reports whether rows are so few and long that all their products cost less than searching them again and again.
func WorthTurning(p backend.Points) bool {
	const mostRows, fewestColumns, longer = 1500, 1000, 4
	rotates := p.Metric == backend.Euclidean || p.Metric == backend.Cosine
	return rotates && p.Len() <= mostRows && p.Columns() >= max(fewestColumns, longer*p.Len())
}

// NewSpan turns distinct rows. It returns nil if two lie so close that their products would lose the distance between them.
// The products of whole numbers are exact, so distances that tie still do.
func NewSpan(ctx context.Context, p backend.Points) (*Span, error) {
	const leastKept, rounding = 1e-6, 1e-13
	n := p.Len()
	products, err := innerProducts(ctx, p.X)
	if err != nil {
		return nil, err
	}
	s := &Span{Points: backend.Points{X: mat.NewDense(n, n, nil), Metric: p.Metric, Distances: mat.NewDense(n, n, nil)}, Original: p.X}
	lengths := make([]float64, n)
	cosines := blas64.Symmetric{N: n, Stride: n, Data: make([]float64, n*n), Uplo: blas.Upper}
	for i := range n {
		lengths[i] = math.Sqrt(products.At(i, i))
	}
	for i := range n {
		for j := i; j < n; j++ {
			squares := products.At(i, i) + products.At(j, j)
			between := squares - 2*products.At(i, j)
			if j > i && between <= leastKept*squares {
				return nil, nil
			}
			s.Distances.Set(i, j, p.Metric.FromSum(between))
			s.Distances.Set(j, i, p.Metric.FromSum(between))
			if i > 0 {
				cosines.Data[i*n+j] = products.At(i, j) / (lengths[i] * lengths[j])
			}
		}
	}
	// A Cholesky factor of the cosines holds each row's direction, whatever its length.
	order := make([]int, n)
	factor, rank, _ := lapack64.Pstrf(cosines, order, rounding, make([]float64, 2*n))
	for at, i := range order {
		for axis := range min(at+1, rank) {
			s.X.Set(i, axis, lengths[i]*factor.Data[axis*n+at])
		}
	}
	s.pivots = order[:rank]
	return s, ctx.Err()
}

// innerProducts returns those of the rows' offsets from the first. It takes a slab of columns at a time, which then stays in the cache.
func innerProducts(ctx context.Context, x *mat.Dense) (*mat.SymDense, error) {
	const slabColumns, stripRows, parts = 520, 48, 4 // The first is an odd number of cache lines.
	n, columns := x.Dims()
	grain := slabColumns * parallel.Chunks(columns, parts*slabColumns)
	sums := make([][]float64, parallel.Chunks(columns, grain))
	err := parallel.For(ctx, columns, grain, func(lo, hi int) {
		sum := make([]float64, n*n)
		slab := simd.Columns{Data: make([]float64, n*slabColumns), Stride: slabColumns}
		strip := simd.Columns{Data: make([]float64, n*stripRows), Stride: n}
		for first := lo; first < hi && ctx.Err() == nil; first += slabColumns {
			width := min(slabColumns, hi-first)
			for i := range n {
				floats.SubTo(slab.Column(i, width), x.RawRowView(i)[first:][:width], x.RawRowView(0)[first:][:width])
			}
			for top := 0; top < n; top += stripRows {
				rows := min(stripRows, n-top)
				simd.InnerProducts(strip, slab.From(0, top), slab.From(0, top), n-top, rows, width)
				for r := range rows {
					floats.Add(sum[(top+r)*n+top:][:n-top], strip.Column(r, n-top))
				}
			}
		}
		sums[lo/grain] = sum
	})
	if err != nil {
		return nil, err
	}
	for _, part := range sums[1:] {
		floats.Add(sums[0], part)
	}
	return mat.NewSymDense(n, sums[0]), nil
}

// Turn gives new rows the same distances to the turned rows as they have to the original ones.
// Their distance from the span goes in the last column. One that equals a row becomes exactly that row.
func (s *Span) Turn(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	const few = 12 // So many rows share a pass over the original ones.
	count, columns := x.Dims()
	n, original := s.Len(), simd.Columns{Data: s.Original.RawMatrix().Data, Stride: columns}
	products := simd.Columns{Data: make([]float64, n*count), Stride: n}
	newRows := func() simd.Columns { return simd.Columns{Data: make([]float64, few*columns), Stride: columns} }
	err := parallel.ForWith(ctx, count, few, newRows, func(offsets simd.Columns, lo, hi int) {
		for q := lo; q < hi; q++ {
			floats.SubTo(offsets.Column(q-lo, columns), x.RawRowView(q), original.Column(0, columns))
		}
		simd.InnerProducts(products.From(0, lo), original, offsets, n, hi-lo, columns)
	})
	if err != nil {
		return nil, err
	}
	return dense.Build(ctx, count, n, func(q int, turned []float64) {
		for i := range n {
			if slices.Equal(x.RawRowView(q), original.Column(i, columns)) {
				copy(turned, s.X.RawRowView(i))
				return
			}
		}
		own := products.Column(q, n)
		for axis, i := range s.pivots {
			row := s.X.RawRowView(i)
			turned[axis] = (own[i] - own[0] - floats.Dot(row[:axis], turned[:axis])) / row[axis]
		}
		turned[n-1] = math.Sqrt(max(0, simd.Squares.Sum(x.RawRowView(q), original.Column(0, columns))-floats.Dot(turned, turned)))
	})
}
