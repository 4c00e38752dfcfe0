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

// link is an edge, with its length and how much it is doubted.
type link struct {
	ends          [2]int
	length, doubt float64
}

func byDoubt(a, b link) int {
	if a.doubt != b.doubt {
		return cmp.Compare(a.doubt, b.doubt)
	}
	return slices.Compare(a.ends[:], b.ends[:])
}

// ShortCircuits returns the edges of g that jump between parts of the data that
// lie side by side. Removing them splits no piece of the graph. g should join
// each row to about ten others.
//
// It examines at most about budget edges, the longest. If it finds some and the
// budget allows, it looks again for the short ones that outliers make.
func (t Tuning) ShortCircuits(ctx context.Context, p backend.Points, g *sparse.CSR, budget int) ([][2]int, error) {
	edges, err := t.regrow(ctx, p, g, g.RawMatrix().Data, budget)
	if err != nil || len(edges) == 0 || budget < g.NNZ() {
		return edges, err
	}
	if g, err = neighbors.Without(ctx, g, edges); err != nil {
		return nil, err
	}
	more, err := t.regrow(ctx, p, g, weakness(ctx, g), budget)
	return append(edges, more...), err
}

// weakness returns, by entry, an edge's length over one more than the number of neighbours that its ends share.
// It gives up if ctx is cancelled.
func weakness(ctx context.Context, g *sparse.CSR) []float64 {
	raw := g.RawMatrix()
	weak := make([]float64, len(raw.Data))
	listedBy := slices.Repeat([]int{-1}, raw.I)
	for i := 0; i < raw.I && ctx.Err() == nil; i++ {
		own := raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]]
		for _, j := range own {
			listedBy[j] = i
		}
		for at, j := range own {
			shared := 0
			for _, other := range raw.Ind[raw.Indptr[j]:raw.Indptr[j+1]] {
				if listedBy[other] == i {
					shared++
				}
			}
			weak[raw.Indptr[i]+at] = raw.Data[raw.Indptr[i]+at] / float64(1+shared)
		}
	}
	return weak
}

// regrow rebuilds g from the half of its edges that are least in doubt, and
// returns those that it leaves out. An edge is admitted if it joins two pieces,
// or if its ends are a few hops apart already. Each edge left would close a
// long loop, and jumps tells whether the data has that loop too, as a ring or
// a sheet with a hole does.
func (t Tuning) regrow(ctx context.Context, p backend.Points, g *sparse.CSR, doubt []float64, budget int) ([][2]int, error) {
	r, waiting := newRegrowth(ctx, g, doubt, exceededBy(doubt, min(budget, g.NNZ()/4)))
	if _, err := parallel.Aside(ctx, func() []link { slices.SortFunc(waiting, byDoubt); return waiting }); err != nil {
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
			if !t.jumps(r, p, bundle) {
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
	r, _ := newRegrowth(ctx, g, g.RawMatrix().Data, math.Inf(1))
	for _, ends := range known {
		r.set(link{ends: ends}, true)
	}
	var far []link
	raw := dense.RawMatrix()
	limit := exceededBy(raw.Data, budget)
	stage := progress.Start(ctx, "short circuits", raw.I)
	for i := 0; i < raw.I && ctx.Err() == nil; i++ {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			if l := (link{[2]int{i, raw.Ind[e]}, raw.Data[e], raw.Data[e]}); i < l.ends[1] && l.length >= limit && r.closesLoop(l) {
				far = append(far, l)
			}
		}
		stage.Add(1)
	}
	var rejected []link
	for bundle := range r.bundles(ctx, far) {
		if t.jumps(r, p, bundle) {
			rejected = append(rejected, bundle...)
		}
	}
	return endsOf(rejected), ctx.Err()
}

// exceededBy estimates the value that count edges exceed, given a value for each of their two entries.
func exceededBy(values []float64, count int) float64 {
	const probes = 4096
	if count >= len(values)/2 {
		return 0
	}
	sample := pick.Values(values, pick.Sample(len(values), probes))
	slices.Sort(sample)
	return sample[(len(sample)-1)*(len(values)-2*count)/len(values)]
}

// dispensable returns edges less the least doubted ones that g needs to keep its pieces whole.
func dispensable(ctx context.Context, g *sparse.CSR, edges [][2]int, doubt func(i, j int) float64) (spare [][2]int, err error) {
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
			bridges = append(bridges, link{ends: e, doubt: doubt(e[0], e[1])})
		}
	}
	slices.SortFunc(bridges, byDoubt)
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
