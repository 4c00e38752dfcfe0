package compute

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/method"
	"github.com/unroll-app/unroll/compute/quality"
)

// solveWithDefaults chooses the K or Sigma2 that o leaves out, solves, and
// returns the options that it used. If its choice lets a few rows take over a
// coordinate it tries wider ones, and keeps the first that does not.
func (d *Data) solveWithDefaults(ctx context.Context, b backend.Backend, o Options, recipe method.Recipe) (*method.Solution, Options, error) {
	const retries, oneRow = 4, 0.9 * spikeShare
	chosen, err := d.withDefaults(ctx, b, o, recipe)
	if err != nil {
		return nil, o, err
	}
	first, err := method.Solve(ctx, d.problem, recipe, d.params(chosen), b)
	if err != nil || chosen == o || !widerIsSteadier(chosen) {
		return first, chosen, err
	}
	s, tried := first, chosen
	for retry := 0; ; retry++ {
		layout, err := s.Layout(ctx, method.View{Dims: o.Dims})
		if err != nil {
			return nil, o, err
		}
		if y, _ := mainPiece(s, layout); len(quality.Spikes(y, oneRow)) == 0 {
			return s, tried, nil
		}
		wider := d.widened(tried)
		if !widerIsSteadier(tried) || wider == tried || retry == retries || retry > 0 && d.problem.Len() > method.ExactLimit {
			return first, chosen, nil
		}
		tried = wider
		if s, err = method.Solve(ctx, d.problem, recipe, d.params(tried), b); err != nil {
			return first, chosen, ctx.Err() // a wider graph may not fit in memory
		}
	}
}

// withDefaults chooses the K or Sigma2 that the method needs and o leaves out.
func (d *Data) withDefaults(ctx context.Context, b backend.Backend, o Options, recipe method.Recipe) (_ Options, err error) {
	switch {
	case recipe.Links == method.ByGraph && o.K == 0 && o.Radius == 0:
		o.K, err = d.defaultK(ctx, b, o, recipe)
	case o.Method == Diffusion && o.Sigma2 == 0:
		o.Sigma2, err = d.localSigma2(ctx, b)
	case o.Method == KernelPCA && o.Sigma2 == 0:
		o.Sigma2 = d.globalSigma2()
	}
	return o, err
}

// widerIsSteadier says whether a larger K or Sigma2 can free a coordinate from
// a few rows. Methods that keep distances show an outlier at any width, and
// tangent spaces tilt towards one the more, the more rows they span.
func widerIsSteadier(o Options) bool {
	switch o.Method {
	case PCA, KernelPCA, Isomap:
		return false
	case LTSA, Hessian:
		return o.K < usualK
	}
	return true
}

// widened returns options that tie stray rows more firmly to the rest.
func (d *Data) widened(o Options) Options {
	const growth = 1.5
	switch {
	case o.K > 0:
		o.K = min(int(math.Ceil(growth*float64(o.K))), d.problem.Len()-1)
	case o.Radius > 0:
		o.Radius *= growth
	default:
		o.Sigma2 *= growth
	}
	return o
}

// mainPiece returns the coordinates of the largest piece, and its rows of the problem.
func mainPiece(s *method.Solution, layout *method.Layout) (*mat.Dense, []int) {
	rows := pick.Where(len(s.Piece), func(row int) bool { return s.Piece[row] == 0 })
	return pick.Rows(layout.Coords, rows), rows
}
