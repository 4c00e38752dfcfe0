package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// lopsided is the asymmetry, relative to the norm, beyond which an operator's products cannot be trusted.
const lopsided = 1e-3

// ritzPairs are the best approximations to eigenpairs within the Lanczos basis, largest first.
type ritzPairs struct {
	values []float64
	// vectors holds, in its columns, their coordinates in V.
	vectors *mat.Dense
	// tails holds, in its columns, the coordinates in Q of their residuals.
	tails     *mat.Dense
	residuals []float64
	// floor is the residual below which the operator's own noise hides any gain.
	floor     float64
	converged bool
	// progress is the share of the digits wanted that the worst pair has.
	progress float64
}

// ritz solves the projected problem and judges its answer.
func (l *lanczos) ritz(ctx context.Context) (*ritzPairs, error) {
	size := l.size
	projected := mat.NewSymDense(size, nil)
	asymmetry := 0.0
	for i := range size {
		for j := i; j < size; j++ {
			projected.SetSym(i, j, (l.h.At(i, j)+l.h.At(j, i))/2)
			asymmetry = max(asymmetry, math.Abs(l.h.At(i, j)-l.h.At(j, i))/2)
		}
	}
	if math.IsNaN(asymmetry) {
		return nil, errNotFinite
	}
	solved, err := factorize(ctx, projected)
	if err != nil {
		return nil, err
	}
	pairs := &ritzPairs{values: solved.Values(nil), vectors: &mat.Dense{}, tails: &mat.Dense{}, residuals: make([]float64, size)}
	solved.VectorsTo(pairs.vectors)
	slices.Reverse(pairs.values)
	for i := range size {
		slices.Reverse(pairs.vectors.RawRowView(i))
	}
	pairs.tails.Mul(l.h.Slice(size, size+l.Block, 0, size), pairs.vectors)
	for j := range size {
		pairs.residuals[j] = floats.Norm(mat.Col(nil, j, pairs.tails), 2)
	}

	l.norm = max(l.norm, pairs.values[0], -pairs.values[size-1])
	pairs.floor = max(l.Noise*l.norm, min(asymmetry, lopsided*l.norm))
	pairs.judge(l.Count, l.Tolerance)
	pairs.converged = pairs.converged && asymmetry <= lopsided*l.norm
	for j, residual := range pairs.residuals {
		pairs.residuals[j] = max(residual, asymmetry)
	}
	return pairs, nil
}

// largeProjection is the size beyond which the projected problem takes longer than many steps.
const largeProjection = 150

// factorize solves a dense problem. gonum cannot be interrupted, so after a cancel a large one is left to finish unseen.
func factorize(ctx context.Context, a *mat.SymDense) (solved *mat.EigenSym, err error) {
	solve := func() *mat.EigenSym {
		if e := new(mat.EigenSym); e.Factorize(a, true) {
			return e
		}
		return nil
	}
	if a.SymmetricDim() > largeProjection {
		solved, err = parallel.Aside(ctx, solve)
	} else {
		solved, err = solve(), ctx.Err()
	}
	if err == nil && solved == nil {
		err = errNotFinite
	}
	return solved, err
}

// judge applies the sin θ theorem of Davis and Kahan: a vector's angle to the
// wanted span is at most its residual over its distance from the rest of the
// spectrum. The rest is taken to begin well above the next pair while that is
// unsettled, since it may still hold a little of a higher eigenvector.
func (p *ritzPairs) judge(count int, tolerance float64) {
	const caution = 20
	rest := math.Inf(-1)
	if count < len(p.values) {
		rest = p.values[count] + caution*p.residuals[count]
	}
	p.converged, p.progress = true, 1
	for j, value := range p.values[:count] {
		allowed := max(tolerance*(value-rest), p.floor)
		if p.residuals[j] > allowed {
			p.converged = false
			p.progress = min(p.progress, max(0, 1-math.Log(allowed/p.residuals[j])/math.Log(tolerance)))
		}
	}
}

// gapRatio is Result.GapRatio for so many wanted pairs.
func (p *ritzPairs) gapRatio(count int) float64 {
	if count == len(p.values) || math.Abs(p.values[count-1]) <= p.floor {
		return 0
	}
	last, next := math.Abs(p.values[count-1]), math.Abs(p.values[count])
	if p.values[count-1]*p.values[count] < 0 {
		return 0
	}
	return min(last, next) / max(last, next)
}

// mayHideCopies reports whether as many wanted values as a block can see lie too
// close together to be told apart, so that a further copy would displace the last one.
func (p *ritzPairs) mayHideCopies(count, block int) bool {
	const margin = 100
	for first, last := 0, block-1; last < count-1; first, last = first+1, last+1 {
		blur := margin * max(slices.Max(p.residuals[first:last+1]), p.floor)
		if p.values[first]-p.values[last] <= blur && p.values[first]-p.values[count-1] > 2*p.floor {
			return true
		}
	}
	return false
}
