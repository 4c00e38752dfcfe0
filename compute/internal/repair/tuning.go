// Package repair finds short circuits: the edges of a neighbour graph that jump
// between parts of the data that lie side by side. It has two searches.
//
// FindLayers works from local geometry, and copes with short circuits so many
// that none stands out. It gives each row a normal, moves the row along it to
// the middle of its layer, and measures routes over the thin sheet that results.
// It needs a sheet with one dimension fewer than the space that it spans.
//
// ShortCircuits works from the graph alone, in any dimension and metric. It
// needs the short circuits to be few.
package repair

// Degree is the number of neighbours in the graphs that are searched. Sparser
// graphs have inlets that pass for folds, and denser ones hops too long to show a fold.
const Degree = 10

// Tuning holds the constants that are fitted, not derived.
// "go run ./compute/internal/evaluate fit-repair" fits them.
type Tuning struct {
	// Flatness is the thickness of neighbourhoods below which short circuits are few, and left to the graph search.
	Flatness float64
	// Pool is the number of rows that share in a row's normal, over the root of the sheet's grain.
	Pool float64
	// Span is the number of rows among which a row seeks its layer, over the same root.
	Span float64
	// Stiffness holds a normal to the pooled one, for each neighbour of the grain.
	Stiffness float64
	// Steepness is how much more a step across the sheet costs than one along it.
	Steepness float64
	// Slack is the number of steps by which a route within a layer may exceed twice the straight way.
	Slack float64
	// Agreement is how well heights and routes must agree on which rows lie in different layers.
	Agreement float64
	// Sharper is the factor by which stretching must sharpen a sheet that shows no layers without it.
	Sharper float64
	// StrainWeight is the agreement that is worth a strain e times lower.
	StrainWeight float64
	// Gain is the share of the strain that an edge must remove in order to mend a tear.
	Gain float64

	// ShortestLoop is the fewest hops that go round more than a hole left by sampling.
	ShortestLoop float64
	// The advance that keeps a bundle of edges grows with each hop of its loop,
	// and with each usual length by which its first edge is longer than usual.
	LeastAdvance, AdvancePerHop, AdvancePerStretch float64
	// ClearAdvance always keeps one, such as at the widest gap of a circle.
	ClearAdvance float64
	// In many dimensions loops are short, patches are narrower than an edge, and their centres
	// lie closer than their rows. A bundle that is under all these three joins clumps, not layers.
	ClumpLoop, ClumpWidth, ClumpAdvance float64
	// Leap is how much longer a short circuit is than every step of the long way round.
	Leap float64
	// Doubtful is the share of credible short circuits that may have no such way.
	Doubtful float64
}

// Fitted returns the tuning that the program uses.
func Fitted() Tuning {
	return Tuning{
		Flatness: 0.5, Pool: 8, Span: 12, Stiffness: 4, Steepness: 3,
		Slack: 1.5, Agreement: 0.68, Sharper: 1.5, StrainWeight: 0.1, Gain: 0.02,

		ShortestLoop: 7, LeastAdvance: 0.03, AdvancePerHop: 0.02, AdvancePerStretch: 0.4, ClearAdvance: 0.75,
		ClumpLoop: 12, ClumpWidth: 1.45, ClumpAdvance: 0.1, Leap: 1.25, Doubtful: 0.1,
	}
}

// These bound the work. Larger ones give the same or better answers, more slowly.
const (
	// MostAxes is the number of dimensions that a sheet may span.
	MostAxes = 8

	mostRows      = 4096 // At most so many rows trace the sheet.
	reach         = 64   // Each of them has so many neighbours.
	probes        = 256  // An average is taken over so many rows.
	rounds        = 4    // Each iteration has so many rounds.
	landmarkCount = 32   // Routes are measured from so many rows.
	chunk         = 128  // A core takes so many rows at a time.
)
