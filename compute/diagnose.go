package compute

import (
	"cmp"
	"context"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/diagnose"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// ExpectDiagnosis returns a context under which Embed starts on what Diagnose will
// need, on cores that the solve leaves idle. It changes no result.
func ExpectDiagnosis(ctx context.Context) context.Context { return method.ExpectDiagnosis(ctx) }

// Diagnose returns what went wrong, if anything, with causes before their
// symptoms and mere notes last. It never looks at ground truth.
func (e *Embedding) Diagnose(ctx context.Context) ([]Finding, error) {
	d := e.data
	c := diagnose.Case{
		Solution: e.solution, Layout: e.layout, Converged: e.Converged, Fallback: e.Fallback,
		Unit: d.unit, InputRow: d.first, DistinctOf: d.distinctOf, Features: d.features, T: e.Options.T,
		Stability: e.stability,
	}
	if d.span != nil {
		var err error
		if c.Unturned, err = scaled(ctx, pick.Rows(d.input.X, d.first), 1/d.unit); err != nil {
			return nil, err
		}
	}
	// A matrix of distances has no columns, and principal axes are unrelated by design.
	if steps := cmp.Or(d.untouched, d).steps; d.input.Metric != Precomputed && (steps == nil || steps.Axes == 0) {
		c.Shuffled = shuffledProblem
	}
	if known := e.trust.Load(); known != nil {
		c.BeatsChance = new(known.BeatsChance())
	}
	return runOn(ctx, d.processor, func(b backend.Backend) ([]Finding, error) { return diagnose.Run(progress.Silenced(ctx), c, b) })
}

// shuffledProblem is Case.Shuffled. The points are a problem's, whose unit of length needs no change.
func shuffledProblem(ctx context.Context, p backend.Points) (*method.Problem, error) {
	d, err := prepareShuffled(ctx, p.X, Config{Metric: p.Metric})
	if err != nil {
		return nil, err
	}
	return d.problem, nil
}

// stability is Case.Stability. It calls a picture unstable only on Trust's figure,
// and spares most of that work if the first few subsets agree.
func (e *Embedding) stability(ctx context.Context, measure bool) (agreement float64, stable bool, err error) {
	if known := e.trust.Load(); known != nil {
		return known.Stability, known.IsStable(), nil
	}
	if !measure {
		return 0, true, nil
	}
	for _, subsets := range []int{stabilitySubsets / 4, stabilitySubsets} {
		trusts, err := e.data.stabilities(ctx, []*Embedding{e}, subsets)
		if err != nil || trusts[0].IsStable() { // Too few rows have no subsets to compare.
			return 0, true, ctx.Err()
		}
		agreement = trusts[0].Stability
	}
	return agreement, false, nil
}

// Finding is one thing that a user should know about an embedding. It has a Kind,
// a Message in plain words, the input Rows and the graph's Edges that it concerns,
// and a Remedy, which has been tried, and is nil if no single setting helped.
// Its Title is a few words, and IsFault tells one that spoils the picture from a mere note.
type Finding = diagnose.Finding

// FindingKind names a finding, as reports spell it.
type FindingKind = diagnose.Kind

// docs/failure-modes.md explains these kinds of finding.
const (
	Disconnected    = diagnose.Disconnected
	ShortCircuit    = diagnose.ShortCircuit
	Harmonic        = diagnose.Harmonic
	Torn            = diagnose.Torn
	FalseClusters   = diagnose.FalseClusters
	Folded          = diagnose.Folded
	Localized       = diagnose.Localized
	NonEuclidean    = diagnose.NonEuclidean
	HiddenDimension = diagnose.HiddenDimension
	Scale           = diagnose.Scale
	NarrowKernel    = diagnose.NarrowKernel
	WideKernel      = diagnose.WideKernel
	ClosedGroups    = diagnose.ClosedGroups
	NoConvergence   = diagnose.NoConvergence
	NearlyApart     = diagnose.NearlyApart
	Tied            = diagnose.Tied
	Unstable        = diagnose.Unstable
	NoStructure     = diagnose.NoStructure
	Duplicates      = diagnose.Duplicates
	Missing         = diagnose.Missing
	Approximation   = diagnose.Approximation
	Fallback        = diagnose.Fallback
)
