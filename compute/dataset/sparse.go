package dataset

import (
	"cmp"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
)

// Matrix is X or Sparse, whichever is set.
func (d *Dataset) Matrix() mat.Matrix {
	if d.Sparse != nil {
		return d.Sparse
	}
	return d.X
}

// Original is the features in their own units, before any standardising.
func (d *Dataset) Original() mat.Matrix {
	if d.Raw != nil {
		return d.Raw
	}
	return d.Matrix()
}

// Dense returns the data set with X set: d itself, unless it is sparse.
func (d *Dataset) Dense() (*Dataset, error) {
	if d.Sparse == nil {
		return d, nil
	}
	rows, columns := d.Sparse.Dims()
	if err := memory.Check("filling in the zeros", 8*int64(rows)*int64(columns), advice.FewerRows, advice.FewerColumns); err != nil {
		return nil, err
	}
	dense := *d
	dense.X = mat.NewDense(rows, columns, huge.Make[float64](rows*columns))
	dense.Sparse = nil
	d.Sparse.DoNonZero(dense.X.Set)
	return &dense, nil
}

// rowReader returns a function that gives a row of the features in their own units. It may use the buffer, and any goroutine may call it.
func (d *Dataset) rowReader() func(i int, buffer []float64) []float64 {
	if d.Sparse == nil {
		return denseRows(cmp.Or(d.Raw, d.X))
	}
	return func(i int, buffer []float64) []float64 {
		clear(buffer)
		return d.Sparse.ScatterRow(i, buffer)
	}
}

func denseRows(x *mat.Dense) func(int, []float64) []float64 {
	return func(i int, _ []float64) []float64 { return x.RawRowView(i) }
}

func someSparseRows(m *sparse.CSR, rows []int) *sparse.CSR {
	if m == nil {
		return nil
	}
	from := m.RawMatrix()
	starts := make([]int, len(rows)+1)
	for k, i := range rows {
		starts[k+1] = starts[k] + m.RowNNZ(i)
	}
	columns, values := make([]int, 0, starts[len(rows)]), make([]float64, 0, starts[len(rows)])
	for _, i := range rows {
		columns = append(columns, from.Ind[from.Indptr[i]:from.Indptr[i+1]]...)
		values = append(values, from.Data[from.Indptr[i]:from.Indptr[i+1]]...)
	}
	return sparse.NewCSR(len(rows), from.J, starts, columns, values)
}
