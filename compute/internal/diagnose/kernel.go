package diagnose

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/method"
)

func checkKernel(ctx context.Context, d *diagnosis) error {
	const (
		faint = 0.25 // A row gives all the others less than this weight in a narrow kernel, and itself 1.
		odd   = 12   // A width must be so many times the usual one before it is blamed.
	)
	p := d.params
	// A method over all pairs works well with any width near the data's variance.
	if p.Sigma2 == 0 || d.needsNoMore() || d.Recipe.Links == method.AllPairs && math.Abs(math.Log(p.Sigma2/d.Problem.Variance())) < math.Log(odd) {
		return nil
	}
	sum, largest, err := d.Problem.KernelRow(ctx, d.Backend, p.Sigma2)
	mean := sum / float64(d.Problem.Len()-1)
	tooWide := d.Recipe.TooWide != nil && d.Recipe.TooWide(mean, largest)
	if err != nil || sum >= faint && !tooWide {
		return err
	}
	usual, err := d.WithUsualSigma2(ctx, d.params)
	switch {
	case err != nil:
		return err
	case sum < faint && usual.Sigma2 > 2*p.Sigma2:
		d.report(Finding{Kind: NarrowKernel, Remedy: d.remedy(usual)},
			"The kernel is too narrow: a typical row gives all the others together a weight of %.2g, and itself 1, so the coordinates pick out chance clumps.", sum)
	case tooWide && p.Sigma2 > odd*usual.Sigma2:
		d.report(Finding{Kind: WideKernel, Remedy: d.remedy(usual)},
			"The kernel is too wide: a typical row reaches %.0f%% of the data in one step, so the result follows straight lines, as PCA does.", 100*mean)
	}
	return nil
}

// kernelSpansData says whether the fit's kernel links most pairs of rows. Such a
// fit has no use for a neighbour search, which would cost as much again.
func (d *diagnosis) kernelSpansData() bool {
	return d.Recipe.Links != method.ByGraph && d.Problem.IsSpannedBy(d.params.Sigma2)
}
