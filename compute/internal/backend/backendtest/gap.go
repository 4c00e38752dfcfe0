package backendtest

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Gap is the relative Frobenius distance between two embeddings after Procrustes
// alignment: a shift, a rotation or reflection, and one scale. Coordinates that
// one lacks count as zeros. It is +Inf if they differ in rows or one is not finite.
func Gap(got, want mat.Matrix) float64 {
	_, gotColumns := got.Dims()
	_, wantColumns := want.Dims()
	a, b := normalized(got, max(gotColumns, wantColumns)), normalized(want, max(gotColumns, wantColumns))
	if a.RawMatrix().Rows != b.RawMatrix().Rows || math.IsNaN(mat.Sum(a)+mat.Sum(b)) {
		return math.Inf(1)
	}
	var cross, u, v, aligned mat.Dense
	var svd mat.SVD
	cross.Mul(a.T(), b)
	if !svd.Factorize(&cross, mat.SVDThin) {
		return math.Inf(1)
	}
	svd.UTo(&u)
	svd.VTo(&v)
	aligned.Product(a, &u, v.T())
	aligned.Scale(floats.Sum(svd.Values(nil)), &aligned)
	aligned.Sub(&aligned, b)
	return mat.Norm(&aligned, 2)
}

// normalized returns a centred copy of unit Frobenius norm, widened to some columns.
func normalized(m mat.Matrix, columns int) *mat.Dense {
	rows, _ := m.Dims()
	centred := mat.NewDense(rows, columns, nil)
	centred.Copy(m)
	for j := range centred.RawMatrix().Cols {
		column := mat.Col(nil, j, centred)
		floats.AddConst(-stat.Mean(column, nil), column)
		centred.SetCol(j, column)
	}
	centred.Scale(1/mat.Norm(centred, 2), centred)
	return centred
}
