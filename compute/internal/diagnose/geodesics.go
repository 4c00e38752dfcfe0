package diagnose

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/quality"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// checkGeodesics looks for path lengths that no flat space holds. Paths wind through data of many dimensions, whatever its shape.
func checkGeodesics(ctx context.Context, d *diagnosis) error {
	if !d.Recipe.Geodesic || d.faithful() || d.solid() || d.reported(ShortCircuit, NoStructure) {
		return nil
	}
	geodesics, err := d.Solution.SampleGeodesics(ctx)
	if err != nil {
		return err
	}
	if warp := -slices.Min(quality.ScalingSpectrum(geodesics)); warp > threshold.Warp {
		d.report(Finding{Kind: NonEuclidean},
			"No flat space holds these geodesics: their most negative eigenvalue is %.0f%% of the largest. "+
				"The data is curved, closed or has a hole, so %s distorts it; local methods such as LTSA do not rely on long distances.", 100*warp, d.Recipe.Title)
	}
	return nil
}
