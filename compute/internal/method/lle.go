package method

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

var lleRecipe = aligning(Recipe{
	Name:     "lle",
	Title:    "LLE",
	Summary:  "Keeps the weights that rebuild each point from its neighbours.",
	Fit:      lle,
	Rebuilds: true,
	Loose:    "LLE's weights hold the rows too loosely; modified LLE and LTSA hold them more firmly",
	steadyK:  func(dims int) int { return max(8, 2*dims) },
})

// lle embeds by the coordinates that each row's reconstruction weights rebuild
// best: the bottom eigenvectors of (I−W)ᵀ(I−W) (Roweis and Saul 2000).
func lle(ctx context.Context, job *Job) (*Fit, error) {
	return align(ctx, job, func(context.Context, *Job) (patcher, error) { return (*neighborhood).rebuilding, nil })
}

// rebuilding is the patch that penalises the error of rebuilding a row from the listed ones.
func (nh *neighborhood) rebuilding(row int32, list []int32) patch {
	residual := make([]float64, len(list)+1)
	nh.measureFrom(row, list, false)
	nh.solveWeights(residual[:len(list)])
	floats.Scale(-1, residual)
	residual[len(list)] = 1
	return patch{rows: slices.Concat(list, []int32{row}), penalised: residual}
}

// Weights returns the weights, summing to 1, that rebuild a row from the listed ones.
func (p *Problem) Weights(row int, list []int32) []float64 {
	weights := make([]float64, len(list))
	(&neighborhood{points: p.Points}).reconstruct(weights, p.X.RawRowView(row), list)
	return weights
}
