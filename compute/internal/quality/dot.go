package quality

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// Dot returns the rows of a group that the first coordinate sets far apart, and that no coordinate
// spreads out. Ranks of distances cannot see that. It is nil if there is no group of more than a neighbourhood.
func Dot(y *mat.Dense) []int {
	n := y.RawMatrix().Rows
	sample := pick.Rows(y, pick.Sample(n, Probes))
	first := mat.Col(nil, 0, sample)
	cut, gap := widestGap(first)
	for _, side := range []float64{-1, 1} {
		group := pick.Where(len(first), func(i int) bool { return side*(first[i]-cut) > 0 })
		if len(group) >= scoredNeighbors && Extent(pick.Rows(sample, group)) < threshold.Dot*gap {
			return pick.Where(n, func(i int) bool { return side*(y.At(i, 0)-cut) > 0 })
		}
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

// Extent is the longest side of the box around some points. It passes over rows with no place.
func Extent(y *mat.Dense) (longest float64) {
	for j := range y.RawMatrix().Cols {
		column := slices.DeleteFunc(mat.Col(nil, j, y), notFinite)
		longest = max(longest, floats.Max(column)-floats.Min(column))
	}
	return longest
}
