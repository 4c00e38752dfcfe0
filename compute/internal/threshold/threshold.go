// Package threshold holds the fitted numbers by which defaults are chosen and pictures are judged.
// `evaluate -vary NAME findings` scores one of them a step down and a step up, and so does
// `evaluate -vary NAME islands` for the last group. A step scales the last number in its definition.
package threshold

// These are amounts of trustworthiness.
const (
	// Faithful is the level from which a picture is left alone, unless a remedy is seen to help.
	// The score forgives much: the roll seen end-on has 0.96.
	Faithful = 1 - 0.03
	// Poor is the level under which a picture always gets a finding, however many dimensions its data has.
	Poor = 1 - 0.1
	// Worthwhile is the least gain for which to change a setting.
	Worthwhile = 0.01
	// FlawCost is what it is worth to be rid of closed groups, a dot, or a coordinate that a few rows take over.
	FlawCost = 0.05
)

// These are settings that the methods try by themselves.
const (
	// AdaptiveShare is the share of the mean squared distance to its neighbours that is a row's σ², at a width of 1.
	AdaptiveShare = 0.25
	// LargeK is the most neighbours that are tried.
	LargeK = 45
)

// These name the cause of a picture that is not faithful.
const (
	// OddWidth is how many times wider or narrower than the default a kernel must be, to be blamed.
	OddWidth = 2.0
	// WideColumn is how many times wider than the median one a column must be, to be blamed.
	WideColumn = 30.0
	// Significant is the number of standard errors by which data must differ from its shuffled columns.
	Significant = 2.5
	// Warp is the share of the largest eigenvalue of some geodesics that a negative one must reach, if they cannot lie flat.
	Warp = 0.15
	// Tied is the ratio from which two eigenvalues are equal.
	Tied = 1 - 0.005
	// CloseBehind is the ratio from which the next eigenvalue rivals the last one shown.
	CloseBehind = 1 - 0.2
	// Dot is the share of the gap beside it under which a group's picture is a dot.
	Dot = 0.05
)

// These judge the pictures of t-SNE and UMAP.
const (
	// TornRadii and TornSteps are the least length of a torn pair of neighbours, in radii of the picture and in median pairs.
	TornRadii = 0.5
	TornSteps = 8.0
	// TornShare is the share of a cut across the data that a tear must take.
	TornShare = 0.25
	// FirmlyTied is the share of the pairs between its own halves that tie a false cluster to the others.
	FirmlyTied = 0.7
	// FalseShare is the share of the rows that false clusters must hold.
	FalseShare = 0.4
)
