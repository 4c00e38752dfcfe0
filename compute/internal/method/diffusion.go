package method

import (
	"context"
	"errors"
	"math"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

var diffusionRecipe = Recipe{
	Name:    "diffusion",
	Title:   "Diffusion map",
	Summary: "Puts points close if random walks from them end up alike after t steps.",
	Parameters: []Parameter{
		dimsParameter, sigma2Parameter, kernelParameter, widthParameter,
		{Name: "t", Title: "t", Help: "steps of the diffusion map's random walk",
			Min: 1e-3, Max: 1e9, Default: 1, field: func(p *Params) any { return &p.T }},
		{Name: "alpha", Title: "α", Help: "how much of the sampling density the diffusion map divides out",
			Max: 1, field: func(p *Params) any { return &p.Alpha }},
		independentParameter, landmarksParameter, exactParameter,
	},
	Fit:           diffusion,
	fitAffinities: affinityDiffusion,
	Links:         ByKernel,
	Walks:         true,
	bytes:         walkBytes,
	sigma2:        localSigma2,
	fallbacks:     otherKernels,
	Erratic:       true,
}

// otherKernels offers the fixed kernel if that was left open, and otherwise wider ones.
func otherKernels(_ Chooser, p, given Params) (others []Params) {
	if p.Kernel == AdaptiveKernel {
		if given.Kernel == 0 {
			given.Kernel = FixedKernel
			others = append(others, given)
		}
		return append(others, p.With("width", p.Width/2), p.With("width", 2*p.Width))
	}
	for doublings := range 3 {
		others = append(others, p.With("sigma2", math.Ldexp(p.Sigma2, doublings+1)))
	}
	return others
}

const (
	// A kernel is sparse if a row has at most this share of all entries.
	sparseShare = 0.05
	// A dense kernel of at most this many entries can be factored instead, in seconds.
	factorableEntries = 100_000_000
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
	if errors.Is(err, errCrowded) {
		return cutDiffusion(ctx, job, shape, fullCut)
	}
	return fit, err
}

// affinityDiffusion is the diffusion map of a given kernel. A mode whose sign flips with each step vanishes.
func affinityDiffusion(ctx context.Context, job *Job) (*Fit, error) {
	fit, err := job.affinityModes(ctx, true)
	if err == nil {
		dropNoise(fit.complemented().Values, 0)
	}
	return fit, err
}

// weakMode is the 1 − λ below which errors of a kernel's seventh digit may show.
const weakMode = 1e-4

// sparseDiffusion solves a loosely cut kernel, and a fuller one if its modes are weak.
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
	w, err := newWalk(ctx, sparseOperator{weights}, job.Problem.Mass, uniform(1), job.Alpha)
	if err != nil {
		return nil, err
	}
	fit, err := w.diffusionModes(ctx, weights, job.Dims)
	if err != nil {
		return nil, err
	}
	// A long list of neighbours costs more than the kernel with all rows.
	if k > max(2*keptNeighbors, job.Len()/40) {
		fit.Place = kernelPlacer(job, fit, w.scale, gaussian(job.Sigma2), 0)
		return fit, nil
	}
	fit.Place = neighborPlacer(job, k, fit.Coords, divisors(fit.Values), stepWeigher(job.Sigma2, w.scale))
	return fit, nil
}

// diffusionModes is sparseModes with the walk's own eigenvalues λ.
func (w *walk) diffusionModes(ctx context.Context, weights *sparse.CSR, count int) (*Fit, error) {
	fit, err := w.sparseModes(ctx, weights, count)
	if err != nil {
		return nil, err
	}
	for j, value := range fit.Values {
		fit.Values[j] = min(max(1-value, 0), 1)
	}
	return fit, nil
}

var errCrowded = errors.New("the eigenvalues crowd at 1, where only float64 and shift-invert separate them")

// denseDiffusion solves the whole kernel in float32. If mayDecline is set, it
// returns errCrowded where that is not accurate enough.
func denseDiffusion(ctx context.Context, job *Job, shape kernelShape, mayDecline bool) (*Fit, error) {
	kernel, err := job.denseKernel(ctx, shape)
	if err != nil {
		return nil, err
	}
	defer kernel.Release()
	w, err := newWalk(ctx, kernel, job.Problem.Mass, uniform(1), job.Alpha)
	if err != nil {
		return nil, err
	}
	// Each row that a walker rarely leaves adds such an eigenvalue.
	if mayDecline && len(pick.Where(w.Size(), func(i int) bool { return w.outflow[i] < weakMode*w.degree[i] })) > job.Dims {
		return nil, errCrowded
	}
	fit, err := w.denseModes(ctx, job.Dims, float32Noise)
	if err != nil {
		return nil, err
	}
	if mayDecline && (!fit.Converged || 1-fit.Values[job.Dims-1] < weakMode) {
		return nil, errCrowded
	}
	dropNoise(fit.Values, float32Noise)
	fit.Place = kernelPlacer(job, fit, w.scale, kernel.entry, kernel.base)
	return fit, nil
}
