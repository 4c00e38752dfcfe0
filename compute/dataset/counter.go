package dataset

import (
	"cmp"
	"image"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// A counter numbers the rows, or the steps of a run. It measures nothing, yet it
// often spreads the widest. Its values tell it, and its name only settles doubts.

const (
	fewestCounted = 10   // In fewer rows a measurement could count up by chance.
	widestSearch  = 1000 // In a table of more columns, only those at the edges can be counters.
)

// dropCounters makes labels of the features that count, as long as two others remain.
func (t *Table) dropCounters(a *assignment) {
	isAlike := t.grid.Tallies == nil && (t.named() || t.grid.Sparse != nil || t.grid.Counts || t.grid.Image != image.Point{})
	if t.Len() < fewestCounted || isAlike {
		return // Genes, coordinates and pixels have no counter among them.
	}
	features := a.features()
	if len(features) == 0 {
		return
	}
	var counters []int
	for j := range t.columns {
		if j >= widestSearch/2 && j < len(t.columns)-widestSearch/2 || t.tally(j).Texts > 0 || t.isCoordinate(j) {
			continue
		}
		step := t.stepOf(j)
		// An even step of 0.1 makes the height of a helix too.
		isTime := t.named() && isTimeName(t.Names[j])
		if isTime && j == features[0] && t.alwaysRises(j) { // A clock need not tick evenly.
			counters = append(counters, j)
			continue
		}
		if step > 0 && !t.whole(j) && !isTime && (j > 0 || len(features) <= 3) {
			continue
		}
		if starts := t.restarts(j, step); starts != nil {
			steady := slices.DeleteFunc(slices.Clone(features), func(k int) bool { return !t.steadyWithin(k, starts) })
			if len(steady) > 0 && a.isFeature[j] && !isTime {
				continue // With a column that moves only when it restarts, it makes a grid.
			}
			counters = append(counters, j)
			counters = append(counters, slices.DeleteFunc(steady, func(k int) bool { return !t.numbersRuns(k, starts) })...)
		} else if a.isFeature[j] && t.countsOnce(j, step) {
			counters = append(counters, j)
		}
	}
	slices.Sort(counters)
	counters = slices.DeleteFunc(slices.Compact(counters), func(j int) bool { return !a.isFeature[j] })
	if len(counters) == 0 || len(features)-len(counters) < 2 {
		return
	}
	for _, j := range counters {
		a.isFeature[j] = false
	}
	a.notes = append(a.notes, advice.Notef("Left out what only counts rows or steps: %s.", grid.List(some(t.Names, counters), 12)).Or(nameFeatures))
}

// isCoordinate reports whether a column is named as an axis, and stands beside another. R calls a lone counter X.
func (t *Table) isCoordinate(j int) bool {
	if !t.named() {
		return false
	}
	for _, axes := range []string{"x y z", "X Y Z", "u v", "i j", "row col column", "lat lon lng", "latitude longitude"} {
		if among(t.Names[j], axes) {
			beside := t.Names[max(0, j-1):min(len(t.Names), j+2)]
			return slices.ContainsFunc(beside, func(name string) bool { return name != t.Names[j] && among(name, axes) })
		}
	}
	return false
}

func (t *Table) alwaysRises(j int) bool {
	previous := math.Inf(-1)
	for _, v := range t.present(j) {
		if v <= previous {
			return false
		}
		previous = v
	}
	return true
}

// stepOf is the size of the rise or fall from row to row that a column takes at least half the time, or 0 if it has none.
func (t *Table) stepOf(j int) float64 {
	var rises []float64
	for i := 1; i < min(t.Len(), 100); i++ {
		rises = append(rises, t.value(i, j)-t.value(i-1, j))
	}
	slices.Sort(rises)
	median := rises[len(rises)/2]
	if 2*countNear(rises, median) < len(rises) || math.IsNaN(median) {
		return 0
	}
	return math.Abs(median)
}

// near allows for the rounding of a step such as 1/30 to a few decimals.
func near(rise, step float64) bool { return math.Abs(rise-step) <= 0.01*math.Abs(step) }

func countNear(rises []float64, step float64) (n int) {
	for _, rise := range rises {
		if near(rise, step) {
			n++
		}
	}
	return n
}

// present lists a column's numbers with their rows.
func (t *Table) present(j int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for i := range t.Len() {
			if v := t.value(i, j); !math.IsNaN(v) && !yield(i, v) {
				return
			}
		}
	}
}

