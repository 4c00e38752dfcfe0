package dataset

import (
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// dropGappy makes labels of the features whose gaps would leave most rows unplaced.
func (t *Table) dropGappy(a *assignment) {
	features := a.features()
	incomplete := func(row int) bool {
		return slices.ContainsFunc(features, func(j int) bool { return math.IsNaN(t.value(row, j)) })
	}
	if !slices.ContainsFunc(pick.Sample(t.Len(), 64), incomplete) {
		return
	}
	// gaps counts the missing features of each row, and present the values of each column.
	gaps, present := make([]int, t.Len()), make([]int, len(t.Names))
	for i := range gaps {
		for _, j := range features {
			if math.IsNaN(t.value(i, j)) {
				gaps[i]++
			} else {
				present[j]++
			}
		}
	}
	fullest, complete := slices.Max(present), 0
	for _, n := range gaps {
		if n == 0 {
			complete++
		}
	}
	slices.SortStableFunc(features, func(i, j int) int { return present[i] - present[j] })
	var dropped []string
	for _, j := range features {
		// Several columns that each lack a fifth of the rows can do together what a mostly empty one does.
		if mostlyEmpty, gappy := 2*present[j] < fullest, fullest >= 20 && 5*present[j] <= 4*fullest; !mostlyEmpty && (!gappy || 2*complete >= fullest) {
			break
		}
		if t.tally(j).Texts > 0 {
			continue // A typo is reported first.
		}
		a.isFeature[j], dropped = false, append(dropped, t.Names[j])
		for i := range gaps {
			if math.IsNaN(t.value(i, j)) {
				if gaps[i]--; gaps[i] == 0 {
					complete++
				}
			}
		}
	}
	if len(dropped) == 1 {
		a.note("Left out %s, which is too empty to use without losing most rows.", grid.Quote(dropped[0]))
	} else if len(dropped) > 1 {
		a.note("Left out %s, which are too empty to use without losing most rows.", grid.List(dropped, 12))
	}
}
