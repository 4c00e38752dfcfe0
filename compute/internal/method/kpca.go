package method

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

var kernelPCARecipe = Recipe{
	Name:       "kpca",
	Title:      "Kernel PCA",
	Summary:    "Finds the axes of most variance in the space of a Gaussian kernel.",
	Parameters: []Parameter{dimsParameter, sigma2Parameter, independentParameter, landmarksParameter, exactParameter},
	Fit:        kernelPCA,
	fitAffinities: func(ctx context.Context, job *Job) (*Fit, error) {
		fit, _, err := classicalScaling(ctx, job.Problem.Affinities, 1, job.Problem.Mass, job.Dims)
		return fit, err
	},
	bytes:  pairBytes,
	sigma2: func(_ context.Context, c Chooser) (float64, error) { return c.Problem.Variance(), nil },
}

// kernelPCA is classical scaling of the Gaussian kernel matrix (Schölkopf,
// Smola and Müller 1998).
func kernelPCA(ctx context.Context, job *Job) (*Fit, error) {
	if job.mayBeLowRank() {
		if fit, err := lowRankKernelPCA(ctx, job); fit != nil || err != nil {
			return fit, err
		}
	}
	return scalePairs(ctx, job, backend.Entry{Form: backend.GaussianMinusOne, Sigma2: job.Sigma2}, 1)
}
