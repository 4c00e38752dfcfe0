package cholesky

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

const (
	// A subtree is one task if it holds at most this share of the arithmetic,
	taskShare = 1.0 / 128
	// or so little that handing it to another core would not pay.
	leastTaskFlops = 4e6
)

// task is the panels from lo up to hi: a whole subtree, or one panel above the subtrees.
type task struct {
	lo, hi int
	// slot is where a forward solve gathers the task's sums for the rows below its last panel.
	slot int
}

// schedule sorts the panels into waves. The tasks of a wave depend only on
// earlier waves, and those of the first are the subtrees.
func (a *Analysis) schedule() (waves [][]task) {
	limit := max(a.Flops*taskShare, leastTaskFlops)
	flops := make([]float64, len(a.panels))
	count, wave := make([]int, len(a.panels)), make([]int, len(a.panels))
	for i := range a.panels {
		flops[i] += a.panels[i].flops()
		count[i]++
		if flops[i] > limit {
			wave[i] = max(wave[i], 1)
		}
		if parent := a.parent(&a.panels[i]); parent != none {
			flops[parent] += flops[i]
			count[parent] += count[i]
			if wave[i] > 0 {
				wave[parent] = max(wave[parent], wave[i]+1)
			}
		}
	}
	waves = make([][]task, slices.Max(wave)+1)
	for i := range a.panels {
		if wave[i] > 0 {
			waves[wave[i]] = append(waves[wave[i]], task{lo: i, hi: i + 1})
		} else if parent := a.parent(&a.panels[i]); parent == none || wave[parent] > 0 {
			waves[0] = append(waves[0], task{lo: i + 1 - count[i], hi: i + 1})
		}
	}
	// The largest go first, so that no core is left alone with one at the end.
	slices.SortStableFunc(waves[0], func(s, t task) int { return count[t.hi-1] - count[s.hi-1] })
	return waves
}

// update says that rows lo up to hi of a source panel are among the columns of a later one.
type update struct{ source, lo, hi int32 }

// listUpdates lists, for each panel, the earlier panels that change it, in ascending order.
func (a *Analysis) listUpdates(ctx context.Context) ([][]update, error) {
	each := func(visit func(target int32, u update)) error {
		return parallel.InOrder(ctx, len(a.panels), 1024, func(first, end int) {
			for source := first; source < end; source++ {
				p := &a.panels[source]
				for lo := p.width; lo < len(p.rows); {
					target, hi := a.panelOf[p.rows[lo]], lo+1
					for hi < len(p.rows) && a.panelOf[p.rows[hi]] == target {
						hi++
					}
					visit(target, update{int32(source), int32(lo), int32(hi)})
					lo = hi
				}
			}
		})
	}
	count, total := make([]int, len(a.panels)), 0
	if err := each(func(target int32, _ update) { count[target]++; total++ }); err != nil {
		return nil, err
	}
	lists, arena := make([][]update, len(a.panels)), make([]update, total)
	for target, n := range count {
		lists[target], arena = arena[:0:n], arena[n:]
	}
	return lists, each(func(target int32, u update) { lists[target] = append(lists[target], u) })
}
