package cpu

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Approximate meets backend.Approximator.
func (Backend) Approximate(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	t := newTask(p, queries)
	if err := t.admit(k); err != nil {
		return nil, err
	}
	if !t.suitsCells(ctx, k) {
		return nil, ctx.Err()
	}
	leading, err := leadingAxes(ctx, p)
	if err != nil {
		return nil, err
	}
	if leading != nil {
		if nb, err := approximate(ctx, t, leading, k, t.tilesCost(k)); nb != nil || err != nil {
			return nb, err
		}
	}
	return approximate(ctx, t, nil, k, t.tilesCost(k))
}

// cellSearch is the approximate search. It cuts the rows into cells by k-means, and
// compares a query with its own cell and those whose walls are within its reach.
// The reach is set by a sample of queries that are searched exactly.
//
// Long rows may be compared along their leading axes alone. The shortlists are then longer than k, and are ranked in all columns.
type cellSearch struct {
	tiling   // Its task is along the axes, if any. Its panels hold the rows and the queries by slot.
	whole    task
	cells    *cells
	spacings [][][side]float32
	// rows files the points and asked files the queries. They are one if the queries are the points.
	rows, asked *filing
	reach       float32
}

// approximate returns nil if the search would cost more than budget, or cannot assure its recall.
func approximate(ctx context.Context, t task, along axes, k int, budget float64) (*backend.Neighbors, error) {
	s, err := newCellSearch(ctx, t, along, k)
	if err != nil {
		return nil, err
	}
	sample := pick.Values(s.asked.sorted(), pick.Sample(t.queryCount(), witnesses))
	witnessed, err := newFew(ctx, s, sample, k)
	if err != nil || witnessed.listed > longestList(k) {
		return nil, err
	}
	truth, err := witnessed.truth(ctx)
	if err != nil {
		return nil, err
	}
	listed := witnessed.listed
	aim := aimedRecall
	if along != nil {
		aim += unlisted
	}
	s.reach = s.leastReach(sample, truth, aim)
	pairs, err := s.pairs(ctx)
	if err != nil || s.probingCost(pairs, listed) > budget {
		return nil, err
	}
	best, err := s.probe(ctx, listed)
	if err != nil {
		return nil, err
	}
	nb, err := s.rank(ctx, best, k)
	if err != nil {
		return nil, err
	}
	recall := measureRecall(nb, sample, truth)
	if recall.assured() < leastRecall {
		return nil, nil // Float32 cannot tell these rows apart.
	}
	nb.Recall = recall.mean()
	return nb, nil
}

// cellCount balances the comparisons with centres against those with rows. A typical cell can fill a list.
func (t *task) cellCount(k int) int {
	const perRoot = 1.4
	return max(1, min(int(perRoot*math.Sqrt(float64(t.Len()))), t.Len()/(2*k)))
}

func newCellSearch(ctx context.Context, whole task, along axes, k int) (s *cellSearch, err error) {
	t := whole
	if t.X, err = along.place(ctx, whole.X); err != nil {
		return nil, err
	}
	if t.queries = t.X; !t.own {
		if t.queries, err = along.place(ctx, whole.queries); err != nil {
			return nil, err
		}
	}
	s = &cellSearch{tiling: tiling{task: t}, whole: whole}
	if s.frame, err = t.newFrame(ctx); err != nil {
		return nil, err
	}
	if s.cells, err = s.newCells(ctx, t.X, t.cellCount(k)); err != nil {
		return nil, err
	}
	if err := s.cells.arrange(ctx); err != nil {
		return nil, err
	}
	if s.spacings, err = s.cells.spacings(ctx); err != nil {
		return nil, err
	}
	if s.rows, s.panels, err = s.shelve(ctx, t.X); err != nil {
		return nil, err
	}
	s.rowIn = s.rows.rowIn
	if s.asked, s.queryPanels = s.rows, s.panels; !t.own {
		s.asked, s.queryPanels, err = s.shelve(ctx, t.queries)
	}
	return s, err
}

// shelve files the rows of x, and packs them by slot.
func (s *cellSearch) shelve(ctx context.Context, x *mat.Dense) (*filing, []panel, error) {
	f, err := s.cells.file(ctx, x)
	if err != nil {
		return nil, nil, err
	}
	panels, err := s.pack(ctx, x, f.rowIn)
	return f, panels, err
}

// rank measures the shortlists exactly. A query that met too few rows to fill its list is searched again.
func (s *cellSearch) rank(ctx context.Context, best *shortlists, k int) (*backend.Neighbors, error) {
	nb, err := backend.NewNeighbors(ctx, s.queryCount(), k)
	if err != nil {
		return nil, err
	}
	full := func(slot int) bool { return best.list(slot)[k-1] != nobody }
	err = parallel.For(ctx, len(s.asked.rowIn), 256, func(lo, hi int) {
		for slot := lo; slot < hi; slot++ {
			if query := s.asked.rowIn[slot]; full(slot) {
				exact := nearest.NewList(nb, query)
				for _, c := range best.list(slot) {
					if c != nobody {
						exact.Offer(c.row(), s.whole.between(query, c.row()))
					}
				}
			}
		}
	})
	short := pick.Values(s.asked.rowIn, pick.Where(len(s.asked.rowIn), func(slot int) bool { return s.asked.rowIn[slot] >= 0 && !full(slot) }))
	if err != nil || len(short) == 0 {
		return nb, err
	}
	again, err := newFew(ctx, s, short, k)
	if err != nil {
		return nil, err
	}
	redone, err := again.truth(ctx)
	if err != nil {
		return nil, err
	}
	for i, query := range short {
		nb.SetRow(query, redone, i)
	}
	return nb, nil
}
