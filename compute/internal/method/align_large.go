package method

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// An alignment matrix has eigenvalues too close together for any iteration, so it must be factored. That costs about
// the cube of its cut: the rows that part it in two, which on a sheet are a thin line, and on a solid up to half of all.

// affordableCut is the largest that is factored unasked: a fixed size, or what a sheet may have.
func (job *Job) affordableCut() float64 {
	const fixed, perRoot = 4000, 22
	if job.Exact || job.Version1 && job.Len() <= ExactLimit {
		return math.Inf(1)
	}
	return max(fixed, perRoot*math.Sqrt(float64(job.Len())))
}

// likelyCut guesses it, to within a factor of two. A patch spans two levels of a
// breadth-first search, of which in a shallow graph the second is much the smaller.
func likelyCut(order *ordering.Graph) float64 {
	n := float64(order.Len())
	width := min(float64(order.Width), n/2)
	return 2 * width * (1 - width/n)
}

// alignLandmarks stands in for an alignment whose cut is too large. It aligns a sample on a graph of its own, and puts
// all rows where their nearest landmarks rebuild them. The sample's share falls gradually, so that quality takes no step.
func alignLandmarks(ctx context.Context, job *Job, cut float64, prepare patcherMaker) (*Fit, error) {
	const fewest = 4000
	share := math.Pow(job.affordableCut()/cut, 2) // A sample's cut shrinks at least with the root of its size.
	rows := pick.Sample(job.Len(), job.landmarkCount(min(max(fewest, int(share*float64(job.Len()))), ExactLimit)))
	landmarks := job.subset(rows)
	landmarks.spare = job.spare
	if job.Radius > 0 { // The landmarks lie farther apart than the radius was meant for.
		landmarks.K = min(max(job.Graph.Lengths.NNZ()/job.Len(), UsualK), maxPatch)
		landmarks.Radius = 0
	}
	var err error
	if landmarks.Graph, err = landmarks.Problem.Graph(ctx, job.Backend, landmarks.Params); err != nil {
		return nil, err
	}
	landmarks.Exact = true
	fit, err := align(ctx, landmarks, prepare)
	if err != nil {
		return nil, err
	}
	own := fit.Coords
	fit.Place = rebuildingPlacer(landmarks, own)
	if err := job.extend(ctx, fit, rows); err != nil {
		return nil, err
	}
	whiten(fit.Coords, own)
	return fit, ctx.Err()
}

// whiten gives y zero mean and unit covariance by Gram–Schmidt, and moves the rows of follower by the same affine map.
func whiten(y, follower *mat.Dense) {
	n, dims := y.Dims()
	var done [][]float64
	for j := range dims {
		column := append(mat.Col(nil, j, y), mat.Col(nil, j, follower)...)
		floats.AddConst(-stat.Mean(column[:n], nil), column)
		for _, earlier := range done {
			floats.AddScaled(column, -floats.Dot(column[:n], earlier[:n])/float64(n), earlier)
		}
		floats.Scale(math.Sqrt(float64(n))/floats.Norm(column[:n], 2), column)
		y.SetCol(j, column[:n])
		follower.SetCol(j, column[n:])
		done = append(done, column)
	}
}
