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
	take func(query, row int, sum float32)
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

// nearest keeps a sorted shortlist for each query, a little longer than k, and
// measures exactly those on it that are within the final limit. A row that
// drops off the list while within the limit is measured at once.
func (t *tiling) nearest(ctx context.Context, nb *backend.Neighbors) error {
	const spare = 4
	n, k, capacity := nb.Len(), nb.K, nb.K+spare
	shortlists := huge.Make[candidate](n * capacity)
	sizes := make([]int32, n)
	exact := make([]nearest.List, n)
	for i := range exact {
		exact[i] = nearest.NewList(nb, i)
	}
	s := t.newSieve(func(int) float32 { return float32(math.Inf(1)) })
	measure := func(query int, c candidate) {
		if c.sum() <= s.limits[query] {
			exact[query].Offer(c.row(), t.between(query, c.row()))
		}
	}
	s.take = func(query, row int, sum float32) {
		if t.rowIn != nil {
			row = t.rowIn[row]
		}
		c := newCandidate(row, sum)
		list, at := shortlists[query*capacity:][:capacity], int(sizes[query])
		if at < capacity {
			sizes[query]++
		} else if at--; c < list[at] {
			measure(query, list[at])
		} else {
			measure(query, c)
			return
		}
		for ; at > 0 && c < list[at-1]; at-- {
			list[at] = list[at-1]
		}
		list[at] = c
		if int(sizes[query]) >= k {
			s.limits[query] = t.widen(query, t.length(float64(list[k-1].sum())))
		}
	}
	if err := s.run(ctx); err != nil {
		return err
	}
	return parallel.For(ctx, n, 32, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, c := range shortlists[i*capacity:][:sizes[i]] {
				measure(i, c)
			}
		}
	})
}

func (t *tiling) within(ctx context.Context, radius []float64, lists [][]nearest.Hit) error {
	s := t.newSieve(func(i int) float32 { return t.widen(i, t.length(t.Metric.ToSum(radius[i]))*t.frame.Scale) })
	s.take = func(query, row int, _ float32) {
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
	rowLimits, columnLimits := (*[side]float32)(s.limits[down.first:]), &noLimits
	if s.own && down != across {
		across.Lock()
		defer across.Unlock()
		columnLimits = (*[side]float32)(s.limits[across.first:])
	}
	for r, c := range w.marked(simd.AtMost(&w.marks, &w.tile, rowLimits, columnLimits), down, across) {
		i, j, sum := down.first+r, across.first+c, w.tile[r*side+c]
		if sum <= rowLimits[r] && (i != j || !s.own) {
			s.take(i, j, sum)
		}
		if sum <= columnLimits[c] {
			s.take(j, i, sum)
		}
	}
}
