package method

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/force"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

func pictureDims(*Problem) int { return force.MostDims }

// startRows is the most rows whose eigenvectors are solved for a start. More would add only
// detail that the first steps supply, and a sheet's sparse factor would double the memory.
const startRows = 100_000

// settle lets a model's forces act along the lists of neighbours. The points start where
// Laplacian eigenmaps put them on the graph of the given parameters, with its pieces side by side.
func (job *Job) settle(ctx context.Context, model force.Model, lists *backend.Neighbors, graph Params) (*mat.Dense, error) {
	rows := pick.Sample(job.Len(), startRows)
	graph.Dims, graph.K = job.Dims, min(graph.K, len(rows)-1)
	spectral, err := solvePieces(ctx, job.Problem.Subset(rows), laplacianRecipe, graph, job.Backend)
	if err != nil {
		return nil, err
	}
	layout, err := spectral.Layout(ctx, 0)
	if err != nil {
		return nil, err
	}
	start, err := spreadAlong(ctx, lists, rows, layout.Coords)
	if err != nil {
		return nil, err
	}
	return model.Settle(ctx, job.Backend, lists, start, job.Seed, job.Show)
}

// spreadAlong extends the coordinates of some rows to all. Round after round, a row takes
// those of its nearest neighbour that has any. One that no round reaches stays at the origin.
func spreadAlong(ctx context.Context, lists *backend.Neighbors, rows []int, coords *mat.Dense) (*mat.Dense, error) {
	all := mat.NewDense(lists.Len(), coords.RawMatrix().Cols, nil)
	placed := make([]bool, lists.Len())
	for i, row := range rows {
		all.SetRow(row, coords.RawRowView(i))
		placed[row] = true
	}
	for spreading := true; spreading; {
		spreading = false
		sources := slices.Clone(placed)
		err := parallel.InOrder(ctx, len(placed), rowGrain, func(lo, hi int) {
			for row := lo; row < hi; row++ {
				index, distance := lists.Row(row)
				for e := 0; !placed[row] && e < len(index) && !math.IsInf(distance[e], 1); e++ {
					if sources[index[e]] {
						all.SetRow(row, all.RawRowView(int(index[e])))
						placed[row], spreading = true, true
					}
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// springPlacer ties each new point to its k nearest rows.
func springPlacer(problem *Problem, model force.Model, k int, coords *mat.Dense) Placer {
	return func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		nb, err := problem.Nearest(ctx, b, queries, min(k, problem.Len()))
		if err != nil {
			return nil, err
		}
		return model.Place(ctx, coords, nb)
	}
}

// springBytes covers k neighbours of each row, their affinities both ways, and the springs.
func springBytes(n, k int) float64 { return float64(n) * float64(min(k, n)) * (12 + 16 + 10) }
