package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	// stripWidth is the number of columns that the kernel takes at once.
	stripWidth = len(simd.Strip{})
	// blockRows is the number of rows whose strip stays in the first cache.
	blockRows = 128
	// batchBlocks is the number of blocks that are summed in float32.
	batchBlocks = 16
)

// formedScatter is a scatter that holds the inner products of the uncentred columns.
type formedScatter struct {
	// strips[s] holds the products of strip s with all columns up to its own last.
	strips  []simd.Columns
	mean    []float64
	rows    float64
	negated []float64 // Apply keeps its partial sums here, since fresh pages would cost it more than the sums.
}

// formScatter sums the outer products of some sparse rows' features, a batch at a time and in float32.
// It returns nil if that lost too many digits, as centring a column with a large mean does.
// It is quickest if the fuller columns come first.
func (f *Fitted) formScatter(ctx context.Context, x *sparse.CSR, rows []int) (*formedScatter, error) {
	const mostCancelled, line = 100, 8
	s := &formedScatter{strips: make([]simd.Columns, parallel.Chunks(f.width, stripWidth)), mean: make([]float64, f.width), rows: float64(len(rows))}
	free := huge.Make[float64](len(s.strips) * stripWidth * ((len(s.strips)+1)*stripWidth/2 + line))
	for strip := range s.strips {
		stride := (strip+1)*stripWidth + line // An odd number of lines spreads the columns over the cache.
		s.strips[strip], free = simd.Columns{Data: free, Stride: stride}, free[stride*stripWidth:]
	}
	blocks := make([]block, batchBlocks)
	sums := make(chan []simd.Strip, len(s.strips)) // Tasks hand their working space on.
	stage := progress.Start(ctx, "covariance", len(rows))
	for batch := range slices.Chunk(rows, batchBlocks*blockRows) {
		blocks = blocks[:parallel.Chunks(len(batch), blockRows)]
		err := parallel.For(ctx, len(batch), blockRows, func(lo, hi int) { blocks[lo/blockRows].load(f, x, batch[lo:hi]) })
		if err != nil {
			return nil, err
		}
		for _, b := range blocks {
			floats.AddScaled(s.mean, 1/s.rows, b.sums)
		}
		if err := parallel.For(ctx, len(s.strips), 1, func(strip, _ int) { s.add(blocks, strip, sums) }); err != nil {
			return nil, err
		}
		stage.Add(len(batch))
	}
	for j, mean := range s.mean {
		squares := s.column(j)[j]
		if !(squares <= mostCancelled*(squares-s.rows*mean*mean)) || math.IsInf(squares, 0) || squares == 0 && mean != 0 {
			return nil, nil
		}
	}
	return s, nil
}

func (s *formedScatter) column(j int) []float64 {
	return s.strips[j/stripWidth].From(0, j%stripWidth).Data
}

// block holds a few rows as sparse columns, each padded for the kernel.
type block struct {
	start []int32
	terms []simd.Term
	sums  []float64
}

func (b *block) column(j int) []simd.Term { return b.terms[b.start[j]:b.start[j+1]] }

// load sorts the features of some rows by column.
func (b *block) load(f *Fitted, x *sparse.CSR, rows []int) {
	e := borrowEntries()
	defer scratch.Put(e)
	for _, i := range rows {
		e.add(f, x, i)
	}
	// While a column fills, the start of the next marks its end.
	start := append(b.start[:0], make([]int32, f.width+2)...)
	for _, j := range e.features {
		start[j+2]++
	}
	for j := range f.width {
		start[j+2] += start[j+1] + start[j+2]%simd.TermMultiple
	}
	terms := append(b.terms[:0], make([]simd.Term, start[f.width+1])...)
	sums := append(b.sums[:0], make([]float64, f.width)...)
	for r := range rows {
		features, values := e.row(r)
		for at, j := range features {
			terms[start[j+1]] = simd.Term{Index: int32(r), Weight: float32(values[at])}
			start[j+1]++
			sums[j] += values[at]
		}
	}
	for j := range start {
		start[j] += start[j] % simd.TermMultiple
	}
	b.start, b.terms, b.sums = start, terms, sums
}

// add adds the blocks' inner products between one strip of columns and all that do not come before it.
func (s *formedScatter) add(blocks []block, strip int, spare chan []simd.Strip) {
	var sums []simd.Strip
	select {
	case sums = <-spare:
	default:
		sums = make([]simd.Strip, s.Size()+blockRows)
	}
	defer func() { spare <- sums }()
	first, table := strip*stripWidth, sums[s.Size():]
	for _, b := range blocks {
		clear(table)
		for c := range min(stripWidth, s.Size()-first) {
			for _, term := range b.column(first + c) {
				table[term.Index][c] += term.Weight
			}
		}
		simd.AddTerms(sums[first:s.Size()], table, b.start[first:], b.terms)
	}
	for j := first; j < s.Size(); j++ {
		total := (*[stripWidth]float64)(s.column(j)[first:])
		for c, v := range &sums[j] {
			total[c] += float64(v)
		}
		sums[j] = simd.Strip{}
	}
}

func (s *formedScatter) Size() int       { return len(s.mean) }
func (s *formedScatter) Mean() []float64 { return s.mean }

// Apply reads each stored product once, for both its places in the matrix.
func (s *formedScatter) Apply(ctx context.Context, dst, src []float64) error {
	const parts, few = 4, 16 // So few columns stay in the cache from one use to the next.
	size, vectors := s.Size(), len(src)/s.Size()
	in, out := simd.Columns{Data: src, Stride: size}, simd.Columns{Data: dst, Stride: size}
	s.negated = append(s.negated[:0], make([]float64, parts*len(src))...)
	err := parallel.For(ctx, parts, 1, func(part, _ int) {
		mirrored := simd.Columns{Data: s.negated[part*len(src):], Stride: size}
		weights := simd.Columns{Data: make([]float64, few*vectors), Stride: vectors}
		for j := part * few; j < size; j += parts * few {
			count, above := min(few, size-j), j-j%stripWidth
			columns := s.strips[j/stripWidth].From(0, j%stripWidth)
			simd.InnerProducts(out.From(j, 0), columns, in, count, vectors, min(above+stripWidth, size))
			for at := range count * vectors {
				weights.Data[at] = src[at%vectors*size+j+at/vectors]
			}
			simd.SubtractProduct(mirrored, columns, weights, above, vectors, count)
		}
	})
	for part := range slices.Chunk(s.negated, len(src)) {
		floats.Sub(dst, part)
	}
	for v := range vectors {
		floats.AddScaled(out.Column(v, size), -s.rows*floats.Dot(s.mean, in.Column(v, size)), s.mean)
	}
	return err
}
