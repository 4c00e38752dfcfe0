package compute

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/diagnose"
)

// Diagnose returns what went wrong, if anything, with causes before their
// symptoms and mere notes last. It never looks at ground truth.
func (e *Embedding) Diagnose(ctx context.Context) (findings []Finding, err error) {
	d := e.data
	c := diagnose.Case{
		Solution: e.solution, Layout: e.layout, Converged: e.Converged, Fallback: e.Fallback,
		Unit: d.unit, InputRow: d.first, DistinctOf: d.distinctOf, Features: d.features,
	}
	_, err = d.processor.run(ctx, func(b backend.Backend) (err error) {
		findings, err = diagnose.Run(ctx, c, b)
		return err
	})
	return findings, err
}

// Finding is one thing that a user should know about an embedding. It has a Kind,
// a Message in plain words, the input Rows and the graph's Edges that it concerns,
// and a Remedy, which is nil if no single setting helps.
type Finding = diagnose.Finding

// FindingKind names a finding, as reports spell it.
type FindingKind = diagnose.Kind

// The kinds of finding, which docs/failure-modes.md explains.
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
	Duplicates      = diagnose.Duplicates
	Missing         = diagnose.Missing
	Approximation   = diagnose.Approximation
	Fallback        = diagnose.Fallback
)
