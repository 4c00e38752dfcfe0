package quality

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Warp says how far a matrix of distances is from those of any flat space. It
// is the size of classical scaling's most negative eigenvalue over its most
// positive: 0 for Euclidean distances, and 1/4 for arcs of a circle.
func Warp(distances *mat.Dense) float64 {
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
		return 0
	}
	values := eigen.Values(nil)
	return max(0, -values[0]/values[n-1])
}
