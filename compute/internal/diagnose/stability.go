package diagnose

import (
	"cmp"
	"context"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// checkTie finds a last coordinate that the next eigenvector had as good a claim to.
func checkTie(ctx context.Context, d *diagnosis) error {
	if d.Solution.GapRatio() < threshold.Tied || d.params.Independent || d.faithful() || d.reported(NarrowKernel, ClosedGroups, NoConvergence) {
		return nil
	}
	remedy, err := d.otherSetting(ctx)
	d.report(Finding{Kind: Tied, Remedy: cmp.Or(remedy, d.oneMoreDimension())}, "The eigenvalue of coordinate %d equals the first one left out, so the axes are arbitrary: any mix of their eigenvectors would do as well.", d.params.Dims)
	return err
}

// checkStability embeds subsets of the rows, where the method is erratic or another eigenvector is close behind.
// That takes as long as a few fits, so large data is judged only if its stability is known already.
func checkStability(ctx context.Context, d *diagnosis) error {
	if d.faithful() || d.explained() {
		return nil
	}
	suspect := d.Recipe.Directed || d.Solution.GapRatio() > threshold.CloseBehind
	agreement, stable, err := d.Stability(ctx, suspect && d.lacking() && d.Problem.Len() <= method.TrialRows)
	if err != nil || stable {
		return err
	}
	remedy, err := d.otherSetting(ctx)
	d.report(Finding{Kind: Unstable, Remedy: cmp.Or(remedy, d.oneMoreDimension())},
		"Random subsets of four fifths of the rows give other pictures, which agree with this one by %.2f out of 1. Much of its shape is chance: the data has several directions that %s finds about equally good.",
		agreement, d.Recipe.Title)
	return err
}
