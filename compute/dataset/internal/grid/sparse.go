package grid

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// compressed is a sparse matrix as files store it. Row i holds values[starts[i]:starts[i+1]],
// in the columns that indices gives. Unless it has been checked, nothing of that can be trusted.
type compressed struct {
	rows, columns   int
	starts, indices []int
	values          []float64
}

var errBadIndex = damaged(errors.New("the indices of its sparse matrix do not fit its shape"))

// grid checks the matrix and takes it over, transposed if asked.
func (c compressed) grid(ctx context.Context, transpose bool) (*Grid, error) {
	g := &Grid{Rows: c.rows, Columns: c.columns}
	if transpose {
		g.Rows, g.Columns = c.columns, c.rows
	}
	if err := checkShape(g.Rows, g.Columns); err != nil {
		return nil, err
	}
	if len(c.starts) != c.rows+1 || c.starts[0] != 0 || !slices.IsSorted(c.starts) || c.starts[c.rows] > min(len(c.indices), len(c.values)) {
		return nil, errBadIndex
	}
	c.indices, c.values = c.indices[:c.starts[c.rows]], c.values[:c.starts[c.rows]]
	err := c.normalize(ctx)
	if err == nil && transpose {
		c, err = c.transposed(ctx)
	}
	if err != nil {
		return nil, err
	}
	g.Sparse = sparse.NewCSR(c.rows, c.columns, c.starts, c.indices, c.values)
	return g, nil
}

// transposed turns a matrix that has been normalized. Each task fills one band of the result's rows.
func (c compressed) transposed(ctx context.Context) (compressed, error) {
	const bands = 32
	if err := reserve(16 * int64(len(c.values))); err != nil {
		return c, err
	}
	starts, _ := rowStarts(c.columns, c.indices) // They have been checked.
	t := compressed{c.columns, c.rows, starts, huge.Make[int](len(c.values)), huge.Make[float64](len(c.values))}
	next := slices.Clone(starts)
	return t, parallel.For(ctx, t.rows, parallel.Chunks(t.rows, bands), func(lo, hi int) {
		for i := range c.rows {
			skipped, _ := slices.BinarySearch(c.indices[c.starts[i]:c.starts[i+1]], lo)
			for k := c.starts[i] + skipped; k < c.starts[i+1] && c.indices[k] < hi; k++ {
				at := &next[c.indices[k]]
				t.indices[*at], t.values[*at] = i, c.values[k]
				*at++
			}
		}
	})
}

// rowStarts returns where each row begins once some entries are sorted by their rows.
func rowStarts[T int | int32](rows int, rowOf []T) ([]int, error) {
	starts := make([]int, rows+1)
	for _, i := range rowOf {
		if i < 0 || int(i) >= rows {
			return nil, errBadIndex
		}
		starts[i+1]++
	}
	for i := range rows {
		starts[i+1] += starts[i]
	}
	return starts, nil
}

// normalize sorts each row by column, checks the columns, and sums the values that share a place.
func (c *compressed) normalize(ctx context.Context) error {
	type entry struct {
		column int
		value  float64
	}
	var repeats, outside atomic.Bool
	err := parallel.For(ctx, c.rows, 256, func(lo, hi int) {
		var entries []entry
		for i := lo; i < hi; i++ {
			columns, values := c.indices[c.starts[i]:c.starts[i+1]], c.values[c.starts[i]:c.starts[i+1]]
			if len(columns) > 1 && columns[0] > columns[1] { // Cell Ranger writes them falling.
				slices.Reverse(columns)
				slices.Reverse(values)
			}
			if !ascends(columns) {
				entries = entries[:0]
				for k, column := range columns {
					entries = append(entries, entry{column, values[k]})
				}
				slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
				for k, e := range entries {
					columns[k], values[k] = e.column, e.value
				}
				repeats.CompareAndSwap(false, !ascends(columns))
			}
			if len(columns) > 0 && (columns[0] < 0 || columns[len(columns)-1] >= c.columns) {
				outside.Store(true)
			}
		}
	})
	switch {
	case outside.Load():
		return errBadIndex
	case err == nil && repeats.Load():
		c.sumRepeats()
	}
	return err
}

