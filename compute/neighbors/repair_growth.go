package neighbors

import (
	"slices"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"
)

// nearHops is the longest detour that makes an edge harmless.
const nearHops = 4

// regrowth is a graph with some edges shut, and a search that spreads over the
// open ones from both ends of an edge.
type regrowth struct {
	*blas.SparseMatrix
	shut   []bool // by entry
	pieces forest

	sides [2]ball
	mark  []int32 // stamp on the rows of side 0, stamp+1 on those of side 1
	stamp int32
}

// ball lists the rows around one end, hop by hop.
type ball struct {
	rows   []int
	within []int // rows[:within[h]] are at most h hops away
}

// newRegrowth shuts the edges of g that are longer than limit, and returns them.
func newRegrowth(g *sparse.CSR, limit float64) (r *regrowth, shut []link) {
	raw := g.RawMatrix()
	r = &regrowth{SparseMatrix: raw, shut: make([]bool, len(raw.Ind)), pieces: newForest(raw.I), mark: make([]int32, raw.I)}
	for i := range raw.I {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			r.shut[e] = raw.Data[e] > limit
			switch j := raw.Ind[e]; {
			case j > i:
			case r.shut[e]:
				shut = append(shut, link{[2]int{j, i}, raw.Data[e]})
			default:
				r.pieces.join(i, j)
			}
		}
	}
	return r, shut
}

// admit opens l, and says so, if it closes no long loop.
func (r *regrowth) admit(l link) bool {
	harmless := r.pieces.join(l.ends[0], l.ends[1]) || r.near(l)
	if harmless {
		r.open(l)
	}
	return harmless
}

func (r *regrowth) open(l link) {
	for side, row := range l.ends {
		r.shut[r.Indptr[row]+slices.Index(r.Ind[r.Indptr[row]:], l.ends[1-side])] = false
	}
}

func (r *regrowth) near(l link) bool { return r.detour(l, nearHops) <= nearHops }

// detour returns the number of open edges between the ends of l, or more than
// limit if it gives up. It leaves the rows that it passed in r.sides.
func (r *regrowth) detour(l link, limit int) int {
	const crowd = 4096 // rows in a ball
	r.stamp += 2
	for side, row := range l.ends {
		b := &r.sides[side]
		b.rows, b.within = append(b.rows[:0], row), append(b.within[:0], 1)
		r.mark[row] = r.stamp + int32(side)
	}
	for hops := 1; hops <= limit; hops++ {
		if side := hops % 2; !r.spread(side) || len(r.sides[side].rows) > crowd && hops > nearHops {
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

// bundle returns first and the shut edges that run beside it, or beside those,
// shortest first. It skips the edges in taken, and adds the rest to it.
func (r *regrowth) bundle(first link, taken map[[2]int]bool) []link {
	taken[first.ends] = true
	bundle := []link{first}
	for next := 0; next < len(bundle); next++ {
		r.detour(bundle[next], 2)
		for _, i := range r.sides[0].rows {
			for e := r.Indptr[i]; e < r.Indptr[i+1]; e++ {
				j := r.Ind[e]
				if ends := [2]int{min(i, j), max(i, j)}; r.shut[e] && r.mark[j] == r.stamp+1 && !taken[ends] {
					taken[ends] = true
					bundle = append(bundle, link{ends, r.Data[e]})
				}
			}
		}
	}
	slices.SortStableFunc(bundle, byLength)
	return bundle
}

// usualLength is the mean length of the open edges near the ends of l.
func (r *regrowth) usualLength(l link) float64 {
	r.detour(l, nearHops)
	sum, count := 0.0, 0.0
	for _, b := range r.sides {
		for _, row := range b.rows {
			for e := r.Indptr[row]; e < r.Indptr[row+1]; e++ {
				if !r.shut[e] {
					sum, count = sum+r.Data[e], count+1
				}
			}
		}
	}
	return sum / count
}
