//go:build cgo

package gpu

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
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

// wellFormed reports whether the lists lie within their words and name only rows that exist.
func (s shortlists) wellFormed(rows int) bool {
	for i := range s.count {
		if start, end := int(s.words[2*i]), int(s.words[2*i+1]); start >= 0 && (start < 2*s.count || start > end || end > len(s.words)) {
			return false
		}
	}
	return !slices.ContainsFunc(s.words[2*s.count:], func(row int32) bool { return row < 0 || int(row) >= rows })
}

// batch is the lists from lo up to hi, which one core ranks.
type batch struct {
	shortlists
	lo, hi int
}

const batchQueries = 32

// ranking turns shortlists into exact neighbours.
type ranking struct {
	*backend.Neighbors
	points           backend.Points
	queries          *mat.Dense
	own              bool
	querySet, rowSet *rowSet
	pending          chan batch
	spotChecks       []spotCheck
	// done stays unset for a crowded query: one with more rows near its k-th than a list holds, as when many tie.
	done []atomic.Bool
}

func newRanking(p backend.Points, queries *mat.Dense, lists *backend.Neighbors, querySet, rowSet *rowSet) *ranking {
	r := &ranking{
		Neighbors: lists, points: p, queries: queries,
		querySet: querySet, rowSet: rowSet, done: make([]atomic.Bool, querySet.count),
		pending: make(chan batch, querySet.count/batchQueries+querySet.tiles),
	}
	if queries == nil {
		r.queries, r.own = p.X, true
	}
	return r
}

// submit queues a band for rankAll. It never waits.
func (r *ranking) submit(lists shortlists) {
	for lo := 0; lo < lists.count; lo += batchQueries {
		r.pending <- batch{lists, lo, min(lo+batchQueries, lists.count)}
	}
}

// rankAll ranks until pending is closed. It leaves cores for the goroutine that
// feeds the device and for the driver, since the device idles whenever they wait.
func (r *ranking) rankAll(ctx context.Context) error {
	const spare = 2
	stage := progress.Start(ctx, "neighbours", r.Len())
	return parallel.For(ctx, max(1, runtime.GOMAXPROCS(0)-spare), 1, func(_, _ int) {
		for b := range r.pending {
			for at := b.lo; at < b.hi && ctx.Err() == nil; at++ {
				r.rank(b.first+at, b.of(at))
			}
			stage.Add(b.hi - b.lo)
		}
	})
}

func (r *ranking) rank(storedQuery int, candidates []int32) {
	i := r.querySet.row(storedQuery)
	query := r.queries.RawRowView(i)
	best := nearest.NewList(r.Neighbors, i)
	offered := 0
	for _, stored := range candidates {
		j := r.rowSet.row(int(stored))
		if r.own && j == i {
			continue
		}
		d, known := r.reverse(i, j)
		if !known {
			d = r.points.Distance(query, j)
		}
		best.Offer(j, d)
		offered++
	}
	r.done[i].Store(offered >= r.K)
}

// reverse finds the distance from i to j on the finished list of j. Half of all
// neighbours are mutual, and reading a list is far cheaper than reading a row.
func (r *ranking) reverse(i, j int) (distance float64, known bool) {
	if r.own && r.done[j].Load() {
		rows, distances := r.Row(j)
		if slot := slices.Index(rows, int32(i)); slot >= 0 {
			return distances[slot], true
		}
	}
	return 0, false
}

// crowded lists the queries that are left unanswered.
func (r *ranking) crowded() []int {
	return pick.Where(len(r.done), func(i int) bool { return !r.done[i].Load() })
}

// finishOn has another back end answer the crowded queries.
func (r *ranking) finishOn(ctx context.Context, other backend.Backend) error {
	crowded := r.crowded()
	if len(crowded) == 0 {
		return nil
	}
	k := r.K
	if r.own {
		k++
	}
	found, err := other.Nearest(ctx, r.points, pick.Rows(r.queries, crowded), k)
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
