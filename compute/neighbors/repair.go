package neighbors

import (
	"cmp"
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// link is an edge with its length.
type link struct {
	ends   [2]int
	length float64
}

func byLength(a, b link) int { return cmp.Compare(a.length, b.length) }

// ShortCircuits returns the edges of g that jump between parts of the data that
// lie side by side, shortest first. Removing them splits no piece of the graph.
// Only the longer half of the edges is examined, and of those at most about
// budget, the longest.
//
// It regrows the graph from its short edges. An edge is admitted if it joins
// two pieces, or if its ends are a few hops apart already. Each edge left would
// close a long loop, and a trial tells whether the data has that loop too, as a
// ring or a sheet with a hole does.
func ShortCircuits(ctx context.Context, p backend.Points, g *sparse.CSR, budget int) ([][2]int, error) {
	r, waiting := newRegrowth(g, suspectLength(g, budget))
	slices.SortStableFunc(waiting, byLength)
	stage := progress.Start(ctx, "short circuits", len(waiting))
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(l link) bool { return ctx.Err() == nil && r.admit(l) })
		stage.Add(before - len(waiting))
		if len(waiting) == before && acquitSome(ctx, p, r, waiting) {
			before = -1
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var edges [][2]int
	for _, l := range waiting {
		edges = append(edges, l.ends)
	}
	return edges, nil
}

// suspectLength estimates the length that half of the edges, or budget of them, exceed.
func suspectLength(g *sparse.CSR, budget int) float64 {
	const probes = 4096
	lengths := g.RawMatrix().Data
	if len(lengths) == 0 {
		return 0
	}
	sample := make([]float64, min(probes, len(lengths)))
	for i := range sample {
		sample[i] = lengths[i*len(lengths)/len(sample)]
	}
	slices.Sort(sample)
	share := min(0.5, 2*float64(budget)/float64(len(lengths)))
	return sample[int((1-share)*float64(len(sample)-1))]
}

// acquitSome tries each bundle of waiting edges, and opens one edge of those
// that belong to the data, which lets the others follow.
func acquitSome(ctx context.Context, p backend.Points, r *regrowth, waiting []link) (acquitted bool) {
	tried := make(map[[2]int]bool)
	for _, l := range waiting {
		if ctx.Err() != nil {
			return false
		}
		if tried[l.ends] || r.near(l) {
			continue
		}
		if bundle := r.bundle(l, tried); !jumps(p, r, bundle) {
			r.open(bundle[0])
			acquitted = true
		}
	}
	return acquitted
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
