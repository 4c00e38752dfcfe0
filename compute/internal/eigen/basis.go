package eigen

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	// rowGrain is the number of rows that a core takes at a time.
	rowGrain = 4096
	// rowTile is the number of rows of a basis that stay in cache while they are combined.
	rowTile = 512
	// streams is the number of columns that a processor can fetch ahead of their use.
	streams = 8
)

var errNotFinite error = advice.BadData.Errorf("the matrix holds values that are not finite or are too large: rescale the data")

// span is the columns from lo up to hi.
type span struct{ lo, hi int }

func (s span) len() int { return s.hi - s.lo }

// basis holds long vectors as columns. After a failure its methods do nothing
// useful, and err says why.
type basis struct {
	simd.Columns
	rows    int
	draws   uint64
	err     error
	release func()
}

func newBasis(rows, columns int) *basis {
	b := &basis{rows: rows}
	b.Stride = rows
	b.Data, b.release = huge.Borrow[float64](rows * columns)
	return b
}

// vectors returns the columns of s, end to end.
func (b *basis) vectors(s span) []float64 { return b.Data[s.lo*b.rows : s.hi*b.rows] }

// eachChunk spreads the rows over the cores.
func (b *basis) eachChunk(ctx context.Context, body func(lo, hi int)) {
	if b.err == nil {
		b.err = parallel.For(ctx, b.rows, rowGrain, body)
	}
}

// randomize fills column j with the next of a fixed sequence of random vectors.
func (b *basis) randomize(ctx context.Context, j int) {
	b.draws++
	b.eachChunk(ctx, func(lo, hi int) {
		source := rand.NewPCG(b.draws, uint64(lo))
		part := b.Column(j, hi)[lo:]
		for i := range part {
			part[i] = float64(int64(source.Uint64())) * 0x1p-63
		}
	})
}

// inner returns the inner product of each column of left (a row of the result) with each of right.
func (b *basis) inner(ctx context.Context, left, right span) *mat.Dense {
	size := left.len() * right.len()
	parts := make([]float64, size*parallel.Chunks(b.rows, rowGrain))
	b.eachChunk(ctx, func(lo, hi int) {
		part := simd.Columns{Data: parts[lo/rowGrain*size:], Stride: right.len()}
		simd.InnerProducts(part, b.From(lo, right.lo), b.From(lo, left.lo), right.len(), left.len(), hi-lo)
	})
	for at := size; at < len(parts); at += size {
		floats.Add(parts[:size], parts[at:at+size])
	}
	return mat.NewDense(left.len(), right.len(), parts[:size])
}

// project removes from block its components along the orthonormal columns of known, and returns them.
func (b *basis) project(ctx context.Context, known, block span) *mat.Dense {
	components := b.inner(ctx, known, block)
	b.eachChunk(ctx, func(lo, hi int) {
		for j := 0; j < known.len(); j += streams {
			weights := transposed(components).From(0, j)
			simd.SubtractProduct(b.From(lo, block.lo), b.From(lo, known.lo+j), weights, hi-lo, block.len(), min(streams, known.len()-j))
		}
	})
	return components
}

// transposed views the rows of m as columns.
func transposed(m *mat.Dense) simd.Columns {
	raw := m.RawMatrix()
	return simd.Columns{Data: raw.Data, Stride: raw.Stride}
}

// orthonormalize makes block orthonormal to itself and to all columns before
// it, and returns the old block as combinations of the columns up to block.hi.
// The first round looks back only as far as column recent, which removes
// nearly everything from a Lanczos block at a fraction of the cost.
func (b *basis) orthonormalize(ctx context.Context, block span, recent int) *mat.Dense {
	width := block.len()
	old := mat.NewDense(block.hi, width, nil)
	for j := range width {
		old.Set(block.lo+j, j, 1)
	}
	for round := 0; b.err == nil; round++ {
		step := mat.NewDense(block.hi, width, nil)
		if known := (span{recent, block.lo}); known.len() > 0 {
			step.Slice(known.lo, known.hi, 0, width).(*mat.Dense).Copy(b.project(ctx, known, block))
		}
		shortest := b.factorBlock(ctx, block, step, round > 0)

		own := old.Slice(block.lo, block.hi, 0, width).(*mat.Dense)
		var change mat.Dense
		change.Mul(step, own)
		own.Zero()
		old.Add(old, &change)
		// Columns that kept most of their unit length lost no accuracy.
		if round > 0 && shortest > 0.7 {
			break
		}
		recent = 0
	}
	return old
}

// factorBlock runs Gram–Schmidt within block, writes the triangular factor to
// the block's rows of r, and returns its least diagonal entry. A column that
// depends on the others is replaced by a random one, so the basis grows on past
// an invariant subspace. unit says that the columns began with length 1.
func (b *basis) factorBlock(ctx context.Context, block span, r *mat.Dense, unit bool) (shortest float64) {
	shortest = math.Inf(1)
	for j := block.lo; j < block.hi; j++ {
		column := span{j, j + 1}
		if j > block.lo {
			r.Slice(block.lo, j, j-block.lo, j-block.lo+1).(*mat.Dense).Copy(b.project(ctx, span{block.lo, j}, column))
		}
		length := math.Sqrt(b.inner(ctx, column, column).At(0, 0))
		switch {
		case math.IsNaN(length) || math.IsInf(length, 0):
			b.err = errNotFinite
		case length < 1e-150 || unit && length < 1e-10:
			length = 0
			b.randomize(ctx, j)
		default:
			b.eachChunk(ctx, func(lo, hi int) { floats.Scale(1/length, b.Column(j, hi)[lo:]) })
		}
		r.Set(j, j-block.lo, length)
		shortest = min(shortest, length)
	}
	return shortest
}

// combine sets the columns of dst, which may be those of source, to source·weights.
func (b *basis) combine(ctx context.Context, dst simd.Columns, source span, weights mat.Matrix) {
	var negated mat.Dense
	negated.Scale(-1, weights)
	_, count := weights.Dims()
	if b.err != nil {
		return
	}
	newTile := func() simd.Columns { return simd.Columns{Data: make([]float64, rowTile*count), Stride: rowTile} }
	b.err = parallel.ForWith(ctx, b.rows, rowGrain, newTile, func(tile simd.Columns, lo, hi int) {
		for ; lo < hi; lo += rowTile {
			rows := min(rowTile, hi-lo)
			clear(tile.Data)
			simd.SubtractProduct(tile, b.From(lo, source.lo), transposed(&negated), rows, count, source.len())
			for j := range count {
				copy(dst.From(lo, j).Data, tile.Column(j, rows))
			}
		}
	})
}
