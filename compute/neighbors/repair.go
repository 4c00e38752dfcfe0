package neighbors

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/backend"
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
// lie side by side, shortest first. Removing them splits no piece of the graph.
// It examines the longer half of the edges, and of those at most about budget,
// the longest. g should join each row to about ten others.
//
// It regrows the graph from its short edges. An edge is admitted if it joins
// two pieces, or if its ends are a few hops apart already. Each edge left would
// close a long loop, and a trial tells whether the data has that loop too, as a
// ring or a sheet with a hole does.
func ShortCircuits(ctx context.Context, p backend.Points, g *sparse.CSR, budget int) ([][2]int, error) {
	r, waiting := newRegrowth(g, lengthOfLongest(g, min(budget, g.NNZ()/4)))
	slices.SortFunc(waiting, byLength)
	stage := progress.Start(ctx, "short circuits", len(waiting))
	for changed := true; changed && ctx.Err() == nil; {
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(l link) bool { return ctx.Err() == nil && r.admit(l) })
		stage.Add(before - len(waiting))
		if changed = len(waiting) < before; changed {
			continue
		}
		for bundle := range r.bundles(ctx, waiting) {
			if !r.jumps(p, bundle) {
				r.set(bundle[0], false) // which lets the others follow
				changed = true
			}
		}
	}
	return endsOf(waiting), ctx.Err()
}

// FurtherShortCircuits returns the short circuits among the edges of dense that
// g lacks, given those of g. It examines at most about budget edges, the longest.
// Hops in dense itself would be too long to tell a fold from a hole.
func FurtherShortCircuits(ctx context.Context, p backend.Points, g *sparse.CSR, known [][2]int, dense *sparse.CSR, budget int) ([][2]int, error) {
	r, _ := newRegrowth(g, math.Inf(1))
	for _, ends := range known {
		r.set(link{ends: ends}, true)
	}
	var far []link
	raw, limit := dense.RawMatrix(), lengthOfLongest(dense, budget)
	stage := progress.Start(ctx, "short circuits", raw.I)
	for i := 0; i < raw.I && ctx.Err() == nil; i++ {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			if l := (link{[2]int{i, raw.Ind[e]}, raw.Data[e]}); i < l.ends[1] && l.length >= limit && r.closesLoop(l) {
				far = append(far, l)
			}
		}
		stage.Add(1)
	}
	var guilty []link
	for bundle := range r.bundles(ctx, far) {
		if r.jumps(p, bundle) {
			guilty = append(guilty, bundle...)
		}
	}
	return endsOf(guilty), ctx.Err()
}

// lengthOfLongest estimates the length that count of g's edges exceed.
func lengthOfLongest(g *sparse.CSR, count int) float64 {
	const probes = 4096
	lengths := g.RawMatrix().Data
	if 2*count >= len(lengths) {
		return 0
	}
	sample := pick.Values(lengths, pick.Sample(len(lengths), probes))
	slices.Sort(sample)
	return sample[(len(sample)-1)*(len(lengths)-2*count)/len(lengths)]
}

func endsOf(links []link) (edges [][2]int) {
	for _, l := range links {
		edges = append(edges, l.ends)
	}
	return edges
}

// Without returns g less some of its edges.
func Without(g *sparse.CSR, edges [][2]int) *sparse.CSR {
	if len(edges) == 0 {
		return g
	}
	raw := g.RawMatrix()
	gone := make([]bool, len(raw.Ind))
	for _, edge := range edges {
		for side, i := range edge {
			if at, found := slices.BinarySearch(raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]], edge[1-side]); found {
				gone[raw.Indptr[i]+at] = true
			}
		}
	}
	start := make([]int, 1, raw.I+1)
	columns, lengths := make([]int, 0, len(raw.Ind)), make([]float64, 0, len(raw.Ind))
	for i := range raw.I {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			if !gone[e] {
				columns, lengths = append(columns, raw.Ind[e]), append(lengths, raw.Data[e])
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(raw.I, raw.I, start, columns, lengths)
}
