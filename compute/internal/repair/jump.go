package repair

import (
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
)

// jumps says whether an edge that closes a long loop is a short circuit.
//
// Take a patch of the graph around each end. If the edge carries the data on,
// the patches lie behind its ends, so their centres are farther apart than it
// is long. If it jumps between layers, they lie side by side, and their centres
// are as close as its ends. That advance, over the sum of their radii, is near 0
// for layers, 0.65 for two halves of a sheet and 1.7 for two halves of a line.
// The longer the edge and its loop, the more advance it takes to keep it, up to 1, which spares the widest gap of a circle.
func (t Tuning) jumps(r *regrowth, p backend.Points, l link) bool {
	loop := r.detour(l, longestLoop)
	if loop <= r.harmless {
		return false
	}
	radius := (loop + 1) / 3 // A wider patch would wrap round the loop.
	one, other := r.sides[0].patch(radius), r.sides[1].patch(radius)
	gap, length, radii := measurePatches(p, one, other)
	return (gap-length)/radii < min(1, t.Advance*float64(loop)*l.length/r.usualLength(slices.Concat(one, other)))
}

// measurePatches returns the distance between the centres of two patches, the
// distance between their first rows, and the sum of their radii.
func measurePatches(p backend.Points, a, b []int) (gap, length, radii float64) {
	na, nb := float64(len(a)), float64(len(b))
	inA, inB := scatter(p, a), scatter(p, b)
	between := max(0, scatter(p, slices.Concat(a, b))-inA-inB)
	return math.Sqrt(between * (1/na + 1/nb)), math.Sqrt(2 * scatter(p, []int{a[0], b[0]})), math.Sqrt(inA/na) + math.Sqrt(inB/nb)
}

// scatter is the sum of the rows' squared Euclidean distances from their mean.
func scatter(p backend.Points, rows []int) (sum float64) {
	n := float64(len(rows))
	if p.Metric == backend.Precomputed {
		for at, i := range rows {
			for _, j := range rows[:at] {
				sum += p.X.At(i, j) * p.X.At(i, j)
			}
		}
		return sum / n
	}
	mean := dense.Mean(p.X, rows)
	for _, i := range rows {
		d := backend.Points{X: p.X}.Distance(mean, i)
		sum += d * d
	}
	return sum
}
