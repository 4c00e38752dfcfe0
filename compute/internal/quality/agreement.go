package quality

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Agreement is the squared Procrustes correlation of two embeddings, on the rows that
// both have placed: 1 if a shift, a rotation, a reflection and one scale turn b into a.
// Coordinates that one lacks count as zeros. misfit holds each row's squared residual,
// whose mean is 1 − agreement, and NaN for a row that was left out.
func Agreement(a, b *mat.Dense) (agreement float64, misfit []float64) {
	rows := placedRows(a, func(i int) bool { return !slices.ContainsFunc(b.RawRowView(i), notFinite) })
	misfit = undefined(a.RawMatrix().Rows)
	if len(rows) < 2 {
		return math.NaN(), misfit
	}
	columns := max(a.RawMatrix().Cols, b.RawMatrix().Cols)
	target, source := standardShape(a, rows, columns), standardShape(b, rows, columns)
	var cross, u, v, turn, fitted mat.Dense
	var svd mat.SVD
	cross.Mul(source.T(), target)
	if !svd.Factorize(&cross, mat.SVDThin) {
		return math.NaN(), misfit
	}
	svd.UTo(&u)
	svd.VTo(&v)
	correlation := min(1, floats.Sum(svd.Values(nil)))
	turn.Mul(&u, v.T())
	turn.Scale(correlation, &turn)
	fitted.Mul(source, &turn)
	for at, row := range rows {
		residual := floats.Distance(fitted.RawRowView(at), target.RawRowView(at), 2)
		misfit[row] = residual * residual * float64(len(rows))
	}
	return correlation * correlation, misfit
}

// standardShape returns some rows of y, centred, at unit Frobenius norm unless they
// all coincide, and widened with zeros to so many columns.
func standardShape(y *mat.Dense, rows []int, columns int) *mat.Dense {
	shape := mat.NewDense(len(rows), columns, nil)
	column := make([]float64, len(rows))
	for j := range y.RawMatrix().Cols {
		for at, row := range rows {
			column[at] = y.At(row, j)
		}
		floats.AddConst(-stat.Mean(column, nil), column)
		shape.SetCol(j, column)
	}
	if norm := shape.Norm(2); norm > 0 {
		shape.Scale(1/norm, shape)
	}
	return shape
}
