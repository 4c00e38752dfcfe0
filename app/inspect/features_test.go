package inspect

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestCountsGetABinEach(t *testing.T) {
	middles, a, b := histograms([]float64{0, 3, math.NaN(), 3, 3}, []float64{1, 0})
	if !slices.Equal(middles, []float64{0, 1, 2, 3}) || !slices.Equal(a, []float64{0.25, 0, 0, 0.75}) || !slices.Equal(b, []float64{0.5, 0.5, 0, 0}) {
		t.Errorf("the bins at %v hold %v and %v", middles, a, b)
	}
}

func TestHistogramsHoldEveryValue(t *testing.T) {
	values := rapid.SliceOfN(rapid.OneOf(rapid.Float64Range(-1e30, 1e30), rapid.SampledFrom([]float64{0, 1, 0.5, 1e17})), 1, 300)
	rapid.Check(t, func(t *rapid.T) {
		middles, a, b := histograms(values.Draw(t, "a"), values.Draw(t, "b"))
		if len(middles) < 2 || !slices.IsSorted(middles) || math.Abs(floats.Sum(a)-1) > 1e-9 || math.Abs(floats.Sum(b)-1) > 1e-9 {
			t.Fatalf("the bins at %v hold %v and %v", middles, a, b)
		}
	})
}
