package diagnose

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// checkScale finds a column that drowns the others, if the picture is the worse for it.
func checkScale(ctx context.Context, d *diagnosis) error {
	if metric := d.Problem.Metric; metric == backend.Precomputed || metric == backend.Cosine {
		return nil
	}
	column, share := quality.DominantColumn(cmp.Or(d.Unturned, d.Problem.X))
	if column < 0 {
		return nil
	}
	remedy, err := d.tryStandardizing(ctx)
	if err != nil || !gains(remedy) {
		return ctx.Err()
	}
	name := fmt.Sprint("Column ", column+1)
	if d.Features != nil {
		name = fmt.Sprintf("The column %q", d.Features[column])
	}
	d.report(Finding{Kind: Scale, Remedy: remedy},
		"%s holds %.4g%% of the variance, so distances all but ignore the narrower columns. That is wrong if their units differ.",
		name, 100*share)
	return nil
}

// tryStandardizing embeds a standardised sample, and judges both pictures by its distances.
func (d *diagnosis) tryStandardizing(ctx context.Context) (*advice.Remedy, error) {
	sample, err := d.Problem.Sample(ctx, method.QuickRows)
	if err != nil {
		return nil, err
	}
	even := &method.Problem{Points: backend.Points{X: quality.Standardized(d.columnsOf(sample)), Metric: sample.Metric}, Mass: sample.Mass, Stages: cache.ForRows(sample.Len())}
	before, err := even.Estimate(ctx, sample.Of(d.Layout.Coords))
	if err != nil {
		return nil, err
	}
	recipe, err := method.Lookup(d.Recipe.Name)
	if err != nil {
		return nil, err
	}
	s, err := method.Solve(ctx, even, recipe, recipe.Used(method.Params{Dims: d.params.Dims}), d.Backend)
	if err != nil {
		return nil, err
	}
	layout, err := s.Layout(ctx, d.T)
	if err != nil {
		return nil, err
	}
	after, err := even.Estimate(ctx, layout.Coords)
	return &advice.Remedy{Label: "Standardise the columns", Param: "standardize", Value: 1, Before: before.Trustworthiness, After: after.Trustworthiness}, err
}

// columnsOf returns a sample's rows in the data's own columns.
func (d *diagnosis) columnsOf(sample method.Sample) *mat.Dense {
	if d.Unturned == nil {
		return sample.X
	}
	return sample.Of(d.Unturned)
}