// restarts returns the rows at which a column starts to count again, or nil if it does not do that.
// Most runs must start at the same value, which the ages of people who are seen each year do not.
func (t *Table) restarts(j int, step float64) (starts []int) {
	if step == 0 {
		return nil
	}
	steps, previous, firsts := 0, math.Inf(1), map[float64]int{}
	for i, v := range t.present(j) {
		if v <= previous {
			starts = append(starts, i)
			firsts[v]++
		} else if near(v-previous, step) {
			steps++
		}
		previous = v
	}
	if 5*steps < 3*t.Len() {
		return nil
	}
	if alike := slices.Max(slices.Collect(maps.Values(firsts))); alike < 2 || 2*alike < len(starts) {
		return nil
	}
	return starts
}

// steadyWithin reports whether a column varies, but only from one run to the next.
func (t *Table) steadyWithin(j int, starts []int) (varies bool) {
	previous := t.value(starts[0], j)
	for i, v := range t.present(j) {
		if v != previous {
			if _, isStart := slices.BinarySearch(starts, i); !isStart {
				return false
			}
			varies = true
		}
		previous = v
	}
	return varies
}

// numbersRuns reports whether a column gives each run a larger whole number than the last.
// A few runs must be numbered one by one, since rising doses would look the same.
func (t *Table) numbersRuns(j int, starts []int) bool {
	for r := 1; r < len(starts); r++ {
		if !(t.value(starts[r], j) > t.value(starts[r-1], j)) {
			return false
		}
	}
	return t.whole(j) && (len(starts) >= fewestCounted || t.value(starts[0], j) <= 1 && t.value(starts[len(starts)-1], j) <= float64(len(starts)))
}

// countsOnce reports whether a column gives each row a number of its own, though rows may since have
// been removed or shuffled. Where many values lie one step apart, a measurement would repeat some.
func (t *Table) countsOnce(j int, step float64) bool {
	if _, fraction := math.Modf(t.value(0, j)); step == 0 && math.Abs(fraction) > 0 {
		return false // This spares most measurements the search for repeats.
	}
	if !t.distinct(j) {
		return t.numbersGroups(j)
	}
	if step == 0 && !t.whole(j) {
		return false
	}
	var values []float64
	for _, v := range t.present(j) {
		values = append(values, v)
	}
	inOrder := slices.IsSorted(values)
	slices.Sort(values)
	for i := range len(values) - 1 {
		values[i] = values[i+1] - values[i]
	}
	rises := values[:max(0, len(values)-1)]
	// With n values, a measurement would be expected to repeat half as often as it takes a step of 1.
	const beyondChance = 16
	steps := countNear(rises, cmp.Or(step, 1))
	return !slices.Contains(rises, 0) && (steps >= beyondChance || steps >= fewestCounted-1 && (inOrder || steps == len(rises)))
}

// numbersGroups reports whether a column such as townid only ever rises. A sorted measurement does too, so its name must agree.
func (t *Table) numbersGroups(j int) bool {
	name := strings.ToLower(t.Names[j])
	if !t.named() || !strings.HasSuffix(name, "id") && !strings.HasSuffix(name, "no") && !strings.HasSuffix(name, "nr") {
		return false
	}
	previous := math.Inf(-1)
	for _, v := range t.present(j) {
		if v < previous {
			return false
		}
		previous = v
	}
	return t.whole(j)
}
