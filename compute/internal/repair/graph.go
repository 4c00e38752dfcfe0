package repair

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// link is an edge with its length.
type link struct {
	ends   [2]int
	length float64
}

func byLength(a, b link) int {
	if a.length != b.length {
		return cmp.Compare(a.length, b.length)
	}
	return slices.Compare(a.ends[:], b.ends[:])
}

// ShortCircuits returns the edges of g that jump between parts of the data that
// lie side by side. Removing them splits no piece of the graph. g should join
// each row to about ten others.
//
// It regrows g from the shorter half of its edges, or from all but about budget
// of them. An edge is admitted if it joins two pieces, or if its ends are a few
// hops apart already. Each edge left would close a long loop, and jumps tells
// whether the data has that loop too, as a ring or a sheet with a hole does.
func (t Tuning) ShortCircuits(ctx context.Context, p backend.Points, g *sparse.CSR, budget int) ([][2]int, error) {
	edges := g.NNZ() / 2
	r, waiting := newRegrowth(ctx, g, t.Loop, exceededBy(g.RawMatrix().Data, min(budget, edges/2)))
	if _, err := parallel.Aside(ctx, func() []link { slices.SortFunc(waiting, byLength); return waiting }); err != nil {
		return nil, err
	}
	stage := progress.Start(ctx, "short circuits", len(waiting))
	for changed := true; changed && ctx.Err() == nil; {
		before := len(waiting)
		left := waiting[:0]
		for _, l := range waiting {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if !r.admit(l) {
				left = append(left, l)
			}
		}
		waiting = left
		stage.Add(before - len(waiting))
		if changed = len(waiting) < before; changed {
			continue
		}
		for bundle := range r.bundles(ctx, waiting) {
			if !t.jumps(r, p, bundle[0]) {
				r.set(bundle[0], false) // That lets the others follow.
				changed = true
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return endsOf(waiting), nil
}

// FurtherShortCircuits returns the short circuits among the edges of dense that
// g lacks, given those of g. It examines at most about budget edges, the longest.
// Hops in dense itself would be too long to tell a fold from a hole.
func (t Tuning) FurtherShortCircuits(ctx context.Context, p backend.Points, g *sparse.CSR, known [][2]int, dense *sparse.CSR, budget int) ([][2]int, error) {
	r, _ := newRegrowth(ctx, g, t.Loop, math.Inf(1))
	for _, ends := range known {
		r.set(link{ends: ends}, true)
	}
	var far []link
	raw := dense.RawMatrix()
	limit := exceededBy(raw.Data, budget)
	stage := progress.Start(ctx, "short circuits", raw.I)
	for i := 0; i < raw.I && ctx.Err() == nil; i++ {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			if l := (link{[2]int{i, raw.Ind[e]}, raw.Data[e]}); i < l.ends[1] && l.length >= limit && r.closesLoop(l) {
				far = append(far, l)
			}
		}
		stage.Add(1)
	}
	var rejected []link
	for bundle := range r.bundles(ctx, far) {
		if t.jumps(r, p, bundle[0]) {
			rejected = append(rejected, bundle...)
		}
	}
	return endsOf(rejected), ctx.Err()
}

// exceededBy estimates the value that count edges exceed, given a value for each of their two entries.
func exceededBy(values []float64, count int) float64 {
	if count >= len(values)/2 {
		return 0
	}
	sample := pick.Values(values, pick.Sample(len(values), mostRows))
	slices.Sort(sample)
	return sample[(len(sample)-1)*(len(values)-2*count)/len(values)]
}

// dispensable returns edges less the shortest ones that g needs to keep its pieces whole.
func dispensable(ctx context.Context, g *sparse.CSR, edges [][2]int, length func(i, j int) float64) (spare [][2]int, err error) {
	if len(edges) == 0 {
		return nil, nil
	}
	rest, err := neighbors.Without(ctx, g, edges)
	if err != nil {
		return nil, err
	}
	piece, pieces, err := neighbors.Pieces(ctx, rest)
	if err != nil {
		return nil, err
	}
	var bridges []link
	for _, e := range edges {
		if piece[e[0]] == piece[e[1]] {
			spare = append(spare, e)
		} else {
			bridges = append(bridges, link{ends: e, length: length(e[0], e[1])})
		}
	}
	slices.SortFunc(bridges, byLength)
	joined := neighbors.NewForest(pieces)
	for _, l := range bridges {
		if !joined.Join(piece[l.ends[0]], piece[l.ends[1]]) {
			spare = append(spare, l.ends)
		}
	}
	return spare, nil
}

func endsOf(links []link) (edges [][2]int) {
	for _, l := range links {
		edges = append(edges, l.ends)
	}
	return edges
}
