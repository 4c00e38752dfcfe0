package repair

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

func TestTriangulationKeepsFlatDistances(t *testing.T) {
	p, _ := shape(func(along float64, r *rand.Rand) []float64 { return []float64{3 * along, r.Float64()} }).sample(100, 1)
	landmarks := pick.Sample(p.Len(), landmarkCount)
	x, strain := triangulate(p.Len(), 2, landmarks, func(i, landmark int) float64 { return between(p.X, i, landmarks[landmark]) })
	for i := 1; i < p.Len(); i++ {
		if got, want := between(x, i-1, i), between(p.X, i-1, i); math.Abs(got-want) > 1e-9 || strain > 1e-9 {
			t.Fatalf("rows %d and %d are %g apart, want %g; strain %g", i-1, i, got, want, strain)
		}
	}
}

func TestMendingClosesATearAndNoGap(t *testing.T) {
	p, along := shape(folded).sample(3000, 1)
	g := nearestGraph(t, p, 30)
	var tear, gap [][2]int
	g.DoNonZero(func(i, j int, _ float64) {
		switch {
		case i > j || (along[i] < 0.5) == (along[j] < 0.5):
		case math.Abs(along[i]-along[j]) > 0.12:
			gap = append(gap, [2]int{i, j})
		case p.X.At(i, 2) > 20:
			tear = append(tear, [2]int{i, j})
		}
	})
	cut := slices.Concat(tear, gap)
	r, err := newRoutes(t.Context(), g, cut)
	if err != nil {
		t.Fatal(err)
	}
	far := pick.Values(gap, pick.Where(len(gap), func(at int) bool { return math.Abs(along[gap[at][0]]-along[gap[at][1]]) > 0.7 }))
	if rest := r.mend(g, tear, 2); len(rest) == len(tear) {
		t.Errorf("none of the tear's %d edges is restored", len(tear))
	}
	if r, err = newRoutes(t.Context(), g, gap); err != nil {
		t.Fatal(err)
	}
	if rest := r.mend(g, far, 2); len(far) == 0 || len(rest) < len(far) {
		t.Errorf("%d of %d edges between the layers are restored", len(far)-len(rest), len(far))
	}
}
