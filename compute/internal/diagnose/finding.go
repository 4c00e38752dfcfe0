// Package diagnose says why an embedding went wrong, with one file for each kind
// of finding. It never looks at ground truth.
package diagnose

import "github.com/unroll-app/unroll/compute/internal/advice"

// Kind names a finding, as reports spell it.
type Kind string

const (
	Disconnected    Kind = "disconnected"
	ShortCircuit    Kind = "short-circuit"
	Harmonic        Kind = "harmonic"
	Folded          Kind = "folded"
	Torn            Kind = "torn"
	FalseClusters   Kind = "false-clusters"
	Localized       Kind = "localized"
	NonEuclidean    Kind = "non-euclidean"
	HiddenDimension Kind = "hidden-dimension"
	Scale           Kind = "scale"
	NarrowKernel    Kind = "narrow-kernel"
	WideKernel      Kind = "wide-kernel"
	ClosedGroups    Kind = "closed-groups"
	NoConvergence   Kind = "no-convergence"
	NearlyApart     Kind = "nearly-apart"
	Tied            Kind = "tied"
	Unstable        Kind = "unstable"
	NoStructure     Kind = "no-structure"
	Duplicates      Kind = "duplicates"
	Missing         Kind = "missing"
	Approximation   Kind = "approximation"
	Fallback        Kind = "fallback"
)

var titles = map[Kind]string{
	Disconnected:    "The graph is in pieces",
	ShortCircuit:    "Short circuits",
	Harmonic:        "A coordinate repeats another",
	Folded:          "The picture is folded",
	Torn:            "The sheet is torn",
	FalseClusters:   "The clusters are false",
	Localized:       "A few points dominate",
	NonEuclidean:    "The shape cannot lie flat",
	HiddenDimension: "A dimension is hidden",
	Scale:           "Columns on different scales",
	NarrowKernel:    "The kernel is too narrow",
	WideKernel:      "The kernel is too wide",
	ClosedGroups:    "Closed groups of neighbours",
	NoConvergence:   "The solver did not converge",
	NearlyApart:     "A group is nearly apart",
	Tied:            "The axes are arbitrary",
	Unstable:        "The picture is unstable",
	NoStructure:     "No structure beyond chance",
	Duplicates:      "Repeated rows",
	Missing:         "Missing values",
	Approximation:   "An approximation was used",
	Fallback:        "The CPU took over",
}

// Finding is one thing that a user should know about an embedding.
type Finding struct {
	Kind    Kind
	Message string         // The cause, in plain words.
	Rows    []int          // The input rows concerned, ascending from 0.
	Edges   [][2]int       // The graph's edges concerned, as pairs of input rows.
	Remedy  *advice.Remedy // Nil if no single setting was seen to help.

	// evident means that it is plain to see, whatever the picture scores.
	evident bool
}

// Title names the finding in a few words.
func (f Finding) Title() string { return titles[f.Kind] }

// IsFault tells a finding that spoils the picture from one that is only worth knowing.
func (f Finding) IsFault() bool {
	return f.Kind != Duplicates && f.Kind != Missing && f.Kind != Approximation && f.Kind != Fallback
}
