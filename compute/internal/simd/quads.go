package simd

// Quad is one row of four vectors, which the sparse kernels work on at once.
// Those kernels trust their indices.
type Quad [4]float64

// SolveForward takes x through a panel of a lower triangular solve. The panel
// is stored column by column, its row i belongs to x[rows[i]], and its diagonal
// holds reciprocals.
func SolveForward(x []Quad, rows []int32, panel []float64) {
	solveForwardGo(x, rows, panel)
}

func solveForwardGo(x []Quad, rows []int32, panel []float64) {
	for j := range len(panel) / len(rows) {
		column := panel[j*len(rows):][:len(rows)]
		solved := x[rows[j]].times(column[j])
		x[rows[j]] = solved
		for i := j + 1; i < len(rows); i++ {
			x[rows[i]].addScaled(-column[i], &solved)
		}
	}
}

// SolveBackward is SolveForward for the transpose of the panel.
func SolveBackward(x []Quad, rows []int32, panel []float64) {
	solveBackwardGo(x, rows, panel)
}

func solveBackwardGo(x []Quad, rows []int32, panel []float64) {
	for j := len(panel)/len(rows) - 1; j >= 0; j-- {
		column := panel[j*len(rows):][:len(rows)]
		sum := x[rows[j]]
		for i := j + 1; i < len(rows); i++ {
			sum.addScaled(-column[i], &x[rows[i]])
		}
		x[rows[j]] = sum.times(column[j])
	}
}

// SparseStep replaces y with A·x − y, the step of a Chebyshev recurrence. Row i
// of A has its columns and values from start[i] up to start[i+1].
func SparseStep(y []Quad, start []int, columns []int32, values []float64, x []Quad) {
	sparseStepGo(y, start, columns, values, x)
}

func sparseStepGo(y []Quad, start []int, columns []int32, values []float64, x []Quad) {
	for i := range y {
		sum := y[i].times(-1)
		for at := start[i]; at < start[i+1]; at++ {
			sum.addScaled(values[at], &x[columns[at]])
		}
		y[i] = sum
	}
}

func (q *Quad) times(f float64) Quad { return Quad{q[0] * f, q[1] * f, q[2] * f, q[3] * f} }

func (q *Quad) addScaled(f float64, r *Quad) {
	q[0] += f * r[0]
	q[1] += f * r[1]
	q[2] += f * r[2]
	q[3] += f * r[3]
}
