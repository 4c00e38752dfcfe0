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
	quiet := progress.Silenced(ctx)
	o.K, o.Radius = 0, 0
	if recipe, _ := method.Lookup(o.Method); recipe.Links != method.ByGraph {
		o.Sigma2, o.Width = 0, 0
	}
	usual, err := d.Embed(quiet, o)
	if err != nil {
		return o, err
	}
	tried, kept := []*Embedding{}, map[*Embedding]float64{}
	candidates := d.settingsAround(usual.Options)
	stage := progress.Start(ctx, "searching", 2*len(candidates)) // The finalists take the other half.
	for _, candidate := range candidates {
		stage.Add(1)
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
	if len(tried) < 2 {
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

// Tune is Data.Tune on at most n of the sample's rows. It changes only the parameters of o that the search is about.
func (s *Sample) Tune(ctx context.Context, n int, o Options) (Options, error) {
	d, err := s.Engine.Sample(n)
	if err != nil {
		return o, err
	}
	best, err := d.Tune(ctx, s.suggested(o))
	if err != nil {
		return o, err
	}
	e, err := d.Embed(progress.Silenced(ctx), best)
	if err != nil {
		return o, err
	}
	if best, err = s.Engine.optionsLike(progress.Silenced(ctx), e); err != nil {
		return o, err
	}
	for _, name := range []string{"k", "radius", "detach", "sigma2", "kernel", "width"} {
		o = o.With(name, best.Get(name))
	}
	return o, nil
}

// settingsAround lists o, which holds what the method chose by itself, and then o at each level of k, or of σ² for a method with no graph.
func (d *Data) settingsAround(o Options) []Options {
	settings := []Options{o}
	variant, at := VarySigma2, o.widened
	if o.K > 0 {
		variant = VaryK
		at = func(level float64) Options { return o.With("k", level) }
	}
	info, _ := variant.Info() // Both are in the table.
	for _, level := range info.Levels {
		if other := at(level); other != o && other.K < d.problem.Len() {
			settings = append(settings, other)
		}
	}
	return settings
}
