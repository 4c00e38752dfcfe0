package method

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/eigen"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
	"github.com/unroll-app/unroll/compute/neighbors"
)

const (
	// A kernel is sparse if a row has at most this share of all entries.
	sparseShare = 0.05
	// A dense kernel of at most this many entries can be factored instead, in seconds.
	factorableEntries = 100_000_000
	// Large data is solved exactly while its sparse kernel has at most this many entries.
	affordableEntries = 12_000_000
	// Beyond that the kernel keeps this many neighbours of each row,
	keptNeighbors = 24
	// and rows are thinned to landmarks until its rows sum to about this.
	landmarkSum = 5
)

// diffusion returns the leading non-constant right eigenvectors ψ of the random
// walk on the Gaussian kernel (Coifman and Lafon 2006). Solution.Layout
// multiplies them by λᵗ, so that one solve serves every t.
func diffusion(ctx context.Context, job *Job) (*Fit, error) {
	shape, err := job.kernelShape(ctx)
	if err != nil {
		return nil, err
	}
	n := float64(job.Len())
	switch {
	case job.approximate(job.Len()) && (job.Landmarks > 0 || shape.support*n > affordableEntries):
		return landmarkDiffusion(ctx, job, shape)
	case shape.support <= sparseShare*n:
		return sparseDiffusion(ctx, job, shape)
	}
	fit, err := denseDiffusion(ctx, job, shape, shape.support*n <= factorableEntries)
	if fit == nil && err == nil {
		return cutDiffusion(ctx, job, shape, fullCut)
	}
	return fit, err
}

// weakMode is the 1 − λ below which errors of a kernel's seventh digit may show.
const weakMode = 1e-4

func sparseDiffusion(ctx context.Context, job *Job, shape kernelShape) (*Fit, error) {
	fit, err := cutDiffusion(ctx, job, shape, looseCut)
	if err == nil && 1-fit.Values[job.Dims-1] < weakMode {
		return cutDiffusion(ctx, job, shape, fullCut)
	}
	return fit, err
}

func cutDiffusion(ctx context.Context, job *Job, shape kernelShape, cut float64) (*Fit, error) {
	weights, err := job.sparseKernel(ctx, shape, cut)
	if err != nil {
		return nil, err
	}
	return diffuseOver(ctx, job, weights, max(keptNeighbors, int(1.5*shape.support)))
}

// diffuseOver solves a sparse kernel. New points step to their k nearest rows.
func diffuseOver(ctx context.Context, job *Job, weights *sparse.CSR, k int) (*Fit, error) {
	w, err := newWalk(ctx, sparseOperator{weights}, job.Mass, 1, job.Alpha)
	if err != nil {
		return nil, err
	}
	fit, err := w.sparseModes(ctx, weights, job.Dims)
	if err != nil {
		return nil, err
	}
	for j, value := range fit.Values {
		fit.Values[j] = min(max(1-value, 0), 1)
	}
	fit.Place = neighborPlacer(job, k, fit.Coords, divisors(fit.Values), stepWeigher(job.Sigma2, w.scale))
	return fit, nil
}

// denseDiffusion solves the whole kernel in float32. If mayDecline is set, the
// fit is nil where eigenvalues crowd at 1: only float64 and shift-invert separate those.
func denseDiffusion(ctx context.Context, job *Job, shape kernelShape, mayDecline bool) (*Fit, error) {
	kernel, err := job.denseKernel(ctx, shape)
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	w, err := newWalk(ctx, kernel, job.Mass, 1, job.Alpha)
	if err != nil {
		return nil, err
	}
	// Each row that a walker rarely leaves adds such an eigenvalue.
	if mayDecline && len(pick.Where(w.Size(), func(i int) bool { return w.outflow[i] < weakMode*w.degree[i] })) > job.Dims {
		return nil, nil
	}
	fit, err := w.denseModes(ctx, job.Dims, float32Noise)
	if err != nil || mayDecline && (!fit.Converged || 1-fit.Values[job.Dims-1] < weakMode) {
		return nil, err
	}
	dropNoise(fit.Values, float32Noise)
	fit.Place = kernelPlacer(job, fit, w.scale, kernel.entry, kernel.base)
	return fit, nil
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
		placed, isFar := mat.NewDense(rowCount(queries), job.Dims, nil), make([]bool, rowCount(queries))
		err := eachCross(ctx, b, job.Points, queries, e, func(q int, entries []float32) {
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
		setRows(placed, far, replaced)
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

// landmarkDiffusion moves each row's mass to its nearest landmark, solves the
// landmarks, and places all rows by one step of the walk. It takes more landmarks
// than were asked for if the kernel would not reach from one to the next.
func landmarkDiffusion(ctx context.Context, job *Job, shape kernelShape) (*Fit, error) {
	n := float64(job.Len())
	m, needed := job.landmarkCount(denseLandmarks), int(min(n, n*landmarkSum/shape.sum))
	solve := diffusion
	if needed > m {
		m, solve = needed, nearestDiffusion
		if m > job.Len()/2 {
			return nearestDiffusion(ctx, job)
		}
	}
	rows := pick.Sample(job.Len(), m)
	landmarks := &Job{Problem: job.Subset(rows), Params: job.Params, Backend: job.Backend}
	landmarks.Landmarks, landmarks.Exact = 0, true
	nearest, err := job.Backend.Nearest(ctx, landmarks.Points, job.Queries(job.X, sequence(job.Len()), rows), 1)
	if err != nil {
		return nil, err
	}
	if m < job.Len() { // else it is job's own
		clear(landmarks.Mass)
		for i, l := range nearest.Index {
			landmarks.Mass[l] += job.Mass[i]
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
	nb, err := job.Neighbors(ctx, job.Backend, min(keptNeighbors, job.Len()-1))
	if err != nil {
		return nil, err
	}
	lengths, err := neighbors.Graph(ctx, nb)
	if err != nil {
		return nil, err
	}
	return mapEntries(ctx, lengths, job.gaussian().At)
}

// Diffuse returns where the walk of a diffusion map, started on row, is after some steps.
func (job *Job) Diffuse(ctx context.Context, row, steps int) ([]float64, error) {
	var kernel eigen.Operator
	if job.Len() > ExactLimit {
		weights, err := job.nearestKernel(ctx)
		if err != nil {
			return nil, err
		}
		kernel = sparseOperator{weights}
	} else {
		matrix, err := job.Backend.Pairwise(ctx, job.Points, job.gaussian())
		if err != nil {
			return nil, err
		}
		defer matrix.Release()
		kernel = matrix
	}
	w, err := newWalk(ctx, kernel, job.Mass, 1, job.Alpha)
	if err != nil {
		return nil, err
	}
	return w.spread(ctx, row, steps)
}
