package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/quality"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// remedy proposes to turn the embedding's parameters into better, which
// differs in one, to three digits. It is nil if they are the same.
func (d *diagnosis) remedy(better method.Params) *advice.Remedy {
	for _, p := range method.Parameters {
		now := d.params.Scaled(d.Unit).Get(p.Name)
		value := better.Scaled(d.Unit).Get(p.Name)
		if value == now {
			continue
		}
		verb := "Raise"
		if value < now {
			verb = "Lower"
		}
		if !p.Integer {
			value, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
		}
		return new(advice.Set(verb+" "+strings.ToLower(p.Title), p.Name, value))
	}
	return nil
}

// oneMoreDimension proposes another coordinate, if there can be one.
func (d *diagnosis) oneMoreDimension() *advice.Remedy {
	if d.params.Dims == d.Recipe.MaxDims(d.Problem) || d.Recipe.Settles { // The trial of those would cost too much.
		return nil
	}
	return d.remedy(d.params.With("dims", float64(d.params.Dims+1)))
}

// tried returns a proposed remedy with what it gains, or nil if it does not help. It helps if the
// picture becomes more trustworthy, or if it stays so and the graph or a coordinate is mended.
func (d *diagnosis) tried(ctx context.Context, r *advice.Remedy) (*advice.Remedy, error) {
	if r == nil || r.Tried() {
		return r, nil
	}
	if !d.Recipe.Takes(r.Param) {
		return nil, nil
	}
	trial, err := d.try(ctx, *r)
	if err != nil {
		return nil, ctx.Err() // A setting that the method refuses, or that needs too much memory, is no remedy.
	}
	least := threshold.Worthwhile
	switch {
	case r.Param == "repair":
		// A sheet that short circuits have bent, or whose layers lie close, keeps nearly every neighbour. So does the unrolled one.
		if trial.After >= perfect && len(trial.Picture.Solution.Graph.Removed) > 0 {
			least = -threshold.Worthwhile
		}
	case d.isMendedBy(trial), d.Recipe.Settles && d.holdsTogetherIn(ctx, trial):
		least = -threshold.Worthwhile / 2
	}
	if trial.After-trial.Before < least {
		return nil, nil
	}
	r.Before, r.After = trial.Before, trial.After
	return r, nil
}

// try does what the user would: it changes one setting, and leaves to the defaults what was left to them.
func (d *diagnosis) try(ctx context.Context, r advice.Remedy) (method.Trial, error) {
	n := d.Problem.Len()
	p := d.Solution.Given.Scaled(d.Unit).With(r.Param, r.Value).Scaled(1 / d.Unit)
	if err := p.Validate(); err != nil {
		return method.Trial{}, err
	}
	// The faults of a graph depend on how dense its rows are, so their sample must be large.
	size := max(method.TrialRows, n/8)
	switch {
	case r.Param == "dims": // It gains at any k, so a search would be wasted.
		p, size = d.params.With(r.Param, r.Value), method.QuickRows
	case d.Recipe.Links == method.AllPairs && !d.Recipe.Settles, d.kernelSpansData() && d.Problem.IsSpannedBy(p.Sigma2):
		size = method.QuickRows
	case d.Recipe.Geodesic && n > 2*method.QuickRows && p.Landmarks == 0: // Paths from a few landmarks give much the same picture.
		p.Landmarks, p.Exact = method.FewLandmarks*p.Dims, false
	case r.Param == "independent" && d.Recipe.Walks && n > method.TrialRows && !d.kernelSpansData():
		g, err := d.graph(ctx)
		if err != nil {
			return method.Trial{}, err
		}
		return d.picture.TryIndependent(ctx, g)
	case r.Param == "independent" && d.solid(): // It has no layers for a sparse sample to merge.
		size = method.QuickRows
	}
	return d.picture.Try(ctx, p, size, d.Backend)
}

// graph is the method's own, or for a kernel the one that was searched for short circuits.
func (d *diagnosis) graph(ctx context.Context) (*method.Graph, error) {
	if d.Solution.Graph != nil {
		return d.Solution.Graph, nil
	}
	return d.Problem.Graph(ctx, d.Backend, method.Params{K: method.JudgedK})
}

// isMendedBy says whether a trial is rid of a flaw that trustworthiness need not see.
func (d *diagnosis) isMendedBy(t method.Trial) bool {
	if t.Picture == nil {
		return false
	}
	now, then := d.Solution, t.Picture.Solution
	return then.Pieces < now.Pieces || t.Picture.Flaws() < d.picture.Flaws() || then.Converged && !d.Converged
}

// holdsTogetherIn says whether a trial has the better continuity, which is what tears and false clusters lower.
func (d *diagnosis) holdsTogetherIn(ctx context.Context, t method.Trial) bool {
	before, errBefore := quality.Neighborhoods(ctx, t.Sample.Points, t.Sample.Of(d.Layout.Coords))
	after, errAfter := quality.Neighborhoods(ctx, t.Sample.Points, t.Picture.Coords)
	return cmp.Or(errBefore, errAfter) == nil && after.Continuity > before.Continuity
}

// otherSetting returns the first that helps of the settings that the method would try
// by itself. It is nil if the user left the choice to the method, which has tried them.
func (d *diagnosis) otherSetting(ctx context.Context) (*advice.Remedy, error) {
	if d.Recipe.LeavesChoice(d.Solution.Given) && (d.Recipe.Erratic && !d.faithful() || len(d.picture.Spikes) > 0) {
		return nil, nil
	}
	settings := d.chooser().Fallbacks(d.params)
	oddness := func(p method.Params) float64 { return math.Abs(math.Log(float64(p.K+1) / (method.UsualK + 1))) }
	slices.SortStableFunc(settings, func(a, b method.Params) int { return cmp.Compare(oddness(a), oddness(b)) })
	if d.Problem.Len() > method.TrialRows {
		settings = settings[:min(2, len(settings))]
	}
	var proposals []*advice.Remedy
	for _, p := range settings {
		proposals = append(proposals, d.remedy(p))
	}
	return d.firstUseful(ctx, proposals...)
}

// firstUseful tries some remedies in order, and returns the first that helps.
func (d *diagnosis) firstUseful(ctx context.Context, proposals ...*advice.Remedy) (*advice.Remedy, error) {
	for _, r := range proposals {
		if r, err := d.tried(ctx, r); r != nil || err != nil {
			return r, err
		}
	}
	return nil, nil
}

// gains says whether a tried remedy makes the picture more trustworthy.
func gains(r *advice.Remedy) bool { return r != nil && r.After-r.Before >= threshold.Worthwhile }
