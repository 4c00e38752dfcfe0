package cpu

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Scatter multiplies by XᵀX in float64, where X holds centred rows.
//
// It works on Z, which is the columns that vary, less a rough centre, beside a
// column of ones. ZᵀZ then holds the sums that finish the centring.
type Scatter struct {
	x     *mat.Dense
	frame *nearest.Frame
	width int // of Z
	// multiply sets that many vectors of dst, which must be zero, to −ZᵀZ·src.
	multiply func(ctx context.Context, dst, src simd.Columns, vectors int) error
	shift    []float64 // from the rough centre to the mean
}

// productDepth is the number of rows that simd.SubtractProduct best takes at once.
const productDepth = 128

// Covariance returns the scatter matrix of x's rows. It forms the matrix unless
// there are so many columns that passes over the rows are quicker.
func Covariance(ctx context.Context, x *mat.Dense) (*Scatter, error) {
	const widestFormed = 2000
	frame, err := nearest.NewFrame(ctx, x, nil)
	if err != nil {
		return nil, err
	}
	s, n := &Scatter{x: x, frame: frame, width: len(frame.Columns) + 1}, x.RawMatrix().Rows
	prepare := s.keepRows
	if s.width <= min(widestFormed, 2*n) {
		prepare = s.form
	}
	if err := prepare(ctx); err != nil {
		return nil, err
	}
	ones, sums := s.newColumns(1), s.newColumns(1)
	ones.Data[s.width-1] = 1
	if err := s.multiply(ctx, sums, ones, 1); err != nil {
		return nil, err
	}
	s.shift = sums.Data[:s.width-1]
	floats.Scale(-1/float64(n), s.shift)
	return s, nil
}

// Size is the number of columns.
func (s *Scatter) Size() int { return len(s.frame.Centre) }

// Mean returns the mean row.
func (s *Scatter) Mean() []float64 {
	mean := slices.Clone(s.frame.Centre)
	for i, j := range s.frame.Columns {
		mean[j] += s.shift[i]
	}
	return mean
}

// Apply multiplies each of the vectors that src holds end to end.
func (s *Scatter) Apply(ctx context.Context, dst, src []float64) error {
	size, vectors := s.Size(), len(src)/s.Size()
	in, out := s.newColumns(vectors), s.newColumns(vectors)
	for v := range vectors {
		vector := in.Column(v, s.width)
		for i, j := range s.frame.Columns {
			vector[i] = src[v*size+j]
			vector[s.width-1] -= s.shift[i] * vector[i]
		}
	}
	if err := s.multiply(ctx, out, in, vectors); err != nil {
		return err
	}
	clear(dst)
	for v := range vectors {
		for i, j := range s.frame.Columns {
			dst[v*size+j] = -out.Column(v, s.width)[i]
		}
	}
	return nil
}

// newColumns returns room for n rows of Z. Long ones take an odd number of
// cache lines, which spreads them over the cache.
func (s *Scatter) newColumns(n int) simd.Columns {
	const line = 8
	stride := s.width
	if stride > 4*line {
		stride = (parallel.Chunks(stride, line) | 1) * line
	}
	return simd.Columns{Data: huge.Make[float64](n * stride), Stride: stride}
}

// pack makes count rows of Z, from the first onward, the columns of dst.
func (s *Scatter) pack(ctx context.Context, dst simd.Columns, first, count int) error {
	return parallel.For(ctx, count, 1+1<<14/s.width, func(lo, hi int) {
		centre := s.frame.Centre
		for r := lo; r < hi; r++ {
			row, z := s.x.RawRowView(first+r), dst.Column(r, s.width)
			for i, j := range s.frame.Columns {
				z[i] = row[j] - centre[j]
			}
			z[len(z)-1] = 1
		}
	})
}

// form sums the lower triangle of −ZᵀZ over batches of rows, in strips of columns.
func (s *Scatter) form(ctx context.Context) error {
	const strip = 48
	n, width := s.x.RawMatrix().Rows, s.width
	batch := min(n, max(4*productDepth, 1<<18/width))
	product, z := s.newColumns(width), s.newColumns(batch)
	stage := progress.Start(ctx, "covariance", n)
	for first := 0; first < n; first += batch {
		count := min(batch, n-first)
		if err := s.pack(ctx, z, first, count); err != nil {
			return err
		}
		err := parallel.For(ctx, width, strip, func(lo, hi int) {
			for r := 0; r < count; r += productDepth {
				simd.SubtractProduct(product.From(lo, lo), z.From(lo, r), z.From(lo, r), width-lo, hi-lo, min(productDepth, count-r))
			}
		})
		if err != nil {
			return err
		}
		stage.Add(count)
	}
	for j := range width {
		for i := range j {
			product.Data[i+j*product.Stride] = product.Data[j+i*product.Stride]
		}
	}
	s.multiply = func(ctx context.Context, dst, src simd.Columns, vectors int) error {
		return parallel.For(ctx, width, 256, func(lo, hi int) {
			simd.InnerProducts(dst.From(lo, 0), product.From(0, lo), src, hi-lo, vectors, width)
		})
	}
	return nil
}

// keepRows stores Z, and multiplies by it and then by its transpose.
func (s *Scatter) keepRows(ctx context.Context) error {
	n, width := s.x.RawMatrix().Rows, s.width
	if err := memory.Check("centring the rows", 8*int64(n)*int64(width), "use fewer rows or columns"); err != nil {
		return err
	}
	z := s.newColumns(n)
	s.multiply = func(ctx context.Context, dst, src simd.Columns, vectors int) error {
		scores := simd.Columns{Data: make([]float64, vectors*n), Stride: vectors}
		err := parallel.For(ctx, n, 24, func(lo, hi int) {
			simd.InnerProducts(scores.From(0, lo), src, z.From(0, lo), vectors, hi-lo, width)
		})
		if err != nil {
			return err
		}
		const streams = 16 // rows read at once: few enough for the prefetcher to follow
		return parallel.For(ctx, width, 480, func(lo, hi int) {
			for r := 0; r < n; r += streams {
				simd.SubtractProduct(dst.From(lo, 0), z.From(lo, r), scores.From(0, r), hi-lo, vectors, min(streams, n-r))
			}
		})
	}
	return s.pack(ctx, z, 0, n)
}
