package multigrid

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// stripRows is the number of rows that are made and multiplied together.
const stripRows = 512

// matrix is a sparse matrix in strips of rows. To suit simd.SparseStep, each row
// is padded with zeros, which repeat its last column.
type matrix struct {
	rows   int
	strips []strip
}

type strip struct {
	start   []int
	columns []int32
	values  []float64
}

func padded(entries int) int { return parallel.Chunks(entries, simd.RowMultiple) * simd.RowMultiple }

// row returns the entries of row i without its padding.
func (m *matrix) row(i int) (columns []int32, values []float64) {
	s := &m.strips[i/stripRows]
	lo, hi := s.start[i%stripRows], s.start[i%stripRows+1]
	for hi-lo > 1 && s.columns[hi-1] == s.columns[hi-2] {
		hi--
	}
	return s.columns[lo:hi], s.values[lo:hi]
}

func (m *matrix) entries() (count int) {
	for _, s := range m.strips {
		count += s.start[len(s.start)-1] - s.start[0]
	}
	return count
}

// step replaces some rows of y, which are a strip's, with those of m·x − y.
func (m *matrix) step(y, x []simd.Quad, lo, hi int) {
	s := &m.strips[lo/stripRows]
	simd.SparseStep(y[lo:hi], s.start, s.columns, s.values, x)
}

// newMatrix returns a matrix of zeros with room for rows of the given lengths, in one block of memory.
func newMatrix(rows int, length func(i int) int) (*matrix, strip) {
	whole := strip{start: make([]int, rows+1)}
	for i := range rows {
		whole.start[i+1] = whole.start[i] + padded(length(i))
	}
	whole.columns, whole.values = huge.Make[int32](whole.start[rows]), huge.Make[float64](whole.start[rows])
	m := &matrix{rows: rows}
	for lo := 0; lo < rows; lo += stripRows {
		m.strips = append(m.strips, strip{whole.start[lo : min(rows, lo+stripRows)+1], whole.columns, whole.values})
	}
	return m, whole
}

// pad fills the columns of row i from an entry on.
func (s strip) pad(i, from int) {
	for at := from; at < s.start[i+1]; at++ {
		s.columns[at] = s.columns[from-1]
	}
}

// renumbered returns a in the order of its graph.
func renumbered(ctx context.Context, a *sparse.CSR, g *ordering.Graph) (*matrix, error) {
	raw := a.RawMatrix()
	m, whole := newMatrix(g.Len(), func(v int) int { return len(g.Neighbors(int32(v))) })
	return m, parallel.For(ctx, g.Len(), 8*stripRows, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			at := whole.start[v]
			count := copy(whole.columns[at:], g.Neighbors(int32(v)))
			copy(whole.values[at:at+count], raw.Data[raw.Indptr[g.Row[v]]:])
			whole.pad(v, at+count)
		}
	})
}

// transposed returns the transpose of m, which has so many columns and none empty.
func (m *matrix) transposed(ctx context.Context, width int) (*matrix, error) {
	eachEntry := func(visit func(i int, columns []int32, values []float64)) error {
		return parallel.InOrder(ctx, m.rows, 8*stripRows, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				columns, values := m.row(i)
				visit(i, columns, values)
			}
		})
	}
	next := make([]int, width)
	err := eachEntry(func(_ int, columns []int32, _ []float64) {
		for _, j := range columns {
			next[j]++
		}
	})
	if err != nil {
		return nil, err
	}
	t, whole := newMatrix(width, func(j int) int { return next[j] })
	copy(next, whole.start)
	err = eachEntry(func(i int, columns []int32, values []float64) {
		for e, j := range columns {
			whole.columns[next[j]], whole.values[next[j]] = int32(i), values[e]
			next[j]++
		}
	})
	if err != nil {
		return nil, err
	}
	for j, end := range next {
		whole.pad(j, end)
	}
	return t, nil
}

// csr returns a square matrix in the usual form.
func (m *matrix) csr() *sparse.CSR {
	start, columns, values := make([]int, 1, m.rows+1), make([]int, 0, m.entries()), make([]float64, 0, m.entries())
	for i := range m.rows {
		own, entries := m.row(i)
		for _, j := range own {
			columns = append(columns, int(j))
		}
		values = append(values, entries...)
		start = append(start, len(columns))
	}
	return sparse.NewCSR(m.rows, m.rows, start, columns, values)
}

// sparseSum is a sparse row that is being added up.
type sparseSum struct {
	absent  []uint8 // It is 1 for each column that has not been counted yet.
	sums    []float64
	columns []int32
	count   int
}

func newSparseSum(width int) *sparseSum {
	return &sparseSum{absent: slices.Repeat([]uint8{1}, width), sums: make([]float64, width), columns: make([]int32, width+1)}
}

// add adds a multiple of a row, whose columns may repeat. It has no branch, for that could not be predicted.
func (s *sparseSum) add(factor float64, columns []int32, values []float64) {
	absent, sums, listed, count := s.absent, s.sums[:len(s.absent)], s.columns, s.count // These stay in registers.
	for e, j := range columns {
		listed[count] = j
		count += int(absent[j])
		absent[j] = 0
		sums[j] += factor * values[e]
	}
	s.count = count
}

func (s *sparseSum) addRow(m *matrix, i int32, factor float64) {
	columns, values := m.row(int(i))
	s.add(factor, columns, values)
}

// drain yields the entries, and leaves the row empty.
func (s *sparseSum) drain(yield func(j int32, value float64)) {
	for _, j := range s.columns[:s.count] {
		yield(j, s.sums[j])
		s.absent[j], s.sums[j] = 1, 0
	}
	s.count = 0
}

// sumRows returns the matrix of so many rows and columns whose row i is what a summer adds up.
// Each goroutine makes its own summer.
func sumRows(ctx context.Context, rows, width int, newSummer func() func(sum *sparseSum, i int)) (*matrix, error) {
	type scratch struct {
		strip
		sum    *sparseSum
		summer func(*sparseSum, int)
	}
	grain := stripRows
	if rows < 8*stripRows { // Coarse rows are few but costly, and whole strips would leave cores idle.
		grain /= 16
	}
	parts := make([]strip, parallel.Chunks(rows, grain))
	newScratch := func() *scratch { return &scratch{sum: newSparseSum(width), summer: newSummer()} }
	err := parallel.ForWith(ctx, rows, grain, newScratch, func(s *scratch, lo, hi int) {
		start, columns, values := make([]int, 1, hi-lo+1), s.columns[:0], s.values[:0]
		for i := lo; i < hi; i++ {
			s.summer(s.sum, i)
			s.sum.drain(func(j int32, value float64) { columns, values = append(columns, j), append(values, value) })
			for len(columns)%simd.RowMultiple != 0 {
				columns, values = append(columns, columns[len(columns)-1]), append(values, 0)
			}
			start = append(start, len(columns))
		}
		s.columns, s.values = columns, values
		parts[lo/grain] = strip{start, slices.Clone(columns), slices.Clone(values)}
	})
	if err != nil {
		return nil, err
	}
	m := &matrix{rows: rows}
	for group := range slices.Chunk(parts, stripRows/grain) {
		m.strips = append(m.strips, joined(group))
	}
	return m, nil
}

// joined appends the rows of the other strips to the first.
func joined(parts []strip) strip {
	s := parts[0]
	for _, part := range parts[1:] {
		for _, end := range part.start[1:] {
			s.start = append(s.start, len(s.columns)+end)
		}
		s.columns, s.values = append(s.columns, part.columns...), append(s.values, part.values...)
	}
	return s
}
