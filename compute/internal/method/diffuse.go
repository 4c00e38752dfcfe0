package method

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/eigen"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Diffuse returns where the walk of a diffusion map, started on row, is after some steps.
// Above ExactLimit rows the fixed kernel too steps only between near neighbours.
func (job *Job) Diffuse(ctx context.Context, row, steps int) ([]float64, error) {
	const firstBall = 1 << 14
	if job.Problem.Affinities != nil && job.Kernel == 0 {
		w, _, err := job.affinityWalk(ctx, true)
		if err != nil {
			return nil, err
		}
		return w.spread(ctx, row, steps)
	}
	if job.Kernel == AdaptiveKernel {
		w, _, err := job.adaptiveKernel().walk(ctx, job)
		if err != nil {
			return nil, err
		}
		return w.spread(ctx, row, steps)
	}
	if job.Len() > ExactLimit {
		return job.diffuseNearby(ctx, row, steps, firstBall)
	}
	kernel, err := job.Backend.Pairwise(ctx, job.Problem.Points, gaussian(job.Sigma2))
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	return job.diffuseOn(ctx, kernel, row, steps)
}

// diffuseNearby walks on about size rows around the start, and then on ever more,
// until the walk stays clear of their rim. A short walk so costs little on any data.
func (job *Job) diffuseNearby(ctx context.Context, row, steps, size int) ([]float64, error) {
	const (
		probes, growth = 1 << 14, 4
		negligible     = 1e-4 // The walk may end in the outer quarter of the rows with this chance.
	)
	n := job.Len()
	distance := make([]float64, n)
	err := parallel.For(ctx, n, dense.Grain(job.Problem.Columns()), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			distance[i] = job.Problem.Distance(job.Problem.X.RawRowView(row), i)
		}
	})
	if err != nil {
		return nil, err
	}
	sample := pick.Values(distance, pick.Sample(n, probes))
	slices.Sort(sample)
	for ; size <= n/2; size *= growth {
		last := len(sample) * size / n
		rows := pick.Where(n, func(i int) bool { return distance[i] <= sample[last] })
		ball := job.subset(rows)
		chance, err := ball.diffuseByNeighbors(ctx, slices.Index(rows, row), steps)
		if err != nil {
			return nil, err
		}
		all, onRim := make([]float64, n), 0.0
		for at, i := range rows {
			if all[i] = chance[at]; distance[i] >= sample[last*3/4] {
				onRim += chance[at]
			}
		}
		if onRim < negligible {
			return all, nil
		}
	}
	return job.diffuseByNeighbors(ctx, row, steps)
}

func (job *Job) diffuseByNeighbors(ctx context.Context, row, steps int) ([]float64, error) {
	weights, err := job.nearestKernel(ctx)
	if err != nil {
		return nil, err
	}
	return job.diffuseOn(ctx, sparseOperator{weights}, row, steps)
}

func (job *Job) diffuseOn(ctx context.Context, kernel eigen.Operator, row, steps int) ([]float64, error) {
	w, err := newWalk(ctx, kernel, job.Problem.Mass, uniform(1), job.Alpha)
	if err != nil {
		return nil, err
	}
	return w.spread(ctx, row, steps)
}
