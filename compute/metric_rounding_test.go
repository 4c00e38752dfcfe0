package compute

import (
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestRoundedDistancesAreAveraged(t *testing.T) {
	got, err := distanceMatrix(t.Context(), mat.NewDense(3, 3, []float64{1e-4, 2, -1e-9, 2.0078125, 0, 2, -1e-9, 2, 0}))
	if want := mat.NewDense(3, 3, []float64{0, 2.00390625, 0, 2.00390625, 0, 2, 0, 2, 0}); err != nil || !mat.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
