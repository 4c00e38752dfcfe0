package diagnose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/prepare"
)

// checkStructure asks of data that has too many dimensions to draw whether its columns have
// anything to do with each other. It never says no where the picture is known to beat chance.
func checkStructure(ctx context.Context, d *diagnosis) error {
	if d.reading.Trustworthiness >= unfolded || d.thin() || d.sample.Len() <= method.UsualK || d.BeatsChance != nil && *d.BeatsChance ||
		slices.ContainsFunc(d.findings, func(f Finding) bool { return f.Kind == ShortCircuit && f.Remedy != nil && f.Remedy.After >= good }) {
		return nil
	}
	// A matrix of distances has no columns, so only the score itself can tell.
	byChance := d.BeatsChance != nil
	if d.Problem.Metric != backend.Precomputed {
		var err error
		if byChance, err = d.resemblesShuffled(ctx); err != nil {
			return ctx.Err() // Shuffled rows that coincide, or have no direction, are no baseline.
		}
	}
	if byChance {
		d.report(Finding{Kind: NoStructure},
			"The data has too many dimensions to draw, and looks the same with each column shuffled by itself. "+
				"The picture shows nothing that the columns do not show one by one.")
	}
	return nil
}

// resemblesShuffled says whether shuffling each column of the sample leaves its rows as close together,
// and its main axis as long. No method's picture is then better than for the shuffled columns.
func (d *diagnosis) resemblesShuffled(ctx context.Context) (bool, error) {
	// By chance the rows of a glance are closer by these shares of their distance and of the volume between them.
	const distanceShare, volumeShare = 0.02, 0.2
	// By chance the variance along their main axis is so many times larger.
	const longer = 1.25
	shuffled, err := d.Shuffled(ctx, d.sample.Points)
	if err != nil || shuffled.Len() <= method.UsualK {
		return false, err
	}
	own, errOwn := closeness(ctx, d.sample.Problem, d.Backend)
	chance, errChance := closeness(ctx, shuffled, d.Backend)
	margin := (distanceShare + volumeShare/d.dimension) * math.Sqrt(min(1, method.GlanceRows/float64(d.sample.Len())))
	if err := cmp.Or(errOwn, errChance); err != nil || chance-own >= margin {
		return false, err
	}
	ownAxis, errOwn := prepare.PrincipalAxes(ctx, d.sample.X, 1)
	chanceAxis, errChance := prepare.PrincipalAxes(ctx, shuffled.X, 1)
	if err := cmp.Or(errOwn, errChance); err != nil {
		return false, err
	}
	return ownAxis.Values[0]/float64(d.sample.Len()) < longer*chanceAxis.Values[0]/float64(shuffled.Len()), nil
}

// closeness is the mean logarithm of the distances to a row's nearest, as in Kozachenko and Leonenko's estimate of entropy.
func closeness(ctx context.Context, p *method.Problem, b backend.Backend) (float64, error) {
	nb, err := p.Neighbors(ctx, b, method.JudgedK/2)
	if err != nil {
		return 0, err
	}
	sum := 0.0
	for _, distance := range nb.Distance {
		sum += math.Log(max(distance, math.SmallestNonzeroFloat32))
	}
	return sum / float64(len(nb.Distance)), nil
}
