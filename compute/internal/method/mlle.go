package method

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

var modifiedLLERecipe = aligning(Recipe{
	Name:    "mlle",
	Title:   "Modified LLE",
	Summary: "Keeps several sets of weights for each point, which steadies LLE.",
	Fit:     modifiedLLE,
	LeastK:  func(dims int) int { return dims + 1 },
})

// modifiedLLE is LLE with several independent sets of weights for each row, one
// for each direction in which its neighbours hardly spread (Zhang and Wang 2006).
func modifiedLLE(ctx context.Context, job *Job) (*Fit, error) {
	return align(ctx, job, modifiedPatcher)
}

// modifiedPatcher measures the typical spread that is left over, by which each row chooses its sets of weights.
func modifiedPatcher(ctx context.Context, job *Job) (patcher, error) {
	ratios := make([]float64, job.Len())
	err := job.eachNeighborhood(ctx, func(nh *neighborhood, i int) {
		nh.measureFrom(int32(i), job.Graph.Lists[i], false)
		ratios[i] = leftOver(nh.spreads(lapack.EVNone), job.manifoldDims())
	})
	if err != nil {
		return nil, err
	}
	if _, err := parallel.Aside(ctx, func() []float64 { slices.Sort(ratios); return ratios }); err != nil {
		return nil, err
	}
	median := (ratios[(len(ratios)-1)/2] + ratios[len(ratios)/2]) / 2
	return func(nh *neighborhood, row int32, list []int32) patch {
		return nh.rebuildingSeveral(row, list, median)
	}, nil
}

// leftOver is the spread beyond some leading axes, relative to that along them.
func leftOver(spreads []float64, leading int) float64 {
	if leading >= len(spreads) {
		return 0
	}
	return floats.Sum(spreads[leading:]) / floats.Sum(spreads[:leading])
}

// rebuildingSeveral is the patch of s sets of weights V·H + (1−α)·w·1ᵀ, where V
// holds the s axes that leave over less than limit, H reflects Vᵀ·1 onto α·1,
// and w is LLE's weights. The squared errors of all s come to that of their mean,
// times s, plus all of V's span that is orthogonal to q = V·Vᵀ·1. So neither V nor H is formed.
func (nh *neighborhood) rebuildingSeveral(row int32, list []int32, limit float64) patch {
	p, k := nh.rebuilding(row, list), len(list)
	nh.measureFrom(row, list, false)
	spreads := nh.spreads(lapack.EVCompute)
	leading := min(1, len(spreads))
	for leading < len(spreads) && leftOver(spreads, leading) >= limit {
		leading++
	}
	f := newOrthoSet(k, leading+1)
	nh.addAxes(f, min(leading, k-1))
	sets := float64(k - f.count())
	if !f.addConstant() {
		return p
	}
	q := f.at(f.count() - 1)
	root := math.Sqrt(sets)
	floats.Scale(root-floats.Sum(q), p.penalised[:k])
	floats.Sub(p.penalised[:k], q)
	p.penalised[k] = root
	return p.plus(patch{rows: list, free: f.vectors})
}
