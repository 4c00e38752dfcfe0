package repair

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// negligible is the share of the largest variance that is lost in rounding.
const negligible = 1e-12

// triangulate gives n rows so many coordinates by landmark scaling (de Silva and Tenenbaum 2004), from the distance
// between each row and each landmark. The strain is the size of the eigenvalues left out, over the geometric mean of the
// first and last of the others.
func triangulate(n, dims int, landmarks []int, distance func(row, landmark int) float64) (x *mat.Dense, strain float64) {
	x = mat.NewDense(n, dims, nil)
	m := len(landmarks)
	if m <= dims {
		return x, 0
	}
	inner := mat.NewDense(n, m, nil)
	for i := range n {
		row := inner.RawRowView(i)
		for j := range row {
			d := distance(i, j)
			row[j] = -d * d / 2
		}
		floats.AddConst(-floats.Sum(row)/float64(m), row)
	}
	mean := dense.Mean(inner, landmarks)
	for i := range n {
		floats.Sub(inner.RawRowView(i), mean)
	}

	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(m, pick.Rows(inner, landmarks).RawMatrix().Data), true) {
		return x, math.Inf(1)
	}
	var vectors, weights mat.Dense
	values := eigen.Values(nil)
	shown := values[m-dims:]
	eigen.VectorsTo(&vectors)
	weights.Apply(func(_, j int, v float64) float64 {
		if shown[j] <= negligible*values[m-1] {
			return 0
		}
		return v / math.Sqrt(shown[j])
	}, vectors.Slice(0, m, m-dims, m))
	x.Mul(inner, &weights)
	return x, floats.Norm(values[:m-dims], 2) / math.Sqrt(values[m-1]*max(shown[0], 0))
}
