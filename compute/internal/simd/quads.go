package simd

// Quad is one row of four vectors, which the sparse kernels work on at once.
// Those kernels trust their indices.
type Quad = [4]float64

// SolveForward takes x through a panel of a lower triangular solve. The panel
// is stored column by column, its row i belongs to x[rows[i]], and its diagonal
// holds reciprocals.
func SolveForward(x []Quad, rows []int32, panel []float64) {
	kernels[level].solveForward(x, rows, panel, len(panel)/len(rows))
}

func solveForwardGo(x []Quad, rows []int32, panel []float64, width int) {
	for j := range width {
		column := panel[j*len(rows):][:len(rows)]
		solved := scaled(&x[rows[j]], column[j])
		x[rows[j]] = solved
		for i := j + 1; i < len(rows); i++ {
			addScaled(&x[rows[i]], -column[i], &solved)
		}
	}
}

// SolveBackward is SolveForward for the transpose of the panel.
func SolveBackward(x []Quad, rows []int32, panel []float64) {
	kernels[level].solveBackward(x, rows, panel, len(panel)/len(rows))
}

func solveBackwardGo(x []Quad, rows []int32, panel []float64, width int) {
	for j := width - 1; j >= 0; j-- {
		column := panel[j*len(rows):][:len(rows)]
		sum := x[rows[j]]
		for i := j + 1; i < len(rows); i++ {
			addScaled(&sum, -column[i], &x[rows[i]])
		}
		x[rows[j]] = scaled(&sum, column[j])
	}
}

// RowMultiple divides the length of each row that SparseStep is given. None is empty.
const RowMultiple = 4

// SparseStep replaces y with A·x − y, the step of a Chebyshev recurrence. Row i
// of A has its columns and values from start[i] up to start[i+1].
func SparseStep(y []Quad, start []int, columns []int32, values []float64, x []Quad) {
	if len(y) > 0 {
		kernels[level].sparseStep(y, start[:len(y)+1], columns, values, x)
	}
}

func sparseStepGo(y []Quad, start []int, columns []int32, values []float64, x []Quad) {
	for i := range y {
		sum := scaled(&y[i], -1)
		for at := start[i]; at < start[i+1]; at++ {
			addScaled(&sum, values[at], &x[columns[at]])
		}
		y[i] = sum
	}
}

func scaled(q *Quad, f float64) Quad { return Quad{q[0] * f, q[1] * f, q[2] * f, q[3] * f} }

func addScaled(q *Quad, f float64, r *Quad) {
	q[0] += f * r[0]
	q[1] += f * r[1]
	q[2] += f * r[2]
	q[3] += f * r[3]
}
