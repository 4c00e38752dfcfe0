package quality

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// DominantColumn returns the column of x whose spread drowns the others, and
// its share of the total variance, or -1 if there is none. Such a column is far
// wider than the median one that varies, and holds over a quarter of
// the variance, which spares images with their many nearly blank pixels.
func DominantColumn(x *mat.Dense) (column int, share float64) {
	const leastShare = 0.25
	n, columns := x.Dims()
	rows := pick.Sample(n, Probes)
	mean, variance, offset := make([]float64, columns), make([]float64, columns), make([]float64, columns)
	origin := x.RawRowView(rows[0]) // Subtracting it keeps a constant column exactly constant.
	for _, i := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), floats.SubTo(offset, x.RawRowView(i), origin))
	}
	for _, i := range rows {
		for j, v := range x.RawRowView(i) {
			d := v - origin[j] - mean[j]
			variance[j] += d * d
		}
	}
	column = floats.MaxIdx(variance)
	widest := variance[column]
	share = widest / floats.Sum(variance)
	varying := slices.DeleteFunc(variance, func(v float64) bool { return v == 0 })
	slices.Sort(varying)
	if share > leastShare && widest > threshold.WideColumn*threshold.WideColumn*varying[(len(varying)-1)/2] {
		return column, share
	}
	return -1, 0
}

// Standardized returns x with mean 0 and variance 1 in each column that varies, and 0 in the others.
func Standardized(x *mat.Dense) *mat.Dense {
	n, columns := x.Dims()
	even := mat.NewDense(n, columns, nil)
	for j := range columns {
		if column := mat.Col(nil, j, x); standardize(column) {
			even.SetCol(j, column)
		}
	}
	return even
}
