package compute

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// Tune searches for the k or σ² that gives the method's best picture, by the scores
// that need no ground truth, and returns o with it. Of the few settings that keep
// most neighbours it takes the one whose share, times its stability, is highest.
func (d *Data) Tune(ctx context.Context, o Options) (Options, error) {
	const finalists = 3
	stage, quiet := progress.Start(ctx, "searching", 2), silenced(ctx)
	o.K, o.Radius = 0, 0
	if recipe, _ := method.Lookup(o.Method); recipe.Links != method.ByGraph {
		o.Sigma2, o.Width = 0, 0
	}
	usual, err := d.Embed(quiet, o)
	if err != nil {
		return o, err
	}
	tried, kept := []*Embedding{}, map[*Embedding]float64{}
	for _, candidate := range d.settingsAround(usual.Options) {
		e, err := d.Embed(quiet, candidate)
		if err == nil {
			kept[e], err = d.NeighborsKept(quiet, e.Coords)
		}
		if ctx.Err() != nil {
			return o, ctx.Err()
		}
		// A setting that is refused, or that breaks the data into more pieces, is no candidate.
		if err == nil && e.Pieces <= usual.Pieces {
			tried = append(tried, e)
		}
	}
	if stage.Add(1); len(tried) < 2 {
		return usual.Options, nil
	}
	slices.SortStableFunc(tried, func(a, b *Embedding) int { return cmp.Compare(kept[b], kept[a]) })
	tried = tried[:min(finalists, len(tried))]
	trusts, err := d.stabilities(quiet, tried, stabilitySubsets)
	if err != nil {
		return o, err
	}
	merits := make([]float64, len(tried))
	for i, e := range tried {
		merits[i] = kept[e] * trusts[i].Stability
	}
	return tried[floats.MaxIdx(merits)].Options, nil
}

// settingsAround lists o, which holds what the method chose by itself, and then o at each level of k, or of σ² for a method with no graph.
func (d *Data) settingsAround(o Options) []Options {
	settings := []Options{o}
	variant, at := VarySigma2, o.widened
	if o.K > 0 {
		variant, at = VaryK, func(level float64) Options { return o.With("k", level) }
	}
	info, _ := variant.Info() // Both are in the table.
	for _, level := range info.Levels {
		if other := at(level); other != o && other.K < d.problem.Len() {
			settings = append(settings, other)
		}
	}
	return settings
}
