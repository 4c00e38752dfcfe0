package diagnose

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// checkNearlyApart looks for a group that hangs on the rest by so little that the first
// coordinate only marks it off, and no coordinate is left to show its shape.
func checkNearlyApart(ctx context.Context, d *diagnosis) error {
	// A dot is under this share of the gap beside it.
	const dot = 1.0 / 20
	if d.Recipe.Isometric || d.Recipe.Links == method.AllPairs || d.Layout.Values == nil || d.reported(Localized, NarrowKernel, ClosedGroups) {
		return nil
	}
	y := pick.Rows(d.main, pick.Sample(len(d.mainRows), method.QuickRows))
	first := mat.Col(nil, 0, y)
	cut, gap := widestGap(first)
	for _, side := range []float64{-1, 1} {
		group := pick.Where(len(first), func(i int) bool { return side*(first[i]-cut) > 0 })
		if len(group) <= method.JudgedK || extent(pick.Rows(y, group)) >= dot*gap {
			continue
		}
		rows := d.inputRows(pick.Where(len(d.mainRows), func(i int) bool { return side*(d.main.At(i, 0)-cut) > 0 }))
		remedy, err := d.otherSetting(ctx)
		d.report(Finding{Kind: NearlyApart, Rows: rows, Remedy: remedy},
			"A group of %s is nearly apart from the rest. The first coordinate only tells the two apart, and the group shrinks to a dot. Embed it by itself to see its shape.",
			advice.Count(len(rows), "row"))
		return err
	}
	return nil
}

// widestGap returns the middle and the width of the widest interval between some values.
func widestGap(values []float64) (middle, width float64) {
	sorted := slices.Sorted(slices.Values(values))
	for i := 1; i < len(sorted); i++ {
		if gap := sorted[i] - sorted[i-1]; gap > width {
			middle, width = sorted[i]-gap/2, gap
		}
	}
	return middle, width
}

// extent is the longest side of the box around some points.
func extent(y *mat.Dense) (longest float64) {
	for j := range y.RawMatrix().Cols {
		column := mat.Col(nil, j, y)
		longest = max(longest, floats.Max(column)-floats.Min(column))
	}
	return longest
}
