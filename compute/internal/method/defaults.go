package method

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// smallTable is the most rows on which an erratic method's fallbacks are all compared.
const smallTable = 500

// Chooser picks a method's parameters from the data.
type Chooser struct {
	Problem *Problem
	Recipe  Recipe
	Backend backend.Backend
}

// Solve embeds a problem by a method. It chooses the K or Sigma2 that p leaves
// out, and the solution's Params hold those that it ended with.
func Solve(ctx context.Context, problem *Problem, recipe Recipe, p Params, b backend.Backend) (*Solution, error) {
	return problem.measuringRecall(ctx, p.Exact, b, func(ctx context.Context, problem *Problem) (*Solution, error) {
		return chooseAndSolve(ctx, problem, recipe, p, b)
	})
}

func chooseAndSolve(ctx context.Context, problem *Problem, recipe Recipe, p Params, b backend.Backend) (*Solution, error) {
	if recipe.sized != nil {
		p = recipe.sized(p, problem.Len())
	}
	askedToDetach := p.Detach
	p.Detach = p.Detach || recipe.choosesK(p)
	s, err := Chooser{problem, recipe, b}.solve(ctx, p)
	if err != nil {
		return nil, err
	}
	s.Params.Detach = askedToDetach || s.detached
	return s, nil
}

func (r Recipe) choosesK(p Params) bool { return r.Links == ByGraph && p.K == 0 && p.Radius == 0 }

// solve tries the method's fallbacks if the parameters that it chose let a few rows take over a coordinate.
func (c Chooser) solve(ctx context.Context, given Params) (best *Solution, err error) {
	const worthwhile = 0.003 // This gain in trustworthiness justifies a fallback.
	p := given
	switch {
	case c.Recipe.choosesK(p):
		p.K, err = c.defaultK(ctx, p)
	case c.Recipe.Links != ByGraph && c.Recipe.sigma2 != nil && p.Sigma2 == 0:
		p, err = c.WithUsualSigma2(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	best, err = solvePieces(ctx, c.Problem, c.Recipe, p, c.Backend)
	others := c.alternatives(p)
	if err != nil || p == given || len(others) == 0 {
		return best, err
	}
	compare := c.Recipe.erratic && c.Problem.Len() <= smallTable
	for latest, record := best, math.Inf(-1); ; others = others[1:] {
		merit, err := latest.merit(ctx, compare)
		if err != nil {
			return nil, err
		}
		if merit > record+worthwhile && latest.Pieces <= best.Pieces {
			best, record = latest, merit
		}
		if steady := record > math.Inf(-1); len(others) == 0 || steady && (!compare || others[0].Independent != p.Independent) {
			return best, nil
		}
		if leaps, err := c.leaps(ctx, latest.Params.K, others[0].K); leaps || err != nil {
			return best, ctx.Err()
		}
		if latest, err = solvePieces(ctx, c.Problem, c.Recipe, others[0], c.Backend); err != nil {
			return best, ctx.Err() // A wider graph may not fit in memory.
		}
	}
}

// alternatives lists the method's fallbacks, and as a last resort a later
// eigenvector. Large data can afford only the first.
func (c Chooser) alternatives(p Params) (others []Params) {
	if c.Recipe.fallbacks != nil {
		others = c.Recipe.fallbacks(c, p)
	}
	if len(others) > 0 && !p.Independent {
		others = append(others, p.With("independent", 1))
	}
	if c.Problem.Len() > ExactLimit {
		return others[:min(1, len(others))]
	}
	return others
}

// widerSettings is the usual fallback: a few ever wider graphs or kernels.
func widerSettings(c Chooser, p Params) []Params { return c.widenings(p, 4) }

func always(Params) bool { return true }

// widenings widens p at most count times, for as long as that steadies the method.
func (c Chooser) widenings(p Params, count int) (wider []Params) {
	for len(wider) < count && c.Recipe.Steadies(p) && c.Widened(p) != p {
		p = c.Widened(p)
		wider = append(wider, p)
	}
	return wider
}

// Widened returns parameters that tie stray rows more firmly to the rest.
func (c Chooser) Widened(p Params) Params {
	const growth = 1.5
	switch {
	case p.K > 0:
		p.K = min(int(math.Ceil(growth*float64(p.K))), c.Problem.Len()-1)
	case p.Radius > 0:
		p.Radius *= growth
	default:
		p.Sigma2 *= growth
	}
	return p
}

// merit is −∞ if a few rows take over a coordinate, and otherwise 0, or the
// trustworthiness if that is asked for.
func (s *Solution) merit(ctx context.Context, trustworthiness bool) (float64, error) {
	layout, err := s.Layout(ctx, 0)
	if err != nil {
		return 0, err
	}
	if y, _ := layout.MainPiece(); len(quality.Spikes(y, quality.SafeShare)) > 0 {
		return math.Inf(-1), nil
	}
	if !trustworthiness {
		return 0, nil
	}
	kept, err := quality.Neighborhoods(ctx, s.Problem.Points, layout.Coords)
	if err != nil {
		return 0, err
	}
	return kept.Trustworthiness, nil
}
