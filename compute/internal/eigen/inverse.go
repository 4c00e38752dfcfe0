package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/cholesky"
)

const (
	// inverseSteps bounds a Lanczos run on the inverse, where a dozen steps are usual.
	inverseSteps = 60
	// resolvable is the range of the inverse's eigenvalues that one run computes accurately.
	resolvable = 1e7
)

// byInverse finds the bottom of the spectrum as the top of that of (A + shift·I)⁻¹.
func (p *problem) byInverse(ctx context.Context, analysis *cholesky.Analysis) (*Result, error) {
	factor, err := p.factor(ctx, analysis)
	if err != nil {
		return nil, err
	}
	defer factor.Release()
	return p.byFactor(ctx, factor)
}

func (p *problem) byFactor(ctx context.Context, factor *cholesky.Factor) (*Result, error) {
	x, place := factor.Work()
	s := search{Settings: p.Settings, op: quadOperator{x, place, factor.Solve}, steps: p.stepsFor(inverseSteps), polish: true}
	s.Deflate = slices.Clone(s.Deflate)

	// Null vectors tower over the rest and drown it in their rounding errors.
	// They are set aside, and the rest is found in a run without them.
	found := &Result{Converged: true}
	for s.Count > 0 {
		result, err := s.run(ctx)
		if err != nil {
			return nil, err
		}
		sound := 1
		for sound < s.Count && result.Values[sound]*resolvable >= result.Values[0] {
			sound++
		}
		found.Vectors = append(found.Vectors, result.Vectors[:sound]...)
		found.Converged = found.Converged && result.Converged
		found.GapRatio = result.GapRatio
		found.Products += result.Products
		s.Deflate = append(s.Deflate, result.Vectors[:sound]...)
		s.Count -= sound
	}
	return found, nil
}

// factor shifts by as little as rounding allows, since the eigenvalues of LLE on
// a million points are no larger than that. The shift is a power of two, which
// adds to the diagonal exactly.
func (p *problem) factor(ctx context.Context, analysis *cholesky.Analysis) (*cholesky.Factor, error) {
	scale := p.diagonal.mean
	if p.laplacian {
		// Its null vector lies mostly on the rows with the largest diagonal.
		scale = p.diagonal.max
	}
	if scale == 0 {
		scale = 1
	}
	_, exponent := math.Frexp(scale * max(1, math.Sqrt(p.rowLength())/4))
	for shift := math.Ldexp(1, exponent-50); ; shift *= 128 {
		factor, err := analysis.Factor(ctx, p.matrix, shift)
		if !errors.Is(err, cholesky.ErrIndefinite) || shift > scale/1e6 {
			return factor, err
		}
	}
}
