package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

func checkHarmonics(ctx context.Context, d *diagnosis) error {
	const invisible = 1e-2 // A coordinate that is to scale vanishes below this share of the first eigenvalue.
	if d.Recipe.Linear || d.Layout.Values == nil || d.reported(Localized, NarrowKernel, WideKernel, ClosedGroups) {
		return nil
	}
	repeats, err := quality.Harmonics(ctx, d.main)
	if err != nil || len(repeats) == 0 {
		return err
	}
	column := repeats[0]
	if d.Recipe.Isometric && d.Layout.Values[column] < invisible*d.Layout.Values[0] {
		return nil
	}
	const symptom = "Coordinate %d is a function of those before it, so it bends the picture and adds no direction."
	if d.params.Independent {
		d.report(Finding{Kind: Harmonic}, symptom+" The next eigenvectors do the same: the data may have no more dimensions.", column+1)
		return nil
	}
	remedy := &advice.Remedy{Label: "Use an independent eigenvector", Param: "independent", Value: 1}
	d.report(Finding{Kind: Harmonic, Remedy: remedy}, symptom, column+1)
	return nil
}
