package repair

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestLeastAxisAgreesWithLAPACK(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for d := 2; d <= mostAxes; d++ {
		scatter, whole, step := make([]float64, d*d), mat.NewSymDense(d, nil), make([]float64, d)
		for range 3 * d {
			for a := range step {
				step[a] = random.NormFloat64()
			}
			addOuter(scatter, 1, step)
			whole.SymRankOne(whole, 1, mat.NewVecDense(d, step))
		}
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(whole, true)
		eigen.VectorsTo(&vectors)
		values, axis := eigen.Values(nil), make([]float64, d)
		got, want := leastAxis(axis, scatter), values[0]*float64(d-1)/floats.Sum(values[1:])
		if cosine := floats.Dot(axis, mat.Col(nil, 0, &vectors)); math.Abs(got-want) > 1e-4 || math.Abs(cosine) < 0.9999 {
			t.Errorf("%d dimensions: roundness %g, want %g; the cosine with the least axis is %g", d, got, want, cosine)
		}
	}
}
