package quality

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Bands cuts rows, in some order along the manifold, into stretches of equal
// size. With one row to a band, Closest is the reordered matrix itself.
type Bands struct {
	pairs *Pairs
	// members holds places in pairs.Rows.
	members [][]int
}

// Bands orders the rows by key, with NaN first, and cuts them into at most count bands.
func (p *Pairs) Bands(key func(row int) float64, count int) Bands {
	m := len(p.Rows)
	order := pick.All(m)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(p.Rows[a]), key(p.Rows[b])) })
	members := make([][]int, min(count, m))
	for i := range members {
		members[i] = order[i*m/len(members) : (i+1)*m/len(members)]
	}
	return Bands{p, members}
}

// Closest returns, for each two bands, the pair of their rows that distances
// (Direct or Geodesic) puts closest. A mean would hide the one pair that a short circuit joins.
func (b Bands) Closest(distances *mat.Dense) [][]Pair {
	cells := make([][]Pair, len(b.members))
	for i, down := range b.members {
		cells[i] = make([]Pair, len(b.members))
		for j, across := range b.members {
			best := Pair{b.pairs.Rows[down[0]], b.pairs.Rows[across[0]], math.Inf(1)}
			for _, from := range down {
				for _, to := range across {
					if d := distances.At(from, to); d < best.Distance {
						best = Pair{b.pairs.Rows[from], b.pairs.Rows[to], d}
					}
				}
			}
			cells[i][j] = best
		}
	}
	return cells
}
