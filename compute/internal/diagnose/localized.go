package diagnose

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

func checkConvergence(ctx context.Context, d *diagnosis) error {
	if d.Converged {
		return nil
	}
	remedy, err := d.steadyingRemedy(ctx)
	d.report(Finding{Kind: NoConvergence, Remedy: remedy, evident: true},
		"The eigensolver gave up with a residual of %.2g, so the coordinates are unreliable. The eigenvalues lie too close together.", d.Solution.Residual)
	return err
}

// checkSpikes finds coordinates that a few rows take over. A method that keeps lengths
// draws a long tail as it is, so there the rows must hold most of a coordinate.
func checkSpikes(ctx context.Context, d *diagnosis) error {
	spikes := d.picture.Spikes
	evident := slices.ContainsFunc(spikes, quality.Spike.HoldsMost)
	if len(spikes) == 0 || d.Recipe.Isometric && !evident {
		return nil
	}
	remedy, err := d.steadyingRemedy(ctx)
	f := Finding{Kind: Localized, Remedy: remedy, evident: evident}
	for _, s := range spikes {
		f.Rows = append(f.Rows, d.inputRows(s.Rows)...)
	}
	first := spikes[0]
	d.report(f, "Coordinate %d has %.0f%% of its weight on %s, and says little about the rest. Such rows are outliers, or barely tied to the others.",
		first.Column+1, 100*first.Share, rowList(d.inputRows(first.Rows)))
	return err
}

// steadyingRemedy returns a setting that separates crowded eigenvalues, and ties in stray rows or sets them apart.
func (d *diagnosis) steadyingRemedy(ctx context.Context) (*advice.Remedy, error) {
	p := d.params
	switch {
	case d.reported(NarrowKernel, ClosedGroups, Tied): // Those have the remedy.
		return nil, nil
	case d.Recipe.Links == method.ByGraph && !p.Detach:
		outliers, err := d.Problem.HasOutliers(ctx, d.Backend, p)
		if outliers || err != nil {
			return new(advice.Set("Set the far outliers apart", "detach", 1)), err
		}
	}
	return d.otherSetting(ctx)
}
