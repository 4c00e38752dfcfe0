package quality

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

const (
	// rankTolerance is the share of a column's length below which what is left
	// of it, after the columns before it, counts as rounding error.
	rankTolerance = 1e-13
	// minSlack is the least 1 − leverage that the closed form may divide by.
	minSlack = 1e-8
)

// Regression returns Q_reg, the leave-one-out root-mean-square error of
// predicting target from the embedding y by least squares with an intercept,
// and each row's residual. Rows with no coordinates or no target are left out
// with a residual of NaN, and the score is NaN if fewer than two remain.
func Regression(y *mat.Dense, target []float64) (qreg float64, residual []float64) {
	residual = undefined(len(target))
	rows := placedRows(y, func(i int) bool { return !notFinite(target[i]) })
	if len(rows) < 2 {
		return math.NaN(), residual
	}
	errs := make([]float64, len(rows))
	for i, row := range rows {
		errs[i] = target[row]
	}
	leverage := make([]float64, len(rows))
	for _, axis := range orthonormalDesign(pick.Rows(y, rows)) {
		floats.AddScaled(errs, -floats.Dot(errs, axis), axis)
		for i, v := range axis {
			leverage[i] += v * v
		}
	}
	for i, row := range rows {
		if slack := 1 - leverage[i]; slack > minSlack {
			errs[i] /= slack
		} else {
			errs[i] = target[row] - predictFrom(y, target, slices.Concat(rows[:i], rows[i+1:]), row)
		}
		residual[row] = errs[i]
	}
	return floats.Norm(errs, 2) / math.Sqrt(float64(len(rows))), residual
}

// orthonormalDesign returns an orthonormal basis of the intercept and y's
// columns. Each column is judged against its own length, so units do not matter.
func orthonormalDesign(y *mat.Dense) [][]float64 {
	n, dims := y.Dims()
	basis := [][]float64{slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n)}
	for j := range dims {
		column := mat.Col(nil, j, y)
		length := floats.Norm(column, 2)
		for range 2 { // The second pass removes the first one's rounding error.
			for _, axis := range basis {
				floats.AddScaled(column, -floats.Dot(column, axis), axis)
			}
		}
		if left := floats.Norm(column, 2); left > rankTolerance*length && !notFinite(1/left) {
			floats.Scale(1/left, column)
			basis = append(basis, column)
		}
	}
	return basis
}

// predictFrom fits the training rows and predicts the target of another. Of the
// slopes that fit equally well it takes the shortest.
func predictFrom(y *mat.Dense, target []float64, training []int, row int) float64 {
	x := mat.DenseCopyOf(pick.Rows(y, training))
	known := pick.Values(target, training)
	mean := stat.Mean(known, nil)
	floats.AddConst(-mean, known)

	noise := rankTolerance * mat.Norm(x, 2)
	query := slices.Clone(y.RawRowView(row))
	for j := range query {
		column := mat.Col(nil, j, x)
		center := stat.Mean(column, nil)
		floats.AddConst(-center, column)
		x.SetCol(j, column)
		query[j] -= center
	}
	var svd mat.SVD
	if !svd.Factorize(x, mat.SVDThin) {
		return mean
	}
	rank := floats.Count(func(v float64) bool { return v > noise }, svd.Values(nil))
	if rank == 0 {
		return mean
	}
	var slope mat.VecDense
	svd.SolveVecTo(&slope, mat.NewVecDense(len(known), known), rank)
	return mean + floats.Dot(slope.RawVector().Data, query)
}
