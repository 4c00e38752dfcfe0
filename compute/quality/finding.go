// Package quality judges an embedding: scores say how good it is, and findings
// say why it went wrong. Only Classification and Regression see ground truth.
package quality

// The kinds of finding.
const (
	Disconnected    = "disconnected"
	ShortCircuit    = "short-circuit"
	Harmonic        = "harmonic"
	Folded          = "folded"
	Localized       = "localized"
	NonEuclidean    = "non-euclidean"
	HiddenDimension = "hidden-dimension"
	Duplicates      = "duplicates"
	Missing         = "missing"
	Scale           = "scale"
	NarrowKernel    = "narrow-kernel"
	WideKernel      = "wide-kernel"
	ClosedGroups    = "closed-groups"
	NoConvergence   = "no-convergence"
	Approximation   = "approximation"
	Fallback        = "fallback"
)

// Finding is one thing that a user should know about an embedding.
type Finding struct {
	Kind    string
	Message string   // plain words: the cause, then what to do about it
	Rows    []int    // the input rows concerned, ascending from 0
	Edges   [][2]int // the graph edges concerned, as pairs of input rows
	Remedy  *Remedy  // nil if no single setting helps
}

// Remedy is a change of one setting that answers a finding.
type Remedy struct {
	Label string // a button's caption
	Param string // a name in the engine's parameter table, or "standardize"
	Value float64
}
