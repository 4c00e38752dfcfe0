package method

import (
	"cmp"
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// Chooser picks a method's parameters from the data.
type Chooser struct {
	Problem *Problem
	Recipe  Recipe
	Backend backend.Backend
}

// Solve embeds a problem by a method. It chooses the K, Sigma2 or Kernel that given
// leaves out, and the solution's Params hold those that it ended with.
func Solve(ctx context.Context, problem *Problem, recipe Recipe, given Params, b backend.Backend) (*Solution, error) {
	return problem.measuringRecall(ctx, given.Exact, b, func(ctx context.Context, problem *Problem) (*Solution, error) {
		return Chooser{problem, recipe.on(problem, given), b}.chooseAndSolve(ctx, given)
	})
}

func (c Chooser) chooseAndSolve(ctx context.Context, given Params) (*Solution, error) {
	s, err := c.solveAhead(ctx, given)
	if err != nil {
		return nil, err
	}
	switch {
	case !c.Recipe.LeavesChoice(given):
	case given.Version1:
		s, err = c.improveAsVersion1(ctx, s)
	default:
		s, err = c.improve(ctx, s, given)
	}
	if err != nil {
		return nil, err
	}
	s.Given, s.Params.Detach = given, given.Detach || s.detached
	return s, nil
}

// LeavesChoice says whether p leaves the method's graph or kernel to be chosen.
func (r Recipe) LeavesChoice(p Params) bool {
	if r.Links == ByGraph {
		return p.K == 0 && p.Radius == 0
	}
	return r.sigma2 != nil && p.Sigma2 == 0 && p.Width == 0
}

// solve fills in the first choice for whatever p leaves out, and solves once.
func (c Chooser) solve(ctx context.Context, p Params) (_ *Solution, err error) {
	if c.Recipe.sized != nil {
		p = c.Recipe.sized(p, c.Problem.Len())
	}
	if c.Recipe.Links == ByKernel {
		p = p.withKernel()
	}
	switch c.Recipe = c.Recipe.under(p); {
	case !c.Recipe.LeavesChoice(p):
	case c.Recipe.Links == ByGraph:
		p.Detach = true
		p.K, err = c.defaultK(ctx, p)
	default:
		p, err = c.WithUsualSigma2(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	return solvePieces(ctx, c.Problem, c.Recipe, p, c.Backend)
}

// improve goes through the method's fallbacks for as long as a few rows take over a
// coordinate or, if the method is erratic, the picture has room to improve. It
// returns the best, which is in no more pieces than the first. The rule is the same at any size.
func (c Chooser) improve(ctx context.Context, first *Solution, given Params) (*Solution, error) {
	if c.Recipe.fallbacks == nil {
		return first, nil
	}
	best, err := first.Picture(ctx, 1)
	if err != nil {
		return nil, err
	}
	stuck := false // A larger k has left the same rows on a coordinate, so a still larger one is not worth its cost.
	for _, p := range c.Recipe.fallbacks(c, first.Params, given) {
		if len(best.Spikes) == 0 {
			if !c.Recipe.Erratic {
				break
			}
			if promising, err := c.promises(ctx, best, p); err != nil || !promising {
				continue
			}
		} else if p.Kernel == AdaptiveKernel && p.Width < first.Params.Width { // It would only loosen those rows further.
			continue
		}
		wider := p.K > first.Params.K
		if wider && stuck {
			continue
		}
		if leaps, err := c.leaps(ctx, first.Params.K, p.K); err != nil || leaps {
			continue
		}
		other := c.draw(ctx, c.affordable(ctx, first.Params, p))
		stuck = wider && other != nil && best.sharesSpike(other)
		best = c.better(ctx, best, other)
	}
	if len(best.Spikes) > 0 && !given.Independent {
		best = c.better(ctx, best, c.draw(ctx, best.Solution.Params.With("independent", 1)))
	}
	return best.Solution, ctx.Err()
}

// promises says whether p is worth solving on all rows: large data tries it on a sample first.
func (c Chooser) promises(ctx context.Context, pic *Picture, p Params) (bool, error) {
	if now, err := pic.Estimate(ctx); err != nil || now.Trustworthiness >= threshold.Faithful {
		return false, err
	}
	if now := pic.Solution.Params; p.Kernel == now.Kernel && (p.K > now.K || p.Sigma2 > now.Sigma2) {
		if layered, err := c.isLayered(ctx, pic); layered || err != nil {
			return false, err
		}
	}
	if sample, err := c.Problem.Sample(ctx, QuickRows); err != nil || sample.Whole() {
		return true, err
	}
	trial, err := pic.Try(ctx, p, QuickRows, c.Backend)
	return trial.After > trial.Before+2*threshold.Worthwhile, err // The margin is doubled, since a sample is noisy and the whole is dear.
}

// isLayered says whether the data is a sheet with short circuits, or with the harmonic of a long strip. A wider
// graph or kernel may then score better, but only by reaching across the layers as a projection does.
func (c Chooser) isLayered(ctx context.Context, pic *Picture) (bool, error) {
	k := min(UsualK, c.Problem.Len()-1)
	if dims, err := c.Problem.LocalDimension(ctx, c.Backend, k); err != nil || dims >= float64(pic.Solution.Params.Dims+1) {
		return false, err
	}
	circuits, err := c.Problem.ShortCircuits(ctx, c.Backend, Params{K: k})
	if err != nil || len(circuits) > 0 || !c.Recipe.Walks {
		return len(circuits) > 0, err
	}
	repeats, err := quality.Harmonics(ctx, pic.Main)
	return len(repeats) > 0, err
}

// draw returns the picture that p gives. It is nil if the setting fails, as a wider graph may for want of memory.
func (c Chooser) draw(ctx context.Context, p Params) *Picture {
	s, err := c.chooseAndSolve(ctx, p)
	if err != nil {
		return nil
	}
	pic, _ := s.Picture(ctx, 1)
	return pic
}

// sharesSpike says whether a row that takes over a coordinate does so in the other picture too.
func (pic *Picture) sharesSpike(other *Picture) bool {
	rows := func(pic *Picture) (rows []int) {
		for _, spike := range pic.Spikes {
			rows = append(rows, pick.Values(pic.MainRows, spike.Rows)...)
		}
		return rows
	}
	theirs := rows(other)
	return slices.ContainsFunc(rows(pic), func(row int) bool { return slices.Contains(theirs, row) })
}

// better returns the other picture if there is one, and it is better than best and in no more pieces of the same kernel.
func (c Chooser) better(ctx context.Context, best, other *Picture) *Picture {
	if other == nil || other.Solution.Pieces > best.Solution.Pieces && other.Solution.Params.Kernel == best.Solution.Params.Kernel {
		return best
	}
	was, errBest := c.merit(ctx, best)
	now, errOther := c.merit(ctx, other)
	if cmp.Or(errBest, errOther) != nil || now <= was+threshold.Worthwhile {
		return best
	}
	return other
}

// merit is a picture's trustworthiness, less the cost of each flaw that the score overlooks.
func (c Chooser) merit(ctx context.Context, pic *Picture) (float64, error) {
	estimate, err := pic.Estimate(ctx)
	merit := estimate.Trustworthiness - threshold.FlawCost*float64(pic.Flaws())
	if err != nil || c.Recipe.Loose == "" {
		return merit, err
	}
	groups, err := c.Groups(ctx, pic.Solution.Params.K)
	if groups > pic.Solution.Pieces {
		merit -= threshold.FlawCost
	}
	return merit, err
}

// otherKs is the fallback of a method with a graph. Its best k is often near either end, so the steps are long.
func otherKs(c Chooser, p, _ Params) (others []Params) {
	least := p.Dims + 1
	if c.Recipe.LeastK != nil {
		least = c.Recipe.LeastK(p.Dims)
	}
	ks := slices.Compact([]int{UsualK, max(fewestK, least), c.Recipe.SteadyK(p.Dims), widestK})
	if c.Problem.Columns() <= longRow || c.Problem.Metric == backend.Precomputed {
		ks = append(ks, threshold.LargeK) // So many help where they rebuild a row exactly, and are dear where they cannot.
	}
	for _, k := range ks {
		// Fewer neighbours tie a stray row no better, so only an erratic method tries them.
		if (k > p.K || k < p.K && c.Recipe.Erratic) && least <= k && k < c.Problem.Len()/2 {
			others = append(others, p.With("k", float64(k)))
		}
	}
	return others
}

// Fallbacks lists the settings other than p that the method would try by itself.
func (c Chooser) Fallbacks(p Params) []Params {
	if c.Recipe.fallbacks == nil || p.Radius > 0 {
		return nil
	}
	c.Recipe.Erratic = true // A k that the user gave may be too large for any method.
	return c.Recipe.fallbacks(c, p, p)
}
