package method

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/force"
)

func pictureDims(*Problem) int { return force.MostDims }

// settle lets a model's forces act along the lists of neighbours. The points start where
// Laplacian eigenmaps put them on the graph of the given parameters, with its pieces side by side.
func (job *Job) settle(ctx context.Context, model force.Model, lists *backend.Neighbors, graph Params) (*mat.Dense, error) {
	graph.Dims = job.Dims
	spectral, err := solvePieces(ctx, job.Problem, laplacianRecipe, graph, job.Backend)
	if err != nil {
		return nil, err
	}
	start, err := spectral.Layout(ctx, 0)
	if err != nil {
		return nil, err
	}
	return model.Settle(ctx, job.Backend, lists, start.Coords, job.Seed, job.Show)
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
