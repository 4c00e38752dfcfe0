package diagnose

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// checkStructure asks whether the columns have anything to do with each other. If rows lie no
// closer together than with each column shuffled, then no method's picture is better than for those.
func checkStructure(ctx context.Context, d *diagnosis) error {
	// Chance can bring the rows of a glance this much closer: by a share of their distance, and of the volume between them.
	const distanceShare, volumeShare = 0.02, 0.2
	sample := d.sample
	if d.reading.Trustworthiness >= method.Flawless || d.thin() || sample.Len() <= method.UsualK ||
		slices.ContainsFunc(d.findings, func(f Finding) bool { return f.Kind == ShortCircuit && f.Remedy != nil && f.Remedy.After >= good }) {
		return nil
	}
	shuffled, err := d.Shuffled(ctx, sample.Points)
	if err != nil || shuffled.Len() <= method.UsualK {
		return ctx.Err() // Shuffled rows that coincide, or have no direction, are no baseline.
	}
	own, err := closeness(ctx, sample.Problem, d.Backend)
	if err != nil {
		return err
	}
	chance, err := closeness(ctx, shuffled, d.Backend)
	margin := (distanceShare + volumeShare/d.dimension) * math.Sqrt(min(1, method.GlanceRows/float64(sample.Len())))
	if err == nil && chance-own < margin {
		d.report(Finding{Kind: NoStructure},
			"The data has too many dimensions to draw, and its rows lie no closer together than with each column shuffled by itself. "+
				"The picture shows nothing that the columns do not show one by one.")
	}
	return err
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
