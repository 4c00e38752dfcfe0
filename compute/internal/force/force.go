// Package force draws t-SNE's and UMAP's pictures. Both tie each row to its
// neighbours by springs, push all rows apart, and let the picture come to rest.
//
// This package weighs the springs, plans who pushes whom, and schedules the steps.
// A back end takes those steps, as a [backend.Descent].
package force

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// MostDims is the most dimensions that a picture may have.
const MostDims = 3

// stepsPerPlan is how long a plan stays good enough while the points move.
const stepsPerPlan = 10

// Model is t-SNE or UMAP, with its parameters.
type Model struct {
	curve    simd.Curve
	affinity affinity
	// join makes a spring's weight of the affinities of its two ends for each other.
	join func(there, back float32) float32
	// charge turns the sum of a point's weights into its charge.
	charge func(degree float32) float32
	// spread is the standard deviation of each starting coordinate.
	spread   float64
	schedule func(n int, random *rand.Rand) []backend.Step
	planner  func(n int, random *rand.Rand) planner
}

// A planner says who pushes whom during the next few steps.
type planner func(ctx context.Context, points []simd.Body) (*backend.Plan, error)

// Settle moves the rows from their starting coordinates until they rest, and returns
// where. The same seed gives the same bytes on the same back end. Unless it is nil,
// show is given the coordinates so far every few steps.
//
// A list of neighbours may end in entries at an infinite distance, which are ignored.
func (m Model) Settle(ctx context.Context, b backend.Backend, nb *backend.Neighbors, start *mat.Dense, seed uint64, show func(*mat.Dense)) (*mat.Dense, error) {
	n, dims := start.Dims()
	random := rand.New(rand.NewPCG(seed, 0))
	rows, points, err := m.scatter(ctx, start, random)
	if err != nil {
		return nil, err
	}
	coords := func() *mat.Dense {
		y := mat.NewDense(n, dims, nil)
		for point, row := range rows {
			for axis, v := range points[point][:dims] {
				y.Set(int(row), axis, float64(v))
			}
		}
		return y
	}
	forces, err := m.forces(ctx, nb, rows)
	if err != nil {
		return nil, err
	}
	descent, err := b.Descend(ctx, forces, points)
	if err != nil {
		return nil, err
	}
	defer descent.Release()

	steps, replan := m.schedule(n, random), m.planner(n, random)
	stage := progress.Start(ctx, "settling", len(steps))
	for some := range slices.Chunk(steps, stepsPerPlan) {
		if show != nil {
			show(coords())
		}
		plan, err := replan(ctx, points)
		if err != nil {
			return nil, err
		}
		if err := descent.Advance(ctx, points, plan, some); err != nil {
			return nil, err
		}
		stage.Add(len(some))
	}
	return coords(), nil
}

// scatter centres and scales the starting coordinates, and shakes them a little to part
// rows that coincide. It numbers the points so that near ones lie together in memory.
func (m Model) scatter(ctx context.Context, start *mat.Dense, random *rand.Rand) (rows []int32, points []simd.Body, err error) {
	const shake = 1e-3
	n, dims := start.Dims()
	spots := make([]spot, n)
	for axis := range dims {
		column := mat.Col(nil, axis, start)
		tame(column)
		for row, v := range column {
			spots[row].at[axis] = float32(m.spread * (v + shake*random.NormFloat64()))
			spots[row].point = int32(row)
		}
	}
	if err := arrange(ctx, spots, simd.Packet); err != nil {
		return nil, nil, err
	}
	rows, points = make([]int32, n), make([]simd.Body, n)
	for i, s := range spots {
		rows[i], points[i] = s.point, simd.Body{s.at[0], s.at[1], s.at[2], 1}
	}
	return rows, points, nil
}

// tame standardises a coordinate and draws in its tails. An eigenvector that sits on a
// few rows would otherwise start them far away, and all the others in one place.
func tame(column []float64) {
	const rounds, farthest = 4, 2
	for range rounds {
		mean, deviation := stat.PopMeanStdDev(column, nil)
		for i, v := range column {
			column[i] = min(max((v-mean)/max(deviation, math.SmallestNonzeroFloat64), -farthest), farthest)
		}
	}
}

func (m Model) forces(ctx context.Context, nb *backend.Neighbors, rows []int32) (*backend.Forces, error) {
	arcs, err := weigh(ctx, nb, rows, m.affinity)
	if err != nil {
		return nil, err
	}
	f, err := arcs.tie(ctx, m.join)
	if err != nil {
		return nil, err
	}
	f.Curve = m.curve
	for i, degree := range f.Charge {
		f.Charge[i] = m.charge(degree)
	}
	return f, nil
}
