package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// stripWidth is the number of columns that the kernel takes at once.
const stripWidth = len(simd.Strip{})

// formedScatter is a scatter whose matrix has been formed.
type formedScatter struct {
	matrix simd.Columns
	mean   []float64
}

// formScatter sums the outer products of some sparse rows' features, a batch at a time and in float32.
// It returns nil if that lost too many digits, as centring a column with a large mean does.
func (f *Fitted) formScatter(ctx context.Context, x *sparse.CSR, rows []int) (*formedScatter, error) {
	const batchRows, mostCancelled = 512, 100
	strips := parallel.Chunks(f.width, stripWidth)
	products := huge.Make[[stripWidth]float64](strips * f.width) // Each strip's are contiguous, since a task streams through them.
	sums := make([]float64, f.width)
	b := batch{rows: make([]entries, batchRows), table: make([]simd.Strip, strips*batchRows), columns: make([][]simd.Term, f.width)}
	stage := progress.Start(ctx, "covariance", len(rows))
	for part := range slices.Chunk(rows, batchRows) {
		if err := b.load(ctx, f, x, part, sums); err != nil {
			return nil, err
		}
		// Strip s of the table meets the columns up to its own last, so the later strips are the longer tasks.
		err := parallel.For(ctx, strips, 1, func(task, _ int) {
			strip := strips - 1 - task
			b.addProducts(products[strip*f.width:], strip)
		})
		if err != nil {
			return nil, err
		}
		stage.Add(len(part))
	}

	n := float64(len(rows))
	matrix := simd.Columns{Data: huge.Make[float64](f.width * f.width), Stride: f.width}
	product := func(i, j int) float64 { return products[i/stripWidth*f.width+j][i%stripWidth] }
	for j := range f.width {
		column, squares := matrix.Column(j, f.width), product(j, j)
		for i := j; i < f.width; i++ {
			column[i] = product(i, j) - sums[i]*sums[j]/n
			matrix.Data[j+i*f.width] = column[i]
		}
		if !(squares <= mostCancelled*column[j]) || math.IsInf(squares, 0) || squares == 0 && sums[j] != 0 {
			return nil, nil
		}
	}
	return &formedScatter{matrix, floats.ScaleTo(sums, 1/n, sums)}, nil
}

// batch holds a few hundred rows both as a dense table and as sparse columns.
type batch struct {
	rows    []entries
	table   []simd.Strip // It holds all rows of the first strip of columns, then those of the second, and so on.
	columns [][]simd.Term
}

// load takes in some rows, and adds them to sums.
func (b *batch) load(ctx context.Context, f *Fitted, x *sparse.CSR, rows []int, sums []float64) error {
	err := parallel.For(ctx, len(rows), 32, func(lo, hi int) {
		for r := lo; r < hi; r++ {
			for at := r; at < len(b.table); at += len(b.rows) {
				b.table[at] = simd.Strip{}
			}
			e := &b.rows[r]
			e.load(f, x, rows[r])
			for at, j := range e.features {
				b.table[j/stripWidth*len(b.rows)+r][j%stripWidth] += float32(e.values[at])
			}
		}
	})
	for j := range b.columns {
		b.columns[j] = b.columns[j][:0]
	}
	for r, e := range b.rows[:len(rows)] {
		for at, j := range e.features {
			b.columns[j] = append(b.columns[j], simd.Term{Index: int32(r), Weight: float32(e.values[at])})
			sums[j] += e.values[at]
		}
	}
	for j := range b.columns {
		for len(b.columns[j])%simd.TermMultiple != 0 {
			b.columns[j] = append(b.columns[j], simd.Term{})
		}
	}
	return err
}

// addProducts adds the batch's inner products between one strip of columns and all that do not lie beyond it.
func (b *batch) addProducts(products [][stripWidth]float64, strip int) {
	table := b.table[strip*len(b.rows):][:len(b.rows)]
	var sum simd.Strip
	for j, terms := range b.columns[:min((strip+1)*stripWidth, len(b.columns))] {
		if len(terms) > 0 {
			simd.SumTerms(&sum, table, terms)
			total := &products[j]
			for c, v := range &sum {
				total[c] += float64(v)
			}
		}
	}
}

func (s *formedScatter) Size() int       { return len(s.mean) }
func (s *formedScatter) Mean() []float64 { return s.mean }

func (s *formedScatter) Apply(ctx context.Context, dst, src []float64) error {
	return cpu.MultiplySymmetric(ctx, dst, s.matrix, src, s.Size())
}
