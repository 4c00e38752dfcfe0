package diagnose

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/quality"
)

func checkGeodesics(ctx context.Context, d *diagnosis) error {
	const (
		strongWarp = 0.15 // This is a share of the largest eigenvalue.
		visible    = 0.03 // So is this.
		rival      = 0.6  // At this share an eigenvalue rivals the one before.
	)
	p := d.params
	if !d.Recipe.Geodesic || d.reported(ShortCircuit) || d.estimate.Trustworthiness >= unfolded ||
		d.faithful() && math.Round(d.dimension) > float64(p.Dims+1) {
		return nil
	}
	geodesics, err := d.Solution.SampleGeodesics(ctx)
	if err != nil {
		return err
	}
	spectrum := quality.ScalingSpectrum(geodesics)
	warp := -spectrum[len(spectrum)-1]
	if warp > strongWarp {
		if d.faithful() || d.solid() || d.reported(NoStructure) {
			return nil // Paths wind through data of many dimensions, whatever its shape.
		}
		d.report(Finding{Kind: NonEuclidean},
			"No flat space holds these geodesics: their most negative eigenvalue is %.0f%% of the largest. "+
				"The data is curved, closed or has a hole, so %s distorts it; local methods such as LTSA do not rely on long distances.", 100*warp, d.Recipe.Title)
	} else if n := p.Dims; n < len(spectrum)/2 && spectrum[n] > max(rival*spectrum[n-1], visible, 1.5*warp, spectrum[n+1]/rival) {
		d.report(Finding{Kind: HiddenDimension, Remedy: d.oneMoreDimension()},
			"The graph spreads in one more direction about as far as in the last one shown, so the picture overlays distant points. "+
				"Either the data needs that dimension, or noise or sparse sampling has fused its layers.")
	}
	return nil
}
