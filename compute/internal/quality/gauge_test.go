package quality

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

func TestTheGaugeEstimatesTrustworthiness(t *testing.T) {
	for n, tolerance := range map[int]float64{20: 1e-9, gaugedRows: 1e-5, 3000: 0.01, 6000: 0.01} {
		random, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n, 5, nil)
		x.Apply(func(_, j int, _ float64) float64 { return random.NormFloat64() / float64(1+j) }, x)
		input, y := backend.Points{X: x}, mat.DenseCopyOf(x.Slice(0, n, 0, 2))
		gauge, err := NewGauge(t.Context(), input)
		if err != nil {
			t.Fatal(err)
		}
		got, err := gauge.Read(t.Context(), y)
		if err != nil {
			t.Fatal(err)
		}
		want, err := Neighborhoods(t.Context(), input, y)
		if err != nil || math.Abs(got.Trustworthiness-want.Trustworthiness) > tolerance {
			t.Errorf("%d rows read %.6f, want %.6f; error %v", n, got.Trustworthiness, want.Trustworthiness, err)
		}
	}
}
