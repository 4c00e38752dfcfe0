package neighbors

import (
	"math"
	"testing"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

func TestDimensionCountsCosineDistancesAsSquares(t *testing.T) {
	lengths := []float64{0, math.Exp(-0.5), math.Exp(-0.25), 1}
	squares := []float64{0, math.Exp(-1), math.Exp(-0.5), 1}
	for metric, list := range map[backend.Metric][]float64{backend.Euclidean: lengths, backend.Cosine: squares} {
		if got := Dimension(metric, [][]float64{list}); math.Abs(got-2/0.75) > 1e-12 {
			t.Errorf("metric %d gives %g, want 8/3", metric, got)
		}
	}
}
