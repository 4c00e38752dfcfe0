package diagnose

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// checkKernel blames a given σ² that is far from the default, if the default does better.
func checkKernel(ctx context.Context, d *diagnosis) error {
	given := d.Solution.Given.Sigma2
	if given == 0 || d.flawless() {
		return nil
	}
	// A sample spares a dense kernel the search of all rows. Its default is the wider, so a kernel that
	// seems too wide gets the whole's. One that spans the data and is too narrow has many dimensions, where the two differ little.
	judge := d.chooser()
	if d.kernelSpansData() {
		judge.Problem = d.sample.Problem
	}
	usual, err := judge.WithUsualSigma2(ctx, d.params)
	if err != nil || math.Abs(math.Log(given/usual.Sigma2)) < math.Log(threshold.OddWidth) {
		return err
	}
	if given > usual.Sigma2 {
		if usual, err = d.chooser().WithUsualSigma2(ctx, d.params); err != nil {
			return err
		}
	}
	remedy, err := d.tried(ctx, d.remedy(usual))
	switch {
	case remedy == nil:
	case given < usual.Sigma2:
		d.report(Finding{Kind: NarrowKernel, Remedy: remedy},
			"The kernel is too narrow: σ² is about %.0f times smaller than the default, so each row reaches too few others, and the coordinates pick out clumps.", usual.Sigma2/given)
	default:
		d.report(Finding{Kind: WideKernel, Remedy: remedy},
			"The kernel is too wide: σ² is %.0f times larger than the default, so it reaches across the gaps in the data, and the result follows straight lines, as PCA does.", given/usual.Sigma2)
	}
	return err
}

// kernelSpansData says whether the fit's kernel links most pairs of rows. Such a
// fit has no use for a neighbour search, which would cost as much again.
func (d *diagnosis) kernelSpansData() bool {
	return d.Recipe.Links != method.ByGraph && d.Problem.IsSpannedBy(d.params.Sigma2)
}
