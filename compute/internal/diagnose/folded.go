package diagnose

import (
	"cmp"
	"context"
	"fmt"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// checkOverlay speaks for a picture that lays distant rows on each other, if no other check has found why.
// Either the data has too many dimensions for any flat picture, or the method has folded data that has not.
func checkOverlay(ctx context.Context, d *diagnosis) (err error) {
	if !d.lacking() || d.explained() {
		return nil
	}
	f := Finding{Kind: Folded, Rows: pick.Values(d.InputRow, d.estimate.Rows)}
	symptom := fmt.Sprintf("About %.0f%% of the rows lie on top of distant ones in the picture.", 100*d.estimate.Overlaid)
	if d.Recipe.Directed && (d.thin() || d.Problem.Len() <= method.TrialRows) {
		if f.Remedy, err = d.otherSetting(ctx); err != nil {
			return err
		}
	}
	if d.couldLieFlat() {
		d.report(f, "%s %s", symptom, d.whyFolded())
		return nil
	}
	f.Kind, f.Remedy = HiddenDimension, cmp.Or(f.Remedy, d.oneMoreDimension())
	d.report(f, "%s Around a typical row the data spreads in about %.0f dimensions, noise included, and the picture has %d. %s",
		symptom, min(d.dimension, float64(d.Problem.Columns())), d.params.Dims, d.whyFlattened())
	return nil
}

// whyFolded says how the method can fold data that would lie flat.
func (d *diagnosis) whyFolded() string {
	switch r := d.Recipe; {
	case d.Problem.Metric != backend.Precomputed && d.Problem.Columns() <= d.params.Dims:
		return "The data has no more columns than the picture has axes, so PCA shows it as it is."
	case r.Linear:
		return "The data is curved, and a straight projection cannot unroll it. Isomap and the other methods that follow neighbours can."
	case r.Links == method.AllPairs && r.Takes("sigma2") || d.kernelSpansData():
		return "The data is curved, and a kernel that reaches across it acts much as a straight projection, which cannot unroll it. Isomap and the other methods that follow neighbours can."
	case r.Loose != "":
		return "Unless the data is closed or needs another dimension, " + r.Loose + "."
	}
	return "The data may be closed, as a sphere is, or have more branches than the picture has room for."
}

// whyFlattened says what the method does with more dimensions than it has room for.
func (d *diagnosis) whyFlattened() string {
	switch r := d.Recipe; {
	case r.Settles:
		return "No picture of so few keeps all its neighbours."
	case r.Loose != "":
		return "On such data " + r.Loose + "."
	}
	return d.Recipe.Title + " leaves the others out; t-SNE and UMAP keep more neighbours, and give up distances."
}
