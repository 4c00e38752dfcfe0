package diagnose

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

func checkConvergence(ctx context.Context, d *diagnosis) error {
	if d.Converged {
		return nil
	}
	remedy, err := d.steadyingRemedy(ctx, nil)
	d.report(Finding{Kind: NoConvergence, Remedy: remedy},
		"The eigensolver gave up with a residual of %.2g, so the coordinates are unreliable. The eigenvalues lie too close together.", d.Solution.Residual)
	return err
}

func checkSpikes(ctx context.Context, d *diagnosis) error {
	spikes := quality.Spikes(d.main, quality.SpikeShare)
	if len(spikes) == 0 {
		return nil
	}
	remedy, err := d.steadyingRemedy(ctx, pick.Values(d.mainRows, spikes[0].Rows))
	f := Finding{Kind: Localized, Remedy: remedy}
	for _, s := range spikes {
		f.Rows = append(f.Rows, d.inputRows(s.Rows)...)
	}
	first := spikes[0]
	d.report(f, "Coordinate %d has %.0f%% of its weight on %s, and says little about the rest. Such rows are outliers, or barely tied to the others.",
		first.Column+1, 100*first.Share, rowList(d.inputRows(first.Rows)))
	return err
}

// steadyingRemedy returns a setting that separates crowded eigenvalues and
// ties in strays, which are rows of the problem.
func (d *diagnosis) steadyingRemedy(ctx context.Context, strays []int) (*advice.Remedy, error) {
	p := d.params
	if d.Recipe.Links == method.ByGraph && !p.Detach && len(strays) > 0 {
		if outliers, err := d.Problem.HasOutliers(ctx, d.Backend, p); outliers || err != nil {
			return &advice.Remedy{Label: "Set the far outliers apart", Param: "detach", Value: 1}, err
		}
	}
	switch {
	case !d.Recipe.Steadies(p):
		return nil, nil
	case d.kernelSpansData() && len(strays) > 0:
		distances := make([]float64, d.Problem.Len())
		for j := range distances {
			distances[j] = d.Problem.Distance(d.Problem.X.RawRowView(strays[0]), j)
		}
		slices.Sort(distances)
		p.Sigma2 = d.Problem.UntrappedSigma2([]float64{distances[min(method.Exits, len(distances)-1)]}, d.Widened(p).Sigma2)
		return d.remedy(p), nil
	case p.Sigma2 > 0:
		usual, err := d.WithUsualSigma2(ctx, d.params)
		p.Sigma2 = max(usual.Sigma2, d.Widened(p).Sigma2)
		return d.remedy(p), err
	case p.K > 0:
		p.K = max(p.K, method.UsualK*2/3)
	}
	return d.remedy(d.Widened(p)), nil
}
