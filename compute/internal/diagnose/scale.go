package diagnose

import (
	"context"
	"fmt"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

func checkScale(_ context.Context, d *diagnosis) error {
	if metric := d.Problem.Metric; metric == backend.Precomputed || metric == backend.Cosine {
		return nil
	}
	if column, share := quality.DominantColumn(d.Problem.X); column >= 0 {
		name := fmt.Sprint("Column ", column+1)
		if d.Features != nil {
			name = fmt.Sprintf("The column %q", d.Features[column])
		}
		remedy := &advice.Remedy{Label: "Standardise the columns", Param: "standardize", Value: 1}
		d.report(Finding{Kind: Scale, Remedy: remedy},
			"%s holds %.4g%% of the variance, so distances all but ignore the narrower columns. That is wrong if their units differ.",
			name, 100*share)
	}
	return nil
}
