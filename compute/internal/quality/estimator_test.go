package quality

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

func TestTheEstimatorEstimatesTrustworthiness(t *testing.T) {
	for n, tolerance := range map[int]float64{20: 0.01, 300: 0.001, 3000: 0.01, 6000: 0.01} {
		random, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n, 5, nil)
		x.Apply(func(_, j int, _ float64) float64 { return random.NormFloat64() / float64(1+j) }, x)
		input, y := backend.Points{X: x}, mat.DenseCopyOf(x.Slice(0, n, 0, 2))
		copies, rows := make([]float64, n), []int(nil)
		for row := range copies {
			copies[row] = float64(1 + row%7/5)
			rows = append(rows, slices.Repeat([]int{row}, int(copies[row]))...)
		}
		estimator, err := NewEstimator(t.Context(), input, copies)
		if err != nil {
			t.Fatal(err)
		}
		got, err := estimator.Estimate(t.Context(), y)
		if err != nil {
			t.Fatal(err)
		}
		want, err := Neighborhoods(t.Context(), backend.Points{X: gather(x, rows)}, gather(y, rows))
		if err != nil || math.Abs(got.Trustworthiness-want.Trustworthiness) > tolerance {
			t.Errorf("%d rows read %.6f, want %.6f; error %v", n, got.Trustworthiness, want.Trustworthiness, err)
		}
	}
}
