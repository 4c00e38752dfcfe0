package quality

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Neighborhood compares the rows nearest to one row in the input and in the
// embedding, nearest first. It looks at as many as the scores do.
type Neighborhood struct {
	Input, Embedded []Neighbor
}

// Neighbor is one of a row's nearest.
type Neighbor struct {
	Row      int
	Distance float64
	// RankElsewhere is its rank, from 1, in the other space.
	RankElsewhere int
	// Kept says that it is in both lists. If not, one in the input's list is lost
	// and one in the embedding's is false.
	Kept bool
}

// NeighborhoodOf ranks all rows that y has placed by their distance from one. A row with no place has no neighbours.
func NeighborhoodOf(ctx context.Context, input backend.Points, y *mat.Dense, row int) (*Neighborhood, error) {
	if slices.ContainsFunc(y.RawRowView(row), notFinite) {
		return &Neighborhood{}, nil
	}
	others := placedRows(y, func(i int) bool { return i != row })
	before := make([]float64, len(others))
	after := make([]float64, len(others))
	embedding := backend.Points{X: y}
	err := parallel.For(ctx, len(others), 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			before[i] = input.Distance(input.X.RawRowView(row), others[i])
			after[i] = embedding.Distance(y.RawRowView(row), others[i])
		}
	})
	if err != nil {
		return nil, err
	}
	k := min(scoredNeighbors, len(others)/2)
	list := func(here, elsewhere []float64) (nearest []Neighbor) {
		for _, i := range smallest(here, k) {
			rank := 1
			for j, d := range elsewhere {
				if d < elsewhere[i] || d == elsewhere[i] && j < i {
					rank++
				}
			}
			nearest = append(nearest, Neighbor{others[i], here[i], rank, rank <= k})
		}
		return nearest
	}
	return &Neighborhood{list(before, after), list(after, before)}, nil
}

// smallest returns the indices of the k least values in order, with ties to the lower index.
func smallest(values []float64, k int) []int {
	best := make([]int, 0, k+1)
	for i, v := range values {
		at := len(best)
		for at > 0 && v < values[best[at-1]] {
			at--
		}
		if at < k {
			best = slices.Insert(best, at, i)[:min(len(best)+1, k)]
		}
	}
	return best
}
