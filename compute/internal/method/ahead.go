package method

import (
	"cmp"
	"context"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

type diagnosisKey struct{}

// ExpectDiagnosis returns a context under which a solve also does the part of a diagnosis that needs no picture.
func ExpectDiagnosis(ctx context.Context) context.Context {
	return context.WithValue(ctx, diagnosisKey{}, true)
}

// solveAhead is solve, beside the work that a diagnosis is sure to need: the estimator and, for geodesics, the search for short
// circuits. All have steps that keep only one core busy. The results wait among the Stages; diagnosis meets any error of them again.
func (c Chooser) solveAhead(ctx context.Context, p Params) (s *Solution, err error) {
	if ctx.Value(diagnosisKey{}) != true {
		return c.solve(ctx, p)
	}
	searched := c.Recipe.Geodesic && p.K > 0 && !p.Repair
	if searched { // The graph comes first, lest the search start with fewer neighbours than the solve needs.
		if err := c.Recipe.checkK(p, c.Problem.Len()); err != nil {
			return nil, err
		}
		if _, err := c.Problem.Graph(ctx, c.Backend, p); err != nil {
			return nil, err
		}
	}
	ctx = context.WithValue(ctx, diagnosisKey{}, false)
	aside := context.WithValue(progress.With(ctx, nil), recallKey{}, nil)
	failure := parallel.For(ctx, 2, 1, func(task, _ int) {
		if task == 0 {
			s, err = c.solve(ctx, p)
			return
		}
		if _, _ = c.Problem.estimator(aside); !searched {
			return
		}
		if edges, _ := c.Problem.Jumps(aside, c.Backend, p); len(edges) > 0 && c.Problem.Len() <= 2*TrialRows {
			_, _ = c.Problem.Graph(aside, c.Backend, p.With("repair", 1)) // The remedy will be tried on it.
		}
	})
	return s, cmp.Or(failure, err)
}
