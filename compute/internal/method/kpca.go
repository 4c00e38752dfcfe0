package method

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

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
