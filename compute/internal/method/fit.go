package method

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/eigen"
)

// float32Noise is the relative accuracy of a product with a backend.Matrix.
const float32Noise = 1e-7

// fitOf makes eigenvector j column j, with its entry i multiplied by scale(i, j).
func fitOf(pairs *eigen.Result, scale func(i, j int) float64) *Fit {
	coords := mat.NewDense(len(pairs.Vectors[0]), len(pairs.Vectors), nil)
	for i := range rowCount(coords) {
		row := coords.RawRowView(i)
		for j, v := range pairs.Vectors {
			row[j] = v[i] * scale(i, j)
		}
	}
	return &Fit{Coords: coords, Values: pairs.Values, Residual: residual(pairs), Converged: pairs.Converged, GapRatio: pairs.GapRatio}
}

// residual is the largest of the pairs', relative to the leading eigenvalue if that is above 1.
func residual(pairs *eigen.Result) float64 {
	return slices.Max(pairs.Residuals) / max(1, pairs.Values[0])
}

// leading returns the fit with only its first dims columns.
func (f *Fit) leading(dims int) *Fit {
	cut := func(x *mat.Dense) *mat.Dense { return mat.DenseCopyOf(x.Slice(0, rowCount(x), 0, dims)) }
	short, place := *f, f.Place
	short.Coords, short.Values = cut(f.Coords), f.Values[:dims]
	short.GapRatio = f.Values[dims] / f.Values[dims-1]
	short.Place = func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		placed, err := place(ctx, b, queries)
		if err != nil {
			return nil, err
		}
		return cut(placed), nil
	}
	return &short
}

// dropNoise zeroes the descending values that are negative, or too small beside
// the first for an operator of that accuracy to tell them from zero.
func dropNoise(values []float64, noise float64) {
	floor := max(0, 3*noise*values[0])
	for j, v := range values {
		if v <= floor {
			values[j] = 0
		}
	}
}

// unit returns v scaled to length one.
func unit(v []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(v)), 1/math.Sqrt(floats.Dot(v, v)), v)
}
