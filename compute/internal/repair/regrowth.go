package repair

import (
	"context"
	"iter"
	"slices"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

// regrowth is a graph with some edges shut, and a search that spreads over the
// open ones from both ends of an edge.
type regrowth struct {
	*blas.SparseMatrix
	shut     []bool // Each entry of the matrix has one.
	pieces   neighbors.Forest
	harmless int // A detour of so many hops makes an edge harmless.

	sides [2]ball
	mark  []int32 // The rows of side 0 hold stamp, and those of side 1 hold stamp+1.
	stamp int32
}

// ball lists the rows around one end, hop by hop.
type ball struct {
	rows   []int
	within []int // The first within[h] rows are at most h hops away.
}

// patch returns the rows that are at most so many hops away.
func (b *ball) patch(hops int) []int { return b.rows[:b.within[hops]] }

// newRegrowth shuts the edges of g that are longer than limit, and returns them. It gives up if ctx is cancelled.
func newRegrowth(ctx context.Context, g *sparse.CSR, harmless int, limit float64) (r *regrowth, shut []link) {
	raw := g.RawMatrix()
	r = &regrowth{SparseMatrix: raw, shut: make([]bool, len(raw.Ind)), harmless: harmless, pieces: neighbors.NewForest(raw.I), mark: make([]int32, raw.I)}
	for i := 0; i < raw.I && ctx.Err() == nil; i++ {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			r.shut[e] = raw.Data[e] > limit
			switch j := raw.Ind[e]; {
			case j > i:
			case r.shut[e]:
				shut = append(shut, link{[2]int{j, i}, raw.Data[e]})
			default:
				r.pieces.Join(i, j)
			}
		}
	}
	return r, shut
}

// admit opens l, and says so, if it closes no long loop.
func (r *regrowth) admit(l link) bool {
	harmless := r.pieces.Join(l.ends[0], l.ends[1]) || r.detour(l, r.harmless) <= r.harmless
	if harmless {
		r.set(l, false)
	}
	return harmless
}

// set shuts or opens an edge of the graph.
func (r *regrowth) set(l link, shut bool) {
	for side, row := range l.ends {
		r.shut[r.Indptr[row]+slices.Index(r.Ind[r.Indptr[row]:], l.ends[1-side])] = shut
	}
}

// closesLoop says whether l is new to the graph, and would close a loop that is
// long even for an edge of its length.
func (r *regrowth) closesLoop(l link) bool {
	i, j := l.ends[0], l.ends[1]
	if r.pieces.Root(int32(i)) != r.pieces.Root(int32(j)) || slices.Contains(r.Ind[r.Indptr[i]:r.Indptr[i+1]], j) {
		return false
	}
	hop := max(slices.Max(r.Data[r.Indptr[i]:r.Indptr[i+1]]), slices.Max(r.Data[r.Indptr[j]:r.Indptr[j+1]]))
	hops := r.harmless + int(min(float64(r.harmless), 2*max(0, l.length/hop-1)))
	return r.detour(l, hops) > hops
}

// detour returns the number of open edges between the ends of l, or limit+1 if
// there are more; it stops short if it meets a crowd. It leaves the rows
// that it passed in r.sides.
func (r *regrowth) detour(l link, limit int) int {
	r.stamp += 2
	for side, row := range l.ends {
		b := &r.sides[side]
		b.rows, b.within = append(b.rows[:0], row), append(b.within[:0], 1)
		r.mark[row] = r.stamp + int32(side)
	}
	for hops := 1; hops <= limit; hops++ {
		if side := hops % 2; !r.spread(side) || len(r.sides[side].rows) > mostRows && hops > r.harmless {
			return hops
		}
	}
	return limit + 1
}

// spread adds one hop to a side's ball, unless that would reach the other.
func (r *regrowth) spread(side int) bool {
	b, own := &r.sides[side], r.stamp+int32(side)
	rim := b.rows
	if hops := len(b.within) - 1; hops > 0 {
		rim = rim[b.within[hops-1]:]
	}
	for _, row := range rim {
		for e := r.Indptr[row]; e < r.Indptr[row+1]; e++ {
			switch next := r.Ind[e]; {
			case r.shut[e] || r.mark[next] == own:
			case r.mark[next] >= r.stamp:
				return false
			default:
				r.mark[next], b.rows = own, append(b.rows, next)
			}
		}
	}
	b.within = append(b.within, len(b.rows))
	return true
}

// bundles yields the links in groups that run side by side, the shortest of each first.
func (r *regrowth) bundles(ctx context.Context, links []link) iter.Seq[[]link] {
	at := make(map[int][]int) // It lists the links that end at each row.
	for number, l := range links {
		at[l.ends[0]], at[l.ends[1]] = append(at[l.ends[0]], number), append(at[l.ends[1]], number)
	}
	taken := make([]bool, len(links))
	gather := func(first int) (bundle []link) {
		taken[first], bundle = true, append(bundle, links[first])
		for next := 0; next < len(bundle) && ctx.Err() == nil; next++ {
			r.detour(bundle[next], r.harmless)
			for _, row := range r.sides[0].rows {
				for _, number := range at[row] {
					if l := links[number]; !taken[number] && r.mark[l.ends[0]+l.ends[1]-row] == r.stamp+1 {
						taken[number], bundle = true, append(bundle, l)
					}
				}
			}
		}
		slices.SortFunc(bundle, byLength)
		return bundle
	}
	return func(yield func([]link) bool) {
		for first := range links {
			if ctx.Err() != nil || !taken[first] && !yield(gather(first)) {
				return
			}
		}
	}
}

// usualLength is the mean length of the open edges of some rows.
func (r *regrowth) usualLength(rows []int) float64 {
	sum, count := 0.0, 0.0
	for _, row := range rows {
		for e := r.Indptr[row]; e < r.Indptr[row+1]; e++ {
			if !r.shut[e] {
				sum += r.Data[e]
				count++
			}
		}
	}
	return sum / count
}
