package compute

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// These checks look at the solution.

// blamed says whether a cause of one of these kinds has been reported.
func (x *exam) blamed(kinds ...FindingKind) bool {
	return slices.ContainsFunc(x.findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// steadyingRemedy returns a setting that separates crowded eigenvalues and
// ties in strays, which are rows of the problem.
func (x *exam) steadyingRemedy(ctx context.Context, strays []int) (*Remedy, error) {
	o, d := x.Options, x.data
	if x.recipe.Links == method.ByGraph && !o.Detach && len(strays) > 0 {
		if outliers, err := d.problem.HasOutliers(ctx, x.backend, d.params(o)); outliers || err != nil {
			return &Remedy{Label: "Set the far outliers apart", Param: "detach", Value: 1}, err
		}
	}
	switch {
	case !widerIsSteadier(o):
		return nil, nil
	case x.kernelSpansData() && len(strays) > 0:
		distances := make([]float64, d.problem.Len())
		for j := range distances {
			distances[j] = d.unit * d.problem.Distance(d.problem.X.RawRowView(strays[0]), j)
		}
		slices.Sort(distances)
		o.Sigma2 = d.untrappedSigma2([]float64{distances[min(exits, len(distances)-1)]}, d.widened(o).Sigma2)
		return x.remedy(o), nil
	case o.Sigma2 > 0:
		usual, err := x.usualSigma2(ctx)
		o.Sigma2 = max(usual.Sigma2, d.widened(o).Sigma2)
		return x.remedy(o), err
	case o.K > 0:
		o.K = max(o.K, usualK*2/3)
	}
	return x.remedy(d.widened(o)), nil
}

func (x *exam) checkConvergence(ctx context.Context) error {
	if x.Converged {
		return nil
	}
	remedy, err := x.steadyingRemedy(ctx, nil)
	x.report(Finding{Kind: NoConvergence, Remedy: remedy},
		"The eigensolver gave up with a residual of %.2g, so the coordinates are unreliable. The eigenvalues lie too close together.", x.Residual)
	return err
}

func (x *exam) checkSpikes(ctx context.Context) error {
	spikes := quality.Spikes(x.main, quality.SpikeShare)
	if len(spikes) == 0 {
		return nil
	}
	remedy, err := x.steadyingRemedy(ctx, pick.Values(x.mainRows, spikes[0].Rows))
	inputRows := func(s quality.Spike) []int { return pick.Values(x.data.first, pick.Values(x.mainRows, s.Rows)) }
	f := Finding{Kind: Localized, Remedy: remedy}
	for _, s := range spikes {
		f.Rows = append(f.Rows, inputRows(s)...)
	}
	first := spikes[0]
	x.report(f, "Coordinate %d has %.0f%% of its weight on %s, and says little about the rest. Such rows are outliers, or barely tied to the others.",
		first.Column+1, 100*first.Share, rowList(inputRows(first)))
	return err
}

func (x *exam) checkHarmonics(ctx context.Context) error {
	const invisible = 1e-2 // share of the first eigenvalue, where coordinates are to scale
	if x.Options.Method == PCA || x.blamed(Localized, NarrowKernel, WideKernel, ClosedGroups) {
		return nil
	}
	repeats, err := quality.Harmonics(ctx, x.main)
	if err != nil || len(repeats) == 0 {
		return err
	}
	column := repeats[0]
	if x.recipe.Isometric && x.Eigenvalues[column] < invisible*x.Eigenvalues[0] {
		return nil
	}
	const symptom = "Coordinate %d is a function of those before it, so it bends the picture and adds no direction."
	if x.Options.Independent {
		x.report(Finding{Kind: Harmonic}, symptom+" The next eigenvectors do the same: the data may have no more dimensions.", column+1)
		return nil
	}
	remedy := &Remedy{Label: "Use an independent eigenvector", Param: "independent", Value: 1}
	x.report(Finding{Kind: Harmonic, Remedy: remedy}, symptom, column+1)
	return nil
}

func (x *exam) checkGeodesics(ctx context.Context) error {
	const (
		strongWarp = 0.15 // of the largest eigenvalue
		visible    = 0.03 // likewise
		rival      = 0.6  // the share at which an eigenvalue rivals the one before
	)
	o := x.Options
	if o.Method != Isomap || x.blamed(ShortCircuit) {
		return nil
	}
	geodesics, err := x.solution.SampleGeodesics(ctx)
	if err != nil {
		return err
	}
	spectrum := quality.ScalingSpectrum(geodesics)
	warp := -spectrum[len(spectrum)-1]
	if warp > strongWarp {
		x.report(Finding{Kind: NonEuclidean},
			"No flat space holds these geodesics: their most negative eigenvalue is %.0f%% of the largest. "+
				"The data is curved, closed or has a hole, so Isomap distorts it; local methods such as LTSA do not rely on long distances.", 100*warp)
	} else if d := o.Dims; d < len(spectrum)/2 && spectrum[d] > max(rival*spectrum[d-1], visible, 1.5*warp, spectrum[d+1]/rival) {
		x.report(Finding{Kind: HiddenDimension, Remedy: x.remedy(o.With("dims", float64(d+1)))},
			"The graph spreads in one more direction about as far as in the last one shown, so the picture overlays distant points. "+
				"Either the data needs that dimension, or noise or sparse sampling has fused its layers.")
	}
	return nil
}

// checkFolds looks for distant rows that share a place in the picture, where
// the data is thin enough to lie flat and nothing else explains it.
func (x *exam) checkFolds(ctx context.Context) error {
	const (
		probes    = 512
		thick     = 1    // dimensions beyond those shown, which noise may add
		overlaid  = 0.85 // a row's trustworthiness
		leastPart = 0.04 // of the rows
	)
	o, p := x.Options, x.data.problem
	if x.recipe.Links != method.ByGraph || len(x.findings) > 0 || len(x.mainRows) < probes/2 {
		return nil
	}
	if dims, err := p.LocalDimension(ctx, x.backend, method.JudgedK); err != nil || dims > float64(o.Dims)+thick {
		return err
	}
	sample := pick.Sample(len(x.mainRows), probes)
	rows := pick.Values(x.mainRows, sample)
	scores, err := quality.Neighborhoods(ctx, p.Subset(rows).Points, pick.Rows(x.main, sample))
	if err != nil {
		return err
	}
	folded := pick.Where(len(rows), func(i int) bool { return scores.RowTrustworthiness[i] < overlaid })
	if float64(len(folded)) < leastPart*float64(len(rows)) {
		return nil
	}
	f, cause := Finding{Kind: Folded, Rows: pick.Values(x.data.first, pick.Values(rows, folded))}, "The data may be closed, as a sphere is, or need another dimension."
	if o.Method == LLE {
		cause = "Unless the data is closed or needs another dimension, LLE's weights hold the rows too loosely; modified LLE and LTSA hold them more firmly."
		if 0 < o.K && o.K < usualK {
			f.Remedy = x.remedy(o.With("k", usualK))
		}
	}
	x.report(f, "About %.0f%% of the rows lie on top of distant ones in the picture. %s", 100*float64(len(folded))/float64(len(rows)), cause)
	return nil
}
