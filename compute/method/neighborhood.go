package method

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
)

// neighborhood is one goroutine's space for the algebra of a point and its neighbours.
type neighborhood struct {
	points  backend.Points
	offsets []float64
	gram    []float64
}

// innerProducts returns the Gram matrix of the listed rows' offsets from query.
// It is valid until the next call.
func (nh *neighborhood) innerProducts(query []float64, list []int32) *mat.SymDense {
	k, d := len(list), len(query)
	nh.gram = slices.Grow(nh.gram[:0], k*k)[:k*k]
	if nh.points.Metric == backend.Precomputed {
		for a, i := range list {
			for b, j := range list {
				between := nh.points.X.At(int(i), int(j))
				nh.gram[a*k+b] = (query[i]*query[i] + query[j]*query[j] - between*between) / 2
			}
		}
		return mat.NewSymDense(k, nh.gram)
	}
	nh.offsets = slices.Grow(nh.offsets[:0], k*d)[:k*d]
	for a, i := range list {
		offset := floats.SubTo(nh.offsets[a*d:(a+1)*d], nh.points.X.RawRowView(int(i)), query)
		for b := range a + 1 {
			product := floats.Dot(offset, nh.offsets[b*d:(b+1)*d])
			nh.gram[a*k+b], nh.gram[b*k+a] = product, product
		}
	}
	return mat.NewSymDense(k, nh.gram)
}

// reconstruct fills weights with those, summing to 1, that best rebuild query from the listed rows.
func (nh *neighborhood) reconstruct(weights, query []float64, list []int32) {
	const regularization = 1e-3
	k := len(list)
	gram := nh.innerProducts(query, list)
	ridge := regularization * gram.Trace()
	for a := range k {
		gram.SetSym(a, a, gram.At(a, a)+ridge)
		weights[a] = 1
	}
	// Precomputed distances need not be Euclidean, so the matrix may be indefinite.
	var solution mat.VecDense
	if err := solution.SolveVec(gram, mat.NewVecDense(k, weights)); err == nil {
		copy(weights, solution.RawVector().Data)
	}
	floats.Scale(1/floats.Sum(weights), weights)
}
