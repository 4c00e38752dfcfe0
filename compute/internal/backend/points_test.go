package backend

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestDistanceMatchesGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(1, 70).Draw(t, "columns")
		x := mat.NewDense(2, columns, rapid.SliceOfN(rapid.Float64Range(1, 100), 2*columns, 2*columns).Draw(t, "x"))
		a, b := x.RawRowView(0), x.RawRowView(1)
		floats.Scale(1/floats.Norm(a, 2), a)
		floats.Scale(1/floats.Norm(b, 2), b)
		for metric, want := range []float64{Euclidean: floats.Distance(a, b, 2), Manhattan: floats.Distance(a, b, 1), Cosine: 1 - floats.Dot(a, b)} {
			p := Points{X: x, Metric: Metric(metric)}
			if got := p.Distance(a, 1); !scalar.EqualWithinAbs(got, want, 1e-13) || got != p.Distance(b, 0) {
				t.Fatalf("metric %d gives %g and %g, want %g", metric, got, p.Distance(b, 0), want)
			}
		}
	})
}
