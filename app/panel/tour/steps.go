package tour

import (
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// step is a built-in data set at a telling level, and what to look at.
type step struct {
	title   string
	dataset string
	level   float64
	text    string
}

// steps shows the plain roll, and then the five difficulties in the order of Mysling, Hauberg and Pedersen.
// A test holds each text to the scores of its pictures.
var steps = []step{
	{"A sheet, rolled up", "noise", 0,
		"The input is a flat sheet that has been rolled up, and coloured along its length. " +
			"Four methods lay it out again, with the colours in order from dark to yellow; PCA only squashes it, and mixes them. " +
			"The next steps make the task harder in five ways."},
	{"Few points", "density", 500,
		"With 500 points in place of 3,500, a point's nearest neighbours may lie on the next turn of the roll. " +
			"The methods take those short cuts, and all of them mix the colours. " +
			"Press → to add points, and watch the colours sort themselves."},
	{"Noise", "noise", 0.5,
		"Noise thickens the sheet until its turns nearly touch, and that folds Isomap, LLE and Laplacian eigenmaps. " +
			"The diffusion map, which gives little weight to the longer links, still keeps the colours in order."},
	{"A hole", "hole", 0.7,
		"A large square is cut out of the sheet. " +
			"The pictures bend the frame that is left, but all except PCA's keep its colours in order. " +
			"This is the mildest of the five difficulties."},
	{"Scaling", "scaling", 0.25,
		"One axis is squeezed to a quarter, as a change of unit might do. " +
			"That brings the turns so close together that every method mixes the colours. " +
			"The units of your own columns matter in the same way."},
	{"More dimensions", "dimension", 5,
		"The sheet now has five dimensions, of which the views show three. " +
			"Its 3,500 points lie so far apart that no method finds the curve, and none has a lower target error than plain PCA. " +
			"The Study tab repeats all five experiments with error bars."},
}

// state shows the paper's four methods, and PCA as its baseline.
func (s step) state() workspace.State {
	setup := workspace.Setup{Pipeline: compute.FromSpec(dataset.Spec{Name: s.dataset, Level: s.level, Seed: compute.DefaultSeed})}
	for _, m := range []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion, compute.PCA} {
		setup.Methods = append(setup.Methods, compute.Options{Method: m})
	}
	return workspace.State{Setup: setup}
}
