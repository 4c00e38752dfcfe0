package quality

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Placed lists the rows of y that have coordinates.
func Placed(y *mat.Dense) []int { return placedRows(y, everyRow) }

// placedRows lists the rows of y that are finite and that known accepts.
func placedRows(y *mat.Dense, known func(row int) bool) []int {
	return pick.Where(y.RawMatrix().Rows, func(i int) bool { return known(i) && !slices.ContainsFunc(y.RawRowView(i), notFinite) })
}

func notFinite(v float64) bool { return math.IsNaN(v - v) }

// nearUnit returns x scaled by a power of two, which changes no tie, so that
// squared distances neither overflow nor vanish.
func nearUnit(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	largest, err := dense.Largest(ctx, x)
	_, exponent := math.Frexp(largest)
	if err != nil || -8 < exponent && exponent < 16 {
		return x, err
	}
	n, columns := x.Dims()
	return dense.Build(ctx, n, columns, func(i int, row []float64) {
		for j, v := range x.RawRowView(i) {
			row[j] = math.Ldexp(v, -exponent)
		}
	})
}

// undefined returns n NaNs: per-row values that are yet to be filled in.
func undefined(n int) []float64 {
	return slices.Repeat([]float64{math.NaN()}, n)
}

func everyRow(int) bool { return true }
