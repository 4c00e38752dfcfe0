package describe

import (
	"cmp"
	"image/color"
	"math"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// Outcome says in a word or two how a picture came out. It is zero while that is not known.
type Outcome struct {
	// Short stands for Words in a narrow view.
	Words, Short, Tip string
	Color             color.NRGBA
}

// A picture counts as unrolled, or as partly so, from these values of its Unrolling.
const (
	unrolled       = 0.85
	partlyUnrolled = 0.6
)

// OutcomeOf judges a view by the ground truth, or else by the verdict's scores.
func OutcomeOf(v *workspace.View, p theme.Palette) Outcome {
	r := v.Result
	switch {
	case r == nil || r.Scores == nil || v.Stale:
		return Outcome{}
	case r.Sample.HasTruth():
		return byTruth(r.Unrolling(), p)
	case r.Collapsed():
		return Outcome{"Collapsed", "Collapsed", "A few rows take over a coordinate, and the rest lie on top of each other", p.Warning}
	case r.Trust == nil:
		return Outcome{}
	case r.Trust.IsSound() && r.Sample.Engine != cmp.Or(r.Sample.Untouched, r.Sample.Sample).Engine && r.Score().Agreement < compute.Alike:
		return Outcome{"Changed", "Changed", "It is sound for the data at this level, but no longer the picture of the untouched data", p.Warning}
	case r.Trust.IsSound() && !r.Trust.BeatsChance():
		return Outcome{"Flat data", "Flat data", "It shows the data as it is, but would do as well for shuffled columns", p.Muted}
	case r.Trust.IsSound():
		return Outcome{"Reliable", "Reliable", "It keeps the rows' neighbours, and subsets of the rows give the same picture", p.Accent}
	case r.Trust.BeatsChance():
		return Outcome{"Unstable", "Unstable", "It beats chance, but subsets of the rows give other pictures", p.Warning}
	}
	return Outcome{"Like chance", "Chance", "It keeps about as many neighbours when the columns are shuffled", p.Muted}
}

func byTruth(unrolling float64, p theme.Palette) Outcome {
	switch {
	case math.IsNaN(unrolling):
		return Outcome{}
	case unrolling >= unrolled:
		return Outcome{"Unrolled", "Unrolled", "Its class error is about that of the true shape, laid flat", p.Accent}
	case unrolling >= partlyUnrolled:
		return Outcome{"Partly unrolled", "Partly", "Partly unrolled: some of the true shape is squeezed, or lies over itself", p.Warning}
	}
	return Outcome{"Not unrolled", "Tangled", "Not unrolled: its neighbours are often far apart on the true shape", p.Muted}
}