// ascends reports whether each number is above the one before.
func ascends(numbers []int) bool {
	for k := 1; k < len(numbers); k++ {
		if numbers[k] <= numbers[k-1] {
			return false
		}
	}
	return true
}

func (c *compressed) sumRepeats() {
	kept := 0
	for i := range c.rows {
		from, to := c.starts[i], c.starts[i+1]
		c.starts[i] = kept
		for k := from; k < to; k++ {
			if k > from && c.indices[k] == c.indices[kept-1] {
				c.values[kept-1] += c.values[k]
				continue
			}
			c.indices[kept], c.values[kept] = c.indices[k], c.values[k]
			kept++
		}
	}
	c.starts[c.rows], c.indices, c.values = kept, c.indices[:kept], c.values[:kept]
}

// fromTriplets takes over the row, column and value of each entry. The sparse package's
// own conversion would copy them all, and fails to sum the repeats of a row's first entry.
func fromTriplets[T int | int32](ctx context.Context, rows, columns int, rowOf []T, columnOf []int, values []float64) (*Grid, error) {
	if err := checkShape(rows, columns); err != nil {
		return nil, err
	}
	if len(rowOf) != len(values) || len(columnOf) != len(values) {
		return nil, errBadIndex
	}
	starts, err := rowStarts(rows, rowOf)
	if err != nil {
		return nil, err
	}
	c := compressed{rows, columns, starts, columnOf, values}
	if !slices.IsSorted(rowOf) {
		if err := reserve(16 * int64(len(values))); err != nil {
			return nil, err
		}
		c.indices = huge.Make[int](len(values))
		c.values = huge.Make[float64](len(values))
		next := slices.Clone(c.starts)
		err := parallel.InOrder(ctx, len(values), 1<<20, func(lo, hi int) {
			for k := lo; k < hi; k++ {
				at := next[rowOf[k]]
				c.indices[at], c.values[at] = columnOf[k], values[k]
				next[rowOf[k]]++
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return c.grid(ctx, false)
}

// SomeColumns returns the given columns of a sparse matrix, in that order: m itself if they are all.
func SomeColumns(ctx context.Context, m *sparse.CSR, columns []int) (*sparse.CSR, error) {
	from := m.RawMatrix()
	if len(columns) == from.J && slices.IsSorted(columns) {
		return m, nil
	}
	if err := reserve(16 * int64(m.NNZ())); err != nil {
		return nil, err
	}
	places := slices.Repeat([]int{-1}, from.J)
	for place, j := range columns {
		places[j] = place
	}
	c := compressed{from.I, len(columns), make([]int, from.I+1), make([]int, 0, m.NNZ()), make([]float64, 0, m.NNZ())}
	for i := range from.I {
		m.DoRowNonZero(i, func(_, j int, v float64) {
			if places[j] >= 0 {
				c.indices, c.values = append(c.indices, places[j]), append(c.values, v)
			}
		})
		c.starts[i+1] = len(c.values)
	}
	err := c.normalize(ctx)
	return sparse.NewCSR(c.rows, c.columns, c.starts, c.indices, c.values), err
}

// holdsCounts reports whether all of a grid's numbers are whole, and none negative.
func (g *Grid) holdsCounts(ctx context.Context) bool {
	values := g.Values
	if g.Sparse != nil {
		values = g.Sparse.RawMatrix().Data
	}
	var other atomic.Bool
	err := parallel.For(ctx, len(values), 1<<18, func(lo, hi int) {
		if !other.Load() && slices.ContainsFunc(values[lo:hi], func(v float64) bool { return v < 0 || v != math.Trunc(v) }) {
			other.Store(true)
		}
	})
	return err == nil && !other.Load()
}

func whole(values []float64) []int {
	numbers := make([]int, len(values))
	for i, v := range values {
		numbers[i] = int(v)
	}
	return numbers
}
