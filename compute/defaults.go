package compute

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// smallTable is the most rows on which several widths are compared.
const smallTable = 500

// attempt is a solution with the options that gave it.
type attempt struct {
	*method.Solution
	options Options
}

// solveWithDefaults chooses the K or Sigma2 that o leaves out, and solves. If
// that lets a few rows take over a coordinate, it tries others. On a small
// table it always does for LLE and diffusion maps, which are erratic there, and
// keeps the most trustworthy.
func (d *Data) solveWithDefaults(ctx context.Context, b backend.Backend, o Options, recipe method.Recipe) (best attempt, err error) {
	const worthwhile = 0.003 // gain in trustworthiness
	if best.options, err = d.withDefaults(ctx, b, o, recipe); err != nil {
		return best, err
	}
	best.Solution, err = method.Solve(ctx, d.problem, recipe, d.params(best.options), b)
	others := d.alternatives(best.options, recipe)
	if err != nil || best.options == o || len(others) == 0 {
		return best, err
	}
	compare := d.problem.Len() <= smallTable && (o.Method == LLE || o.Method == Diffusion)
	for latest, record := best, math.Inf(-1); ; others = others[1:] {
		merit, err := d.merit(ctx, latest, compare)
		if err != nil {
			return best, err
		}
		if merit > record+worthwhile && latest.Pieces <= best.Pieces {
			best, record = latest, merit
		}
		if steady := record > math.Inf(-1); len(others) == 0 || steady && (!compare || others[0].Independent != o.Independent) {
			return best, nil
		}
		if leaps, err := d.leaps(ctx, b, latest.options.K, others[0].K); leaps || err != nil {
			return best, ctx.Err()
		}
		latest.options = others[0]
		if latest.Solution, err = method.Solve(ctx, d.problem, recipe, d.params(latest.options), b); err != nil {
			return best, ctx.Err() // a wider graph may not fit in memory
		}
	}
}

// alternatives lists what to try if o lets a few rows take over a coordinate: wider
// settings, for tangent spaces a smaller K, which leaves odd rows out of them, and
// as a last resort a later eigenvector.
func (d *Data) alternatives(o Options, recipe method.Recipe) (others []Options) {
	widenings := 4
	if o.Method == Diffusion && d.problem.Len() <= smallTable {
		widenings = 6
	}
	for last := o; len(others) < widenings && widerIsSteadier(last) && d.widened(last) != last; {
		last = d.widened(last)
		others = append(others, last)
	}
	for _, k := range []int{8, 6} {
		if (o.Method == LTSA || o.Method == Hessian) && recipe.LeastK(o.Dims) <= k && k < o.K {
			others = append(others, o.With("k", float64(k)))
		}
	}
	if len(others) > 0 && !o.Independent {
		others = append(others, o.With("independent", 1))
	}
	if d.problem.Len() > method.ExactLimit {
		return others[:min(1, len(others))]
	}
	return others
}

// merit is −∞ if a few rows take over a coordinate, and otherwise 0, or the
// trustworthiness if that is asked for.
func (d *Data) merit(ctx context.Context, a attempt, trustworthiness bool) (float64, error) {
	layout, err := a.Layout(ctx, a.options.view())
	if err != nil {
		return 0, err
	}
	if y, _ := mainPiece(a.Solution, layout); len(quality.Spikes(y, quality.SafeShare)) > 0 {
		return math.Inf(-1), nil
	}
	if !trustworthiness {
		return 0, nil
	}
	p, err := quality.Neighborhoods(ctx, d.problem.Points, layout.Coords)
	if err != nil {
		return 0, err
	}
	return p.Trustworthiness, nil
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
