package quality

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// placedRows lists the rows of y that are finite and that known accepts.
func placedRows(y *mat.Dense, known func(row int) bool) []int {
	n, _ := y.Dims()
	rows := make([]int, 0, n)
	for i := range n {
		if known(i) && !slices.ContainsFunc(y.RawRowView(i), notFinite) {
			rows = append(rows, i)
		}
	}
	return rows
}

func everyRow(int) bool { return true }

func notFinite(v float64) bool { return math.IsNaN(v - v) }

// pickRows returns the given rows of x, which ascend: x itself if that is all of them.
func pickRows(x *mat.Dense, rows []int) *mat.Dense {
	n, columns := x.Dims()
	if len(rows) == n {
		return x
	}
	picked := mat.NewDense(len(rows), columns, nil)
	for i, row := range rows {
		picked.SetRow(i, x.RawRowView(row))
	}
	return picked
}

// nearUnit returns x scaled by a power of two, which changes no tie, so that
// squared distances neither overflow nor vanish.
func nearUnit(x *mat.Dense) *mat.Dense {
	_, exponent := math.Frexp(max(mat.Max(x), -mat.Min(x)))
	if -8 < exponent && exponent < 16 {
		return x
	}
	var scaled mat.Dense
	scaled.Apply(func(_, _ int, v float64) float64 { return math.Ldexp(v, -exponent) }, x)
	return &scaled
}

// undefined returns n NaNs: per-row values that are yet to be filled in.
func undefined(n int) []float64 {
	return slices.Repeat([]float64{math.NaN()}, n)
}
