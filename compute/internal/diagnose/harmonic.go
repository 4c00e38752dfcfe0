package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// checkHarmonics blames a coordinate that is a function of those before it only if a later
// eigenvector does better. If none does, the function draws the data's own curve or branches.
func checkHarmonics(ctx context.Context, d *diagnosis) error {
	if d.Recipe.Linear || d.Layout.Values == nil || d.params.Independent || d.faithful() ||
		d.reported(Localized, NarrowKernel, WideKernel, ClosedGroups, NearlyApart, Tied) {
		return nil
	}
	repeats, err := quality.Harmonics(ctx, d.main)
	if err != nil || len(repeats) == 0 {
		return err
	}
	remedy, err := d.tried(ctx, new(advice.Set("Use an independent eigenvector", "independent", 1)))
	if gains(remedy) {
		d.report(Finding{Kind: Harmonic, Remedy: remedy},
			"Coordinate %d is a function of those before it, so it bends the picture and adds no direction.", repeats[0]+1)
	}
	return err
}
