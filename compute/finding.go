package compute

import "github.com/unroll-app/unroll/compute/internal/diagnose"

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
