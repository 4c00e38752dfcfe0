package method

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// copyGap is how many times farther than each other the rest of the data must be, for rows to be copies.
const copyGap = 30

// NearCopies finds the clumps of rows that differ by rounding or jitter alone, and so would fill
// each other's lists of neighbours. It returns the first row of each row's clump, or nil if there
// are none. It reads the search that a graph of k neighbours needs anyway.
func (p *Problem) NearCopies(ctx context.Context, b backend.Backend, k int, exact bool) (_ []int, err error) {
	// A clump that holds this share of all pairs is a cluster, however tight.
	const clusterShare = 1.0 / 16
	n := p.Len()
	if n <= JudgedK {
		return nil, nil
	}
	if exact {
		if p, err = p.exactly(ctx); err != nil {
			return nil, err
		}
	}
	nb, err := p.Neighbors(ctx, b, min(max(k, JudgedK), n-1))
	if err != nil {
		return nil, err
	}
	c := clumps{p, nb, p.pairDistances(typicalPairs, n, func(i int) int { return i })[clusterShare*typicalPairs] / copyGap}
	if !c.exceedChance() {
		return nil, nil
	}
	g, err := p.Graph(ctx, b, Params{K: JudgedK})
	if err != nil {
		return nil, err
	}
	clump, count, err := neighbors.PiecesWithin(ctx, g.Lengths, c.reach)
	if err != nil {
		return nil, err
	}
	var radii []float64 // Each row of a clump adds the clump's radius.
	candidates := slices.DeleteFunc(rowsByPiece(clump, count), func(rows []int) bool { return len(rows) == 1 || !c.standsApart(rows) })
	for _, rows := range candidates {
		radii = append(radii, slices.Repeat([]float64{c.radius(rows)}, len(rows))...)
	}
	if len(radii) == 0 {
		return nil, ctx.Err()
	}
	slices.Sort(radii)
	first := pick.All(n)
	for _, rows := range candidates {
		// A pair that is far wider than the typical clump is close by chance.
		if len(rows) > 2 || c.radius(rows) <= copyGap*radii[len(radii)/2] {
			for _, row := range rows {
				first[row] = rows[0]
			}
		}
	}
	return first, ctx.Err()
}

// clumps reads near copies off the first JudgedK neighbours of each row.
type clumps struct {
	*Problem
	nb   *backend.Neighbors
	tiny float64 // No copies are farther apart than this.
}

// copies counts the neighbours of a row that may be its copies: those at a tiny distance before the list's widest leap, or its end.
func (c clumps) copies(row int) (count int) {
	_, distance := c.nb.Row(row)
	widest := float64(copyGap)
	for m := 1; m < JudgedK && distance[m-1] <= c.tiny; m++ {
		if leap := distance[m] / distance[m-1]; leap > widest {
			count, widest = m, leap
		}
	}
	if count == 0 && distance[JudgedK-1] <= c.tiny {
		return JudgedK
	}
	return count
}

// reach is the distance within which a row's copies lie.
func (c clumps) reach(row int) float64 {
	count := c.copies(row)
	if count == 0 {
		return -1
	}
	return min(c.tiny, copyGap*c.nb.Distance[row*c.nb.K+count-1])
}

// exceedChance says whether some copies are real. On a curve one row in copyGap has
// a close partner by chance, and in dense data every list is full of tiny distances.
func (c clumps) exceedChance() bool {
	paired, full := 0, []int(nil)
	for row := range c.Len() {
		switch count := c.copies(row); {
		case count == JudgedK:
			full = append(full, row)
		case count >= JudgedK/2:
			return true
		case count > 0:
			paired++
		}
	}
	return paired > fewRows+4*c.Len()/copyGap || slices.ContainsFunc(pick.Values(full, pick.Sample(len(full), typicalPairs)), c.isClosed)
}

// isClosed says whether all the rows that lists lead to from a row are within a tiny distance of it.
func (c clumps) isClosed(row int) bool {
	seen := map[int32]bool{}
	for open := []int32{int32(row)}; len(open) > 0; {
		list, _ := c.nb.Row(int(open[len(open)-1]))
		open = open[:len(open)-1]
		for _, j := range list[:JudgedK] {
			if seen[j] {
				continue
			}
			if c.Distance(c.X.RawRowView(row), int(j)) > c.tiny {
				return false
			}
			seen[j], open = true, append(open, j)
		}
	}
	return true
}

// radius is the distance from the first of some rows to the farthest.
func (c clumps) radius(rows []int) (radius float64) {
	for _, row := range rows {
		radius = max(radius, c.Distance(c.X.RawRowView(rows[0]), row))
	}
	return radius
}

// standsApart says whether rows lie within a tiny distance, and list no other that is nearly as close.
func (c clumps) standsApart(rows []int) bool {
	radius := c.radius(rows)
	return radius <= c.tiny && !slices.ContainsFunc(rows, func(row int) bool {
		list, distance := c.nb.Row(row)
		for e, j := range list[:JudgedK] {
			if _, inside := slices.BinarySearch(rows, int(j)); !inside && distance[e] < copyGap*radius {
				return true
			}
		}
		return false
	})
}
