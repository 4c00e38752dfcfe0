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

// alignmentLandmarks returns how many rows are to be aligned: all, unless that is too dear and an approximation is allowed.
//
// An alignment matrix has eigenvalues too close together for any iteration, so it must be factored. That costs about
// the cube of the rows that cut it in two, which on a sheet are a thin line, and on a solid up to half of all.
func (job *Job) alignmentLandmarks(order *ordering.Graph) int {
	const (
		// A cut is affordable up to a fixed size, or up to what a sheet may have: so many times the root of the rows.
		affordableCut, sheetCut = 5000, 22
		fewestLandmarks         = 4000
	)
	// A patch spans two levels of a breadth-first search. In a shallow graph the second is much the smaller.
	n := float64(job.Len())
	width := min(float64(order.Width), n/2)
	excess := 2 * width * (1 - width/n) / max(affordableCut, sheetCut*math.Sqrt(n))
	if excess <= 1 || job.Exact || job.Version1 && job.Len() <= ExactLimit {
		return job.Len()
	}
	// A sample's cut shrinks at least with the root of its size.
	return job.landmarkCount(min(max(fewestLandmarks, int(n/(excess*excess))), ExactLimit))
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
