package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// checkFolds looks for distant rows that share a place in the picture, where
// the data is thin enough to lie flat and nothing else explains it.
func checkFolds(ctx context.Context, d *diagnosis) error {
	const (
		probes    = 512
		thick     = 1    // Noise may add so many dimensions to those shown.
		overlaid  = 0.85 // A row below this trustworthiness lies on distant ones.
		leastPart = 0.04 // Fewer than this share of the rows make no fold.
	)
	p, problem := d.params, d.Problem
	if d.Recipe.Links != method.ByGraph || len(d.findings) > 0 || len(d.mainRows) < probes/2 {
		return nil
	}
	if dims, err := problem.LocalDimension(ctx, d.Backend, method.JudgedK); err != nil || dims > float64(p.Dims)+thick {
		return err
	}
	sample := pick.Sample(len(d.mainRows), probes)
	rows := pick.Values(d.mainRows, sample)
	scores, err := quality.Neighborhoods(ctx, problem.Subset(rows).Points, pick.Rows(d.main, sample))
	if err != nil {
		return err
	}
	folded := pick.Where(len(rows), func(i int) bool { return scores.RowTrustworthiness[i] < overlaid })
	if float64(len(folded)) < leastPart*float64(len(rows)) {
		return nil
	}
	f := Finding{Kind: Folded, Rows: d.inputRows(pick.Values(sample, folded))}
	cause := "The data may be closed, as a sphere is, or need another dimension."
	if d.Recipe.Loose != "" {
		cause = "Unless the data is closed or needs another dimension, " + d.Recipe.Loose + "."
		if 0 < p.K && p.K < method.UsualK {
			f.Remedy = d.remedy(p.With("k", method.UsualK))
		}
	}
	d.report(f, "About %.0f%% of the rows lie on top of distant ones in the picture. %s", 100*float64(len(folded))/float64(len(rows)), cause)
	return nil
}
