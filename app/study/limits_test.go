package study

import (
	"testing"

	"github.com/unroll-app/unroll/compute"
)

func TestALimitEndsAtTheFirstBreakOnEachSide(t *testing.T) {
	curve := func(means ...float64) (points []Point) {
		for i, mean := range means {
			points = append(points, Point{Candidate: Candidate{Method: lle}, Level: float64(int(4) << i), Mean: mean, Trials: []Trial{{}}})
		}
		return points
	}
	k, _ := compute.VaryK.Info()
	got := limitOf(k, curve(0.9, 0.5, 0.85, 1, 0.9, 0.95), curve(0.5, 0.5, 0.5, 0.6, 0.4, 0.2))
	const want = "LLE gives the same picture for k from 16 to 64. It breaks at 8, where the likeness falls to 50%, and at 128, where it keeps 20% of the neighbours instead of 60%."
	if got.Sentence != want || got.From != 16 || got.To != 64 || !got.Breaks {
		t.Errorf("got %+v", got)
	}
}
