package neighbors

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/backend"
)

const (
	// Loops shorter than this many hops go round holes that sampling left.
	shortestLoop = 7
	// A loop longer than this is no further evidence.
	longestLoop = 24

	// The advance that acquits a bundle grows by these for each hop of its loop,
	// and for each usual length by which its shortest edge is longer than usual.
	// They are a logistic regression's weights on rolls and tori, rounded.
	advancePerHop     = 0.02
	advancePerStretch = 0.4
	// So much advance always acquits, such as at the widest gap of a circle.
	clearAdvance = 0.75
)

// jumps says whether a bundle of shut edges, shortest first, is a short circuit.
//
// Take a patch of the graph around each end of an edge. If the edge carries the
// data on, the patches lie behind its ends, so their centres are farther apart
// than it is long. If it jumps between layers, they lie side by side, and their
// centres are as close as its ends. The longer the edge and its detour, the
// clearer that sign must be to acquit it.
func jumps(p backend.Points, r *regrowth, bundle []link) bool {
	const mostWitnesses = 5
	witnesses := min(len(bundle), mostWitnesses)
	shorter := max(witnesses, len(bundle)/2) // long edges run aslant, and say less
	var loop, advance float64
	for w := range witnesses {
		l := bundle[w*shorter/witnesses]
		hops := r.detour(l, longestLoop)
		if hops <= nearHops {
			return false
		}
		radius := max(2, hops/3)
		a, b := r.sides[0].rows[:r.sides[0].within[radius]], r.sides[1].rows[:r.sides[1].within[radius]]
		loop += float64(hops)
		advance += advanceOf(p, a, b)
	}
	loop, advance = loop/float64(witnesses), advance/float64(witnesses)
	stretch := bundle[0].length/r.usualLength(bundle[0]) - 1
	return loop >= shortestLoop && advance < min(clearAdvance, advancePerStretch*stretch+advancePerHop*loop)
}

// advanceOf returns by how much the centres of two patches are farther apart
// than their first rows, over the sum of their radii. It is near 0 for parallel
// sheets, 0.65 for two halves of a sheet, and 1.7 for two halves of a line.
func advanceOf(p backend.Points, a, b []int) float64 {
	na, nb := float64(len(a)), float64(len(b))
	inA, inB := scatter(p, a), scatter(p, b)
	between := max(0, scatter(p, slices.Concat(a, b))-inA-inB)
	centres := math.Sqrt(between * (1/na + 1/nb))
	ends := math.Sqrt(2 * scatter(p, []int{a[0], b[0]}))
	return (centres - ends) / (math.Sqrt(inA/na) + math.Sqrt(inB/nb))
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
	mean := make([]float64, p.Columns())
	for _, i := range rows {
		floats.AddScaled(mean, 1/n, p.X.RawRowView(i))
	}
	for _, i := range rows {
		d := backend.Points{X: p.X}.Distance(mean, i)
		sum += d * d
	}
	return sum
}
