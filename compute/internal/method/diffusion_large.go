package method

import (
	"context"
	"fmt"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

const (
	// Large data is solved exactly while its sparse kernel has at most this many entries.
	affordableEntries = 12_000_000
	// Beyond that the kernel keeps this many neighbours of each row,
	keptNeighbors = 24
	// and rows are thinned to landmarks until its rows sum to about this.
	landmarkSum = 5
)

// affordable returns a fallback p, with landmarks if it turns from the adaptive kernel of
// the first solve to a fixed one that joins most pairs, as it does on a solid.
func (c Chooser) affordable(ctx context.Context, first, p Params) Params {
	n := c.Problem.Len()
	if first.Kernel == p.Kernel || p.Exact || n <= denseLandmarks || n > ExactLimit {
		return p
	}
	usual, err := c.WithUsualSigma2(ctx, p)
	if err != nil {
		return p // Its solve will meet the error again.
	}
	shape, err := (&Job{Problem: c.Problem, Params: usual, Backend: c.Backend}).kernelShape(ctx)
	if err == nil && shape.support > sparseShare*float64(n) && shape.support*float64(n) > denseLandmarks*denseLandmarks {
		p.Landmarks = denseLandmarks / 2 // Several widths may follow.
	}
	return p
}

// landmarkDiffusion moves each row's mass to its nearest landmark, solves the
// landmarks, and places all rows by one step of the walk. It takes more landmarks
// than were asked for if the kernel would not reach from one to the next.
func landmarkDiffusion(ctx context.Context, job *Job, shape kernelShape) (*Fit, error) {
	n := float64(job.Len())
	m := job.landmarkCount(denseLandmarks)
	needed := int(min(n, n*landmarkSum/shape.sum))
	solve := diffusion
	if needed > m {
		m, solve = needed, nearestDiffusion
		if m > job.Len()/2 {
			return nearestDiffusion(ctx, job)
		}
	}
	rows := pick.Sample(job.Len(), m)
	landmarks := job.subset(rows)
	landmarks.Landmarks, landmarks.Exact = 0, true
	nearest, err := landmarks.Problem.Nearest(ctx, job.Backend, job.Problem.Queries(job.Problem.X, pick.All(job.Len()), rows), 1)
	if err != nil {
		return nil, err
	}
	if m < job.Len() { // Otherwise the masses are the job's own.
		clear(landmarks.Problem.Mass)
		for i, l := range nearest.Index {
			landmarks.Problem.Mass[l] += job.Problem.Mass[i]
		}
	}

	fit, err := solve(ctx, landmarks)
	if err != nil {
		return nil, err
	}
	return fit, job.extend(ctx, fit, rows)
}

// nearestDiffusion solves the kernel between nearest neighbours alone.
func nearestDiffusion(ctx context.Context, job *Job) (*Fit, error) {
	weights, err := job.nearestKernel(ctx)
	if err != nil {
		return nil, err
	}
	fit, err := diffuseOver(ctx, job, weights, keptNeighbors)
	if err != nil {
		return nil, err
	}
	fit.Approximation = fmt.Sprintf("the kernel between each row and its %d nearest", keptNeighbors)
	return fit, nil
}

func (job *Job) nearestKernel(ctx context.Context) (*sparse.CSR, error) {
	nb, err := job.neighbors(ctx, min(keptNeighbors, job.Len()-1))
	if err != nil {
		return nil, err
	}
	lengths, err := neighbors.Graph(ctx, nb)
	if err != nil {
		return nil, err
	}
	return mapEntries(ctx, lengths, gaussian(job.Sigma2).At)
}
