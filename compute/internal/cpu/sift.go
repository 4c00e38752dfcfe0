package cpu

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// sieve passes on the pairs whose float32 sum is at most their query's limit.
type sieve struct {
	*tiling
	limits []float32
	// take may lower the query's limit. Calls for one query never overlap.
	take func(w *workspace, query, place int, sum float32)
}

// noLimits lets nothing through.
var noLimits = [side]float32(slices.Repeat([]float32{-1}, side))

func (t *tiling) newSieve(limit func(query int) float32) *sieve {
	s := &sieve{tiling: t, limits: slices.Repeat(noLimits[:], len(t.queryPanels))}
	for i := range t.queryCount() {
		s.limits[i] = limit(i)
	}
	return s
}

// widen returns a limit that passes every row which could truly be as near to
// the query as one at that length, after the errors of both.
func (t *tiling) widen(query int, length float64) float32 {
	blur := float64(t.queryPanels[query/side].blur[query%side])
	return float32(t.norm.Term((length + 2*blur) * (1 + 3*t.drift())))
}

// candidate is a row under the bits of its sum, so that candidates order as their sums do.
type candidate uint64

func newCandidate(row int, sum float32) candidate {
	return candidate(math.Float32bits(sum))<<32 | candidate(row)
}

func (c candidate) row() int     { return int(uint32(c)) }
func (c candidate) sum() float32 { return math.Float32frombits(uint32(c >> 32)) }

// nearest gathers candidates for each query in no order, and prunes them whenever they fill their
// room. It measures exactly those that are within the final limit. A candidate that is pruned
// while within the limit is measured at once.
func (t *tiling) nearest(ctx context.Context, nb *backend.Neighbors) error {
	const spare = 4
	n, k := nb.Len(), nb.K
	kept := k + spare
	room := kept + max(8, k/3)
	candidates, sizes := huge.Make[candidate](n*room), make([]int32, n)
	exact := make([]nearest.List, n)
	for i := range exact {
		exact[i] = nearest.NewList(nb, i)
	}
	s := t.newSieve(func(int) float32 { return float32(math.Inf(1)) })
	prune := func(w *workspace, query, keep int) {
		list := candidates[query*room:][:sizes[query]]
		simd.Sort(list, &w.sorting)
		limit := t.widen(query, t.length(float64(list[k-1].sum())))
		size := 0
		for ; size < len(list) && list[size].sum() <= limit; size++ {
			if row := list[size].row(); size >= keep {
				exact[query].Offer(row, t.between(query, row))
			}
		}
		s.limits[query], sizes[query] = limit, int32(min(size, keep))
	}
	s.take = func(w *workspace, query, place int, sum float32) {
		candidates[query*room+int(sizes[query])] = newCandidate(t.rowAt(place), sum)
		if sizes[query]++; int(sizes[query]) == room {
			prune(w, query, kept)
		}
	}
	if err := s.run(ctx); err != nil {
		return err
	}
	return parallel.ForWith(ctx, n, 32, newWorkspace, func(w *workspace, lo, hi int) {
		for query := lo; query < hi; query++ {
			prune(w, query, 0)
		}
	})
}

func (t *tiling) within(ctx context.Context, radius []float64, lists [][]nearest.Hit) error {
	s := t.newSieve(func(i int) float32 { return t.widen(i, t.length(t.Metric.ToSum(radius[i]))*t.frame.Scale) })
	s.take = func(_ *workspace, query, place int, _ float32) {
		row := t.rowAt(place)
		if d := t.between(query, row); d <= radius[query] {
			lists[query] = append(lists[query], nearest.Hit{Row: int32(row), Distance: d})
		}
	}
	return s.run(ctx)
}

// run sifts all pairs, a pair of blocks of panels at a time. Among own rows one
// tile serves both its sides, so half the pairs of blocks are enough.
func (s *sieve) run(ctx context.Context) error {
	const secondCacheFloats = 96 << 10
	block, cached := max(1, min(16, len(s.panels)/16)), max(1, secondCacheFloats/(s.depth()*side))
	downs, acrosses := slices.Collect(slices.Chunk(s.queryPanels, block)), slices.Collect(slices.Chunk(s.panels, block))
	pairs := len(downs) * len(acrosses)
	if s.own {
		pairs = len(downs) * (len(downs) + 1) / 2
	}
	stage := progress.Start(ctx, searchStage, pairs)
	return parallel.ForWith(ctx, pairs, 1, newWorkspace, func(w *workspace, pair, _ int) {
		// Rounds move away from the diagonal, so that sorted rows find tight limits early.
		round, a := pair/len(downs), pair%len(downs)
		b := (a + round) % len(acrosses)
		if s.own {
			a, b = min(a, b), max(a, b)
		}
		for part := range slices.Chunk(acrosses[b], cached) {
			for i := 0; i < len(downs[a]) && ctx.Err() == nil; i++ {
				for j := range part {
					if down, across := &downs[a][i], &part[j]; !s.own || down.first <= across.first {
						s.sift(w, down, across)
					}
				}
			}
		}
		stage.Add(1)
	})
}

func (s *sieve) sift(w *workspace, down, across *panel) {
	s.sum(&w.tile, down, across)
	down.Lock()
	defer down.Unlock()
	limits := (*[side]float32)(s.limits[down.first:])
	for r, c := range w.marked(simd.AtMost(&w.marks, &w.tile, limits, &noLimits), down, across) {
		if i, j := down.first+r, across.first+c; i != j || !s.own {
			s.take(w, i, j, w.tile[r*side+c])
		}
	}
	if !s.own || down == across {
		return
	}
	across.Lock()
	defer across.Unlock()
	limits = (*[side]float32)(s.limits[across.first:])
	for r, c := range w.marked(simd.AtMost(&w.marks, &w.tile, &noLimits, limits), down, across) {
		s.take(w, across.first+c, down.first+r, w.tile[r*side+c])
	}
}
