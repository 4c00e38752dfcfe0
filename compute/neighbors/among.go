package neighbors

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Among returns the lengths of paths between some distinct rows: +Inf where there is none.
// sources are ascending places in rows, and their lines of the matrix hold the
// shortest paths, at one search each. All other lines share one search. Their paths
// step from row to adjacent row, so they are a little long but take every short circuit.
func Among(ctx context.Context, g *sparse.CSR, rows, sources []int) (*mat.Dense, error) {
	whole, err := compact.New(ctx, g, cellSize)
	if err != nil {
		return nil, err
	}
	m := len(rows)
	lengths := mat.NewDense(m, m, nil)
	if err := fillLines(ctx, lengths, whole, rows, sources); err != nil || len(sources) == m {
		return lengths, err
	}

	steps, err := adjacent(ctx, whole, rows)
	if err != nil {
		return nil, err
	}
	coarse, err := compact.New(ctx, steps, cellSize)
	if err != nil {
		return nil, err
	}
	var places, others []int
	for place := range m {
		places = append(places, place)
		if _, searched := slices.BinarySearch(sources, place); !searched {
			others = append(others, place)
		}
	}
	return lengths, fillLines(ctx, lengths, coarse, places, others)
}

// fillLines sets entry (a, b) of lengths to the shortest path from rows[a] to rows[b], for each a in lines.
func fillLines(ctx context.Context, lengths *mat.Dense, g *compact.Graph, rows, lines []int) error {
	stage := progress.Start(ctx, "shortest paths", len(lines))
	return parallel.ForWith(ctx, len(lines), 1, func() *search { return newSearch(g) }, func(s *search, i, _ int) {
		s.from(ctx, simd.Edge{To: g.Vertex[rows[lines[i]]]})
		line := lengths.RawRowView(lines[i])
		for b, row := range rows {
			line[b] = float64(s.distance[g.Vertex[row]]) / g.Scale
		}
		stage.Add(1)
	})
}

// adjacent gives each vertex to the nearest of rows, and returns the graph that joins
// two of those by the shortest path that crosses straight from one's region to the other's.
func adjacent(ctx context.Context, g *compact.Graph, rows []int) (*sparse.CSR, error) {
	m, s := len(rows), newSearch(g)
	seeds, owner, queue := make([]simd.Edge, m), slices.Repeat([]int32{-1}, g.Len()), make([]int32, m, g.Len())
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
