package repair

import (
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
)

// longestLoop is the number of hops beyond which a loop is no further evidence.
const longestLoop = 6 * nearHops

// jumps says whether a bundle of edges, least doubted first, is a short circuit.
//
// Take a patch of the graph around each end of an edge. If the edge carries the
// data on, the patches lie behind its ends, so their centres are farther apart
// than it is long. If it jumps between layers, they lie side by side, and their
// centres are as close as its ends. That advance, over the sum of their radii,
// is near 0 for layers, 0.65 for two halves of a sheet and 1.7 for two halves of
// a line. The longer the edge and its detour, the more advance it takes to keep it.
func (t Tuning) jumps(r *regrowth, p backend.Points, bundle []link) bool {
	const mostSampled = 5
	sampled := min(len(bundle), mostSampled)
	count, shorter := float64(sampled), max(sampled, len(bundle)/2) // Long edges run aslant, and say less.
	var patches [][2][]int
	var loop, advance, width float64
	for w := range sampled {
		hops := r.detour(bundle[w*shorter/sampled], longestLoop)
		if hops <= nearHops {
			return false
		}
		loop += float64(hops)
		radius := min(max(2, hops/3), nearHops+1) // A wider patch would wrap round the data's bends.
		patches = append(patches, [2][]int{r.sides[0].patch(radius), r.sides[1].patch(radius)})
	}
	if loop /= count; loop < t.ShortestLoop {
		return false
	}
	for _, pair := range patches {
		gap, length, radii := measurePatches(p, pair[0], pair[1])
		advance += (gap - length) / radii / count
		width += radii / length / count
	}
	if width < t.ClumpWidth && advance < t.ClumpAdvance && loop < t.ClumpLoop {
		return false
	}
	stretch := bundle[0].length/r.usualLength(bundle[0]) - 1
	return advance < min(t.ClearAdvance, t.LeastAdvance+t.AdvancePerStretch*stretch+t.AdvancePerHop*loop)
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
