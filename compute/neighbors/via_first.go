package neighbors

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/backend"
)

// DistancesVia visits the shortest paths from new points that enter the graph by their listed neighbours.
func DistancesVia(ctx context.Context, g *sparse.CSR, entries *backend.Neighbors, visit func(query int, distances []float32)) error {
	for q := range entries.Len() {
		index, length := entries.Row(q)
		best := slices.Repeat([]float32{float32(math.Inf(1))}, g.RawMatrix().I)
		for e, i := range index {
			paths, err := Distances(ctx, g, []int{int(i)})
			if err != nil {
				return err
			}
			for j, d := range paths[0] {
				best[j] = min(best[j], d+float32(length[e]))
			}
		}
		visit(q, best)
	}
	return nil
}
