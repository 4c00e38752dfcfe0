package method

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// weigher fills weights with a query's share of each of its neighbours.
type weigher func(weights, query []float64, index []int32, distance []float64)

// neighborPlacer puts a new point at a weighted sum of its neighbours'
// coordinates, with column j divided by shrink[j] to undo that smoothing.
func neighborPlacer(job *Job, k int, coords *mat.Dense, shrink []float64, newWeigher func() weigher) Placer {
	problem, radius := job.Problem, job.Radius
	return func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		nb, err := problem.Nearest(ctx, b, queries, min(k, problem.Len()))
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

// rebuildingPlacer puts a new point where LLE's weights rebuild it from its neighbours.
func rebuildingPlacer(job *Job, coords *mat.Dense) Placer {
	return neighborPlacer(job, job.placementK(), coords, ones(job.Dims), func() weigher {
		local := &neighborhood{points: job.Problem.Points}
		return func(weights, query []float64, index []int32, _ []float64) { local.reconstruct(weights, query, index) }
	})
}

// placementK is the number of neighbours to find for a new point.
func (job *Job) placementK() int {
	k := cmp.Or(job.K, UsualK)
	if job.Radius > 0 {
		k = 0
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

// kernelPlacer is the Nyström extension: one step of the walk, divided by λ.
func kernelPlacer(job *Job, fit *Fit, scale []float64, e backend.Entry, base float64) Placer {
	step := &affine{columns: make([][]float64, job.Dims), offset: make([]float64, job.Dims)}
	shrink, total := divisors(fit.Values), floats.Sum(scale)
	for j := range step.columns {
		step.columns[j] = mat.Col(nil, j, fit.Coords)
		floats.Mul(step.columns[j], scale)
		floats.Scale(1/shrink[j], step.columns[j])
		step.offset[j] = base * floats.Sum(step.columns[j])
	}
	// So far from all rows, float32 no longer holds a point's kernel weights.
	faint := max(1e-25, 1e-3*base) * total
	placeFar := neighborPlacer(job, keptNeighbors, fit.Coords, shrink, stepWeigher(job.Sigma2, scale))

	return func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		placed := mat.NewDense(rowCount(queries), job.Dims, nil)
		isFar := make([]bool, rowCount(queries))
		err := eachCross(ctx, b, job.Problem.Points, queries, e, func(q int, entries []float32) {
			degree := base*total + simd.Dot(entries, scale)
			step.apply(placed.RawRowView(q), entries)
			floats.Scale(1/degree, placed.RawRowView(q))
			isFar[q] = degree < faint
		})
		far := pick.Where(len(isFar), func(q int) bool { return isFar[q] })
		if err != nil || len(far) == 0 {
			return placed, err
		}
		replaced, err := placeFar(ctx, b, pick.Rows(queries, far))
		if err != nil {
			return nil, err
		}
		for i, q := range far {
			placed.SetRow(q, replaced.RawRowView(i))
		}
		return placed, nil
	}
}

// divisors returns the eigenvalues, such that dividing by a vanished one gives zero.
func divisors(values []float64) []float64 {
	divisors := slices.Clone(values)
	for j, value := range values {
		if value <= 0 {
			divisors[j] = math.Inf(1)
		}
	}
	return divisors
}

// eachCross calls visit, concurrently, with the entries between each query and all of p.
func eachCross(ctx context.Context, b backend.Backend, p backend.Points, queries *mat.Dense, e backend.Entry, visit func(q int, entries []float32)) error {
	const batchEntries = 1 << 22
	count, columns := queries.Dims()
	n := p.Len()
	batch := min(count, max(1, batchEntries/n))
	entries := make([]float32, batch*n)
	stage := progress.Start(ctx, "placing points", count)
	quiet := progress.With(ctx, nil)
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
