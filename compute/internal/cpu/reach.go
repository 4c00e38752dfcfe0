package cpu

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// A query at distance h from its home's centre, and d from a centre that lies s from
// that one, is (d² − h²)/2s from the wall between the two cells. It reaches the other
// cell if that is at most reach·h/2, so the rule follows the local density and scale.

// farthest is the largest d² that a query reaches, given its h and the s.
func (s *cellSearch) farthest(fromHome, spacing float32) float32 {
	return fromHome * (fromHome + s.reach*spacing)
}

func (s *cellSearch) homeIn(slot int) home { return s.asked.homes[s.asked.rowIn[slot]] }

// eachReached visits the cells, besides its own, that each query of a panel reaches.
func (s *cellSearch) eachReached(w *workspace, queries *panel, visit func(slot, cell int)) {
	var fromHome, limits [side]float32
	for r := range queries.size {
		fromHome[r] = s.homeIn(queries.first + r).distance
	}
	own, outermost := int(s.homeIn(queries.first).cell), fromHome[queries.size-1]
	for i := range s.cells.panels {
		centres, spacings := &s.cells.panels[i], &s.spacings[own][i]
		for c, spacing := range spacings {
			limits[c] = s.farthest(outermost, spacing)
		}
		s.cells.sum(&w.tile, queries, centres)
		for r, c := range w.marked(simd.AtMost(&w.marks, &w.tile, &noLimits, &limits), queries, centres) {
			if w.tile[r*side+c] <= s.farthest(fromHome[r], spacings[c]) && centres.first+c != own {
				visit(queries.first+r, centres.first+c)
			}
		}
	}
}

// reachFor is the least reach at which a row of x visits a cell.
func (s *cellSearch) reachFor(x *mat.Dense, f *filing, row int, cell int32) float64 {
	h := f.homes[row]
	if cell == h.cell {
		return 0
	}
	fromHome, spacing := float64(h.distance), float64(s.spacings[h.cell][cell/side][cell%side])
	square := simd.Squares.Sum(x.RawRowView(row), s.cells.centres.RawRowView(int(cell))) * s.frame.Scale * s.frame.Scale
	return (square - fromHome*fromHome) / max(fromHome*spacing, math.SmallestNonzeroFloat32)
}

// leastReach returns the smallest reach that assures a recall among the sample. That is
// known beforehand, since a neighbour is found just if either end of its edge reaches the other's cell.
func (s *cellSearch) leastReach(sample []int, truth *backend.Neighbors, aim float64) float32 {
	type edge struct {
		witness int
		reach   float64
	}
	var edges []edge
	for witness, query := range sample {
		index, _ := truth.Row(witness)
		for _, row := range index {
			reach := s.reachFor(s.queries, s.asked, query, s.rows.homes[row].cell)
			if s.own {
				reach = min(reach, s.reachFor(s.X, s.rows, int(row), s.rows.homes[query].cell))
			}
			edges = append(edges, edge{witness, reach})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.reach, b.reach) })

	const rounding = 1e-4
	recall := make([]float64, len(sample))
	t := tally{count: float64(len(sample))}
	reach := 0.0
	for _, e := range edges {
		if t.assured() >= aim {
			break
		}
		t.raise(recall[e.witness], recall[e.witness]+1/float64(truth.K))
		recall[e.witness] += 1 / float64(truth.K)
		reach = e.reach
	}
	return float32(min(reach+rounding, math.MaxFloat32))
}

// pairs estimates, from a sample of the queries' panels, how many pairs the search compares.
func (s *cellSearch) pairs(ctx context.Context) (float64, error) {
	const trials = 128
	sample := pick.Sample(len(s.queryPanels), trials)
	met := make([]int, len(sample))
	err := parallel.ForWith(ctx, len(sample), 1, newWorkspace, func(w *workspace, i, _ int) {
		queries := &s.queryPanels[sample[i]]
		panels := queries.size * len(s.panelsOf(int(s.homeIn(queries.first).cell)))
		s.eachReached(w, queries, func(_, cell int) { panels += len(s.panelsOf(cell)) })
		met[i] = panels
	})
	total := 0.0
	for _, panels := range met {
		total += float64(panels * side)
	}
	return total * float64(len(s.queryPanels)) / float64(len(sample)), err
}
