package method

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// lle embeds by the coordinates that each row's reconstruction weights rebuild
// best: the bottom eigenvectors of (I−W)ᵀ(I−W) (Roweis and Saul 2000).
func lle(ctx context.Context, job *Job) (*Fit, error) {
	return align(ctx, job, func() patcher {
		local := &neighborhood{points: job.Points}
		return func(i int) patch {
			list := job.Graph.Lists[i]
			residual := make([]float64, len(list)+1)
			local.reconstruct(residual[1:], job.X.RawRowView(i), list)
			floats.Scale(-1, residual[1:])
			residual[0] = 1
			return patch{rows: append([]int32{int32(i)}, list...), constraints: residual}
		}
	})
}

// Weights returns the weights, summing to 1, that rebuild a row from the listed ones.
func (p *Problem) Weights(row int, list []int32) []float64 {
	weights := make([]float64, len(list))
	(&neighborhood{points: p.Points}).reconstruct(weights, p.X.RawRowView(row), list)
	return weights
}
