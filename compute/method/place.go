package method

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// weigher fills weights with a query's share of each of its neighbours.
type weigher func(weights, query []float64, index []int32, distance []float64)

// neighborPlacer puts a new point at a weighted sum of its neighbours'
// coordinates, with column j divided by shrink[j] to undo that smoothing.
func neighborPlacer(job *Job, k int, coords *mat.Dense, shrink []float64, newWeigher func() weigher) Placer {
	points, radius := job.Points, job.Radius
	return func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		nb, err := b.Nearest(ctx, points, queries, min(k, points.Len()))
		if err != nil {
			return nil, err
		}
		placed := mat.NewDense(nb.Len(), len(shrink), nil)
		return placed, parallel.ForWith(ctx, nb.Len(), rowGrain/4, newWeigher, func(weigh weigher, lo, hi int) {
			weights := make([]float64, nb.K)
			for q := lo; q < hi; q++ {
				index, distance := nb.Row(q)
				count := inBall(distance, radius)
				weigh(weights[:count], queries.RawRowView(q), index[:count], distance[:count])
				y := placed.RawRowView(q)
				for e, i := range index[:count] {
					floats.AddScaled(y, weights[e], coords.RawRowView(int(i)))
				}
				floats.Div(y, shrink)
			}
		})
	}
}

// placementK is the number of neighbours to find for a new point.
func (job *Job) placementK() int {
	k := job.K
	if job.Radius > 0 {
		for _, list := range job.Graph.Lists {
			k = max(k, len(list)+1)
		}
	}
	return min(k, job.Len())
}

// inBall counts the ascending distances within radius: at least one, and all if radius is 0.
func inBall(distance []float64, radius float64) int {
	count := len(distance)
	for radius > 0 && count > 1 && distance[count-1] > radius {
		count--
	}
	return count
}

// stepWeigher returns the chances of a walk's first step from a query. Kernel
// weights are taken relative to the nearest row's, so they cannot all underflow.
func stepWeigher(sigma2 float64, scale []float64) func() weigher {
	return func() weigher {
		return func(weights, _ []float64, index []int32, distance []float64) {
			for e, i := range index {
				weights[e] = scale[i]
				if sigma2 > 0 {
					weights[e] *= math.Exp((distance[0]*distance[0] - distance[e]*distance[e]) / (2 * sigma2))
				}
			}
			floats.Scale(1/floats.Sum(weights), weights)
		}
	}
}

// eachCross calls visit, concurrently, with the entries between each query and all of p.
func eachCross(ctx context.Context, b backend.Backend, p backend.Points, queries *mat.Dense, e backend.Entry, visit func(q int, entries []float32)) error {
	const batchEntries = 1 << 22
	count, columns := queries.Dims()
	n := p.Len()
	batch := min(count, max(1, batchEntries/n))
	entries := make([]float32, batch*n)
	stage, quiet := progress.Start(ctx, "placing points", count), progress.With(ctx, nil)
	for first := 0; first < count; first += batch {
		size := min(batch, count-first)
		part := queries.Slice(first, first+size, 0, columns).(*mat.Dense)
		if err := b.Cross(quiet, entries[:size*n], p, part, e); err != nil {
			return err
		}
		err := parallel.For(ctx, size, max(1, 16*rowGrain/n), func(lo, hi int) {
			for q := lo; q < hi; q++ {
				visit(first+q, entries[q*n:(q+1)*n])
			}
		})
		if err != nil {
			return err
		}
		stage.Add(size)
	}
	return nil
}

// affine maps a point's entries with all fitted rows to its coordinates.
type affine struct {
	columns [][]float64
	offset  []float64
}

func (a *affine) apply(y []float64, entries []float32) {
	for j, column := range a.columns {
		y[j] = a.offset[j] + simd.Dot(entries, column)
	}
}
