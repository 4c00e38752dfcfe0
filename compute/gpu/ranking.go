//go:build cgo

package gpu

import (
	"context"
	"runtime"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// shortlists holds the candidates of a run of stored queries, as prune.comp writes them.
type shortlists struct {
	first, count int
	words        []int32
}

// of returns the stored rows on the i-th list: none if it overflowed.
func (s shortlists) of(i int) []int32 {
	if s.words[2*i] < 0 {
		return nil
	}
	return s.words[s.words[2*i]:s.words[2*i+1]]
}

// ranking turns shortlists into exact neighbours.
type ranking struct {
	*backend.Neighbors
	points           backend.Points
	queries          *mat.Dense
	own              bool
	querySet, rowSet *rowSet
	// crowded marks the queries with more rows near their k-th than a list holds, as when many tie.
	crowded []bool
}

func newRanking(p backend.Points, queries *mat.Dense, k int, querySet, rowSet *rowSet) *ranking {
	r := &ranking{
		Neighbors: backend.NewNeighbors(querySet.count, k), points: p, queries: queries,
		querySet: querySet, rowSet: rowSet, crowded: make([]bool, querySet.count),
	}
	if queries == nil {
		r.queries, r.own = p.X, true
	}
	return r
}

func (r *ranking) rank(ctx context.Context, lists shortlists) error {
	const workPerChunk = 1 << 17
	return parallel.For(ctx, lists.count, groups(workPerChunk, r.K*(r.points.Columns()+16)), func(lo, hi int) {
		for at := lo; at < hi; at++ {
			i := r.querySet.row(lists.first + at)
			query, best, offered := r.queries.RawRowView(i), nearest.NewList(r.Neighbors, i), 0
			for _, stored := range lists.of(at) {
				if j := r.rowSet.row(int(stored)); !r.own || j != i {
					best.Offer(j, r.points.Distance(query, j))
					offered++
				}
			}
			r.crowded[i] = offered < r.K
		}
		runtime.Gosched() // or the goroutine that feeds the device would wait for a core
	})
}

// finishOn has another back end answer the crowded queries.
func (r *ranking) finishOn(ctx context.Context, other backend.Backend) error {
	var crowded []int
	var values []float64
	for i, is := range r.crowded {
		if is {
			crowded, values = append(crowded, i), append(values, r.queries.RawRowView(i)...)
		}
	}
	if crowded == nil {
		return nil
	}
	k := r.K
	if r.own {
		k++
	}
	found, err := other.Nearest(ctx, r.points, mat.NewDense(len(crowded), r.points.Columns(), values), k)
	if err != nil {
		return err
	}
	for at, i := range crowded {
		best := nearest.NewList(r.Neighbors, i)
		rows, distances := found.Row(at)
		for slot, j := range rows {
			if !r.own || int(j) != i {
				best.Offer(int(j), distances[slot])
			}
		}
	}
	return nil
}
