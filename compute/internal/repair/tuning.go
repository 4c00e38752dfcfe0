// Package repair finds short circuits: the edges of a neighbour graph that jump
// between parts of the data that lie side by side. It has two searches.
//
// FindLayers works from local geometry, and copes with short circuits so many
// that none stands out. It learns a metric in which steps out of a layer are
// long, and lays the sheet flat along the steps that are short in it.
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
	// Thick is the thickness of neighbourhoods above which layers are sought.
	Thick float64
	// Pool is the number of rows that share in a normal, for each dimension of a sheet with no noise.
	Pool int
	// Rounds is the number of times that the metrics are fitted. Heavy noise needs many, and tight folds shrink with each.
	Rounds int
	// GuideDegree is the number of neighbours in the guide.
	GuideDegree int
	// Agreement is how well the normals and the chart must agree on which rows lie in different layers.
	Agreement float64
	// Flat is the strain below which a chart is taken without trying another frame.
	Flat float64

	// A loop of up to Loop hops is harmless in the data's graph, and one of up to GuideLoop in the guide.
	Loop, GuideLoop int
	// Advance is what it takes to keep an edge of the usual length, for each hop of its loop.
	// The guide can ask more, since its tears are mended.
	Advance, GuideAdvance float64
	// Leap is how much longer a short circuit is than every step of the long way round.
	Leap float64
	// Doubtful is the share of credible short circuits that may have no such way.
	Doubtful float64
}

// Fitted returns the tuning that the program uses.
func Fitted() Tuning {
	return Tuning{
		Thick: 0.05, Pool: 10, Rounds: 6, GuideDegree: 12, Agreement: 0.55, Flat: 0.1,
		Loop: 6, GuideLoop: 4, Advance: 0.02, GuideAdvance: 0.03, Leap: 1.25, Doubtful: 0.1,
	}
}

// These bound the work.
const (
	mostAxes      = 8    // A sheet may span so many dimensions.
	mostRows      = 4096 // At most so many rows trace it.
	reach         = 64   // Each of them has so many neighbours.
	probes        = 256  // An average is taken over so many rows, and a core takes so many at a time.
	landmarkCount = 32   // Routes are measured from so many rows.
	longestLoop   = 16   // A loop is followed for so many hops.
)
