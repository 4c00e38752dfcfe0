package quality

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ScalingSpectrum returns the eigenvalues of classical scaling on a matrix of
// distances, descending, over the largest. Distances in a flat space have no
// negative one, and the arcs of a circle reach −1/4.
func ScalingSpectrum(distances *mat.Dense) []float64 {
	n := distances.RawMatrix().Rows
	var squares mat.Dense
	squares.MulElem(distances, distances)
	means := make([]float64, n)
	for i := range n {
		means[i] = floats.Sum(squares.RawRowView(i)) / float64(n)
	}
	mean := floats.Sum(means) / float64(n)
	inner := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			inner.SetSym(i, j, means[i]+means[j]-mean-squares.At(i, j))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(inner, false) {
		return make([]float64, n)
	}
	values := eigen.Values(nil)
	slices.Reverse(values)
	floats.Scale(1/values[0], values)
	return values
}
