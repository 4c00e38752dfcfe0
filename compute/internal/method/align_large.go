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

// An alignment matrix has eigenvalues too close together for any iteration, so it must be
// factored. That costs about the cube of the widest level in a breadth-first search of the graph,
// which on a sheet is a thin line of rows, and on a solid is a large share of them.
const (
	// A width is affordable up to a fixed number, or up to what a sheet may have: so many times the root of the rows.
	affordableWidth, sheetWidth = 2500, 11
	// landmarkWidth is the most that the landmarks' graph should have.
	landmarkWidth = 2000
)

// alignmentLandmarks returns how many rows are to be aligned: all, unless the graph is too wide and an approximation is allowed.
func (job *Job) alignmentLandmarks(order *ordering.Graph) int {
	n, width := float64(job.Len()), float64(order.Width)
	if !job.approximate(job.Len()) || width <= max(affordableWidth, sheetWidth*math.Sqrt(n)) {
		return job.Len()
	}
	// A level holds about half of a sample at most, and shrinks at least with the root of its size.
	count := max(2*landmarkWidth, n*landmarkWidth*landmarkWidth/(width*width))
	return job.landmarkCount(min(int(count), ExactLimit))
}

// alignLandmarks aligns a sample on a graph of its own, and puts all rows where their nearest landmarks rebuild them.
func alignLandmarks(ctx context.Context, job *Job, count int, prepare patcherMaker) (*Fit, error) {
	rows := pick.Sample(job.Len(), count)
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
