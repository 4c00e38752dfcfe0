package neighbors

import (
	"context"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// cellSize is the number of nearby vertices that a search finds side by side in memory.
const cellSize = 256

// Distances returns the shortest paths from each source to all rows: +Inf where there is none.
func Distances(ctx context.Context, g *sparse.CSR, sources []int) ([][]float32, error) {
	c, err := compact.New(ctx, g, cellSize)
	if err != nil {
		return nil, err
	}
	return distancesFrom(ctx, c, sources)
}

// DistancesVia finds the shortest paths from new points, each of which enters the
// graph by its listed neighbours; an infinite distance is no edge. It calls visit
// concurrently, with a slice that visit may change but not keep.
func DistancesVia(ctx context.Context, g *sparse.CSR, entries *backend.Neighbors, visit func(query int, distances []float32)) error {
	c, err := compact.New(ctx, g, cellSize)
	if err != nil {
		return err
	}
	type scratch struct {
		*search
		byRow []float32
	}
	newScratch := func() scratch { return scratch{newSearch(c), make([]float32, c.Len())} }
	stage := progress.Start(ctx, "shortest paths", entries.Len())
	return parallel.ForWith(ctx, entries.Len(), 1, newScratch, func(s scratch, query, _ int) {
		var first []simd.Edge
		index, distance := entries.Row(query)
		for e, row := range index {
			if length := float32(distance[e] * c.Scale); length < unreached {
				first = append(first, simd.Edge{To: c.Vertex[row], Length: length})
			}
		}
		s.from(ctx, first...)
		s.copyTo(s.byRow)
		visit(query, s.byRow)
		stage.Add(1)
	})
}

// Landmarks picks m rows, or all if there are fewer, and returns their Distances.
// They are spread as the rows are, so that outliers get no more than their share.
func Landmarks(ctx context.Context, g *sparse.CSR, m int) (rows []int, distances [][]float32, err error) {
	c, err := compact.New(ctx, g, cellSize)
	if err != nil {
		return nil, nil, err
	}
	rows = make([]int, min(m, c.Len()))
	for i := range rows {
		rows[i] = int(c.Row[(2*i+1)*c.Len()/(2*len(rows))])
	}
	distances, err = distancesFrom(ctx, c, rows)
	return rows, distances, err
}

func distancesFrom(ctx context.Context, g *compact.Graph, sources []int) ([][]float32, error) {
	n := g.Len()
	if err := memory.Check("finding shortest paths", 4*int64(n)*int64(len(sources)), advice.FewerLandmarks, advice.FewerRows); err != nil {
		return nil, err
	}
	stage := progress.Start(ctx, "shortest paths", len(sources))
	store, err := huge.Claim[float32](ctx, n*len(sources))
	if err != nil {
		return nil, err
	}
	all := make([][]float32, len(sources))
	err = parallel.ForWith(ctx, len(sources), 1, func() *search { return newSearch(g) }, func(s *search, i, _ int) {
		s.from(ctx, simd.Edge{To: g.Vertex[sources[i]]})
		all[i] = store[i*n : (i+1)*n : (i+1)*n]
		s.copyTo(all[i])
		stage.Add(1)
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
