package diagnose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/eigen"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// checkStructure asks of data that has too many dimensions to draw whether its columns have
// anything to do with each other. It never says no where the picture is known to beat chance.
func checkStructure(ctx context.Context, d *diagnosis) error {
	if d.faithful() || d.thin() || d.sample.Len() <= method.UsualK || d.BeatsChance != nil && *d.BeatsChance ||
		slices.ContainsFunc(d.findings, func(f Finding) bool {
			return f.Kind == ShortCircuit && f.Remedy != nil && f.Remedy.After >= threshold.Faithful
		}) {
		return nil
	}
	// With no columns to shuffle, only the score itself can tell.
	byChance := d.BeatsChance != nil
	if d.Shuffled != nil {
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
	shuffled, err := d.Shuffled(ctx, backend.Points{X: d.columnsOf(d.sample), Metric: d.sample.Metric})
	if err != nil || shuffled.Len() <= method.UsualK {
		return false, err
	}
	own, ownError, errOwn := closeness(ctx, d.sample.Problem, d.Backend)
	chance, chanceError, errChance := closeness(ctx, shuffled, d.Backend)
	if err := cmp.Or(errOwn, errChance); err != nil || chance-own >= threshold.Significant*math.Hypot(ownError, chanceError) {
		return false, err
	}
	ownAxis, errOwn := mainVariance(ctx, d.sample.X)
	chanceAxis, errChance := mainVariance(ctx, shuffled.X)
	ratioError := 2 / math.Sqrt(float64(d.sample.Len())) // It is that of a ratio of two variances.
	return ownAxis/chanceAxis < 1+threshold.Significant*ratioError, cmp.Or(errOwn, errChance)
}

// mainVariance is the variance along the first principal axis, to a percent.
// The axis itself would take many more passes over noise, whose leading variances nearly tie.
func mainVariance(ctx context.Context, x *mat.Dense) (float64, error) {
	scatter, err := cpu.Covariance(ctx, x, 1)
	if err != nil {
		return 0, err
	}
	pairs, err := eigen.Largest(ctx, scatter, eigen.Settings{Count: 1, Noise: 0.01})
	if err != nil {
		return 0, err
	}
	return pairs.Values[0] / float64(x.RawMatrix().Rows), nil
}

// closeness is the mean logarithm of the distances to a row's nearest, as in
// Kozachenko and Leonenko's estimate of entropy, with its standard error.
func closeness(ctx context.Context, p *method.Problem, b backend.Backend) (mean, standardError float64, err error) {
	nb, err := p.Neighbors(ctx, b, method.JudgedK/2)
	if err != nil {
		return 0, 0, err
	}
	logs := make([]float64, nb.Len())
	for at, distance := range nb.Distance {
		logs[at/nb.K] += math.Log(max(distance, math.SmallestNonzeroFloat32)) / float64(nb.K)
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	return mean, stat.StdErr(deviation, float64(len(logs))), nil
}
