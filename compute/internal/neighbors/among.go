package neighbors

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Among measures paths between some distinct rows: +Inf where there is none. exact has a
// line of shortest paths from each of sources, which are ascending places in rows and cost a
// search each. all has a line for every row. Unless all rows are sources, it comes from one more
// search, and its paths step from row to adjacent row: they are a little long, but take every short circuit.
func Among(ctx context.Context, g *sparse.CSR, rows, sources []int) (all, exact *mat.Dense, err error) {
	whole, err := compact.New(ctx, g, cellSize)
	if err != nil {
		return nil, nil, err
	}
	if exact, err = between(ctx, whole, pick.Values(rows, sources), rows); err != nil || len(sources) == len(rows) {
		return exact, exact, err
	}
	steps, err := adjacent(ctx, whole, rows)
	if err != nil {
		return nil, nil, err
	}
	coarse, err := compact.New(ctx, steps, cellSize)
	if err != nil {
		return nil, nil, err
	}
	places := pick.All(len(rows))
	all, err = between(ctx, coarse, places, places)
	return all, exact, err
}

// between returns a line of shortest paths to some rows from each source.
func between(ctx context.Context, g *compact.Graph, sources, rows []int) (*mat.Dense, error) {
	lengths := mat.NewDense(len(sources), len(rows), nil)
	stage := progress.Start(ctx, "shortest paths", len(sources))
	return lengths, parallel.ForWith(ctx, len(sources), 1, func() *search { return newSearch(g) }, func(s *search, a, _ int) {
		s.from(ctx, simd.Edge{To: g.Vertex[sources[a]]})
		for b, row := range rows {
			lengths.Set(a, b, float64(s.distance[g.Vertex[row]])/g.Scale)
		}
		stage.Add(1)
	})
}

// adjacent gives each vertex to the nearest of rows, and returns the graph that joins
// two of those by the shortest path that crosses straight from one's region to the other's.
func adjacent(ctx context.Context, g *compact.Graph, rows []int) (*sparse.CSR, error) {
	m, s := len(rows), newSearch(g)
	seeds := make([]simd.Edge, m)
	owner := slices.Repeat([]int32{-1}, g.Len())
	queue := make([]int32, m, g.Len())
	for place, row := range rows {
		v := g.Vertex[row]
		seeds[place].To, owner[v], queue[place] = v, int32(place), v
	}
	s.from(ctx, seeds...)

	// Regions grow along the edges that shortest paths use. The later end of any other edge finds the earlier one owned.
	across := slices.Repeat([]float32{unreached}, m*m)
	for head := 0; head < len(queue); head++ {
		if head%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		v := queue[head]
		for _, e := range g.From(v) {
			switch reach, other := s.distance[v]+e.Length, owner[e.To]; {
			case other < 0 && reach == s.distance[e.To]:
				owner[e.To], queue = owner[v], append(queue, e.To)
			case other >= 0 && other != owner[v]:
				at := int(min(owner[v], other))*m + int(max(owner[v], other))
				across[at] = min(across[at], reach+s.distance[e.To])
			}
		}
	}

	start, columns, lengths := []int{0}, []int(nil), []float64(nil)
	for a := range m {
		for b := range m {
			if length := float64(across[min(a, b)*m+max(a, b)]); !math.IsInf(length, 1) {
				columns, lengths = append(columns, b), append(lengths, length/g.Scale)
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(m, m, start, columns, lengths), ctx.Err()
}
