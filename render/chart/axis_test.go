package chart

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestTicksAreFewAndWithinTheAxis(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		magnitude := math.Pow10(rapid.IntRange(-12, 12).Draw(t, "exponent"))
		lo := float64(rapid.IntRange(1, 1000).Draw(t, "low")) * magnitude
		hi := lo + float64(rapid.IntRange(0, 100_000).Draw(t, "span"))*magnitude
		s := Axis{Log: rapid.Bool().Draw(t, "log")}.fit([]float64{lo, hi, math.NaN()})
		if back := s.Value(s.Unit(hi)); math.Abs(back/hi-1) > 1e-6 {
			t.Fatalf("%g comes back as %g", hi, back)
		}
		ticks := s.Marks(5)
		if len(ticks) < 1 || len(ticks) > 9 || s.Unit(ticks[0]) < -1e-6 || s.Unit(ticks[len(ticks)-1]) > 1+1e-6 {
			t.Fatalf("the ticks from %g to %g are %v", lo, hi, ticks)
		}
	})
}
