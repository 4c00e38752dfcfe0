package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute"
)

// Limit says how far a method's picture of a user's data holds in one experiment.
type Limit struct {
	Variant, Method string
	// From and To are the outermost levels at which the picture is still the same. They are NaN if it is at none.
	From, To float64
	// Breaks means that the picture is another at some level.
	Breaks bool
	// Sentence says all this in plain words.
	Sentence string
}

// Limits finds where each method breaks in a complete experiment on a user's data. A method that
// lacks the parameter which the experiment varies is left out.
func (s *Study) Limits(e Experiment) (limits []Limit) {
	if s.Data == nil || !s.Complete(e) {
		return nil
	}
	for _, curve := range s.Methods {
		variant, _ := compute.Variant(e.Variant).Info() // New has checked it.
		points := s.Curve(e, curve, Agreement)
		if variant.ChangesData() || slices.ContainsFunc(points, func(p Point) bool { return p.Parameters() != points[0].Parameters() }) {
			limits = append(limits, limitOf(variant, points, s.Curve(e, curve, Kept)))
		}
	}
	return limits
}

// limitOf walks both ways from the level that is most like the untouched data. A picture is
// the same while it looks alike, and keeps at least half the neighbours that it kept there.
func limitOf(variant compute.VariantInfo, agreement, kept []Point) Limit {
	l := Limit{Variant: string(variant.Variant), Method: agreement[0].Method, From: math.NaN(), To: math.NaN(), Breaks: true}
	title, start := Title(l.Method), 0
	for i, p := range agreement {
		if p.Mean > agreement[start].Mean {
			start = i
		}
	}
	holds := func(i int) bool { return agreement[i].Mean >= compute.Alike && kept[i].Mean >= kept[start].Mean/2 }
	if !holds(start) {
		l.Sentence = fmt.Sprintf("%s gives another picture at every level that was tried.", title)
		return l
	}
	var breaks []string
	reach := func(step int) float64 {
		i := start + step
		for ; i >= 0 && i < len(agreement); i += step {
			if !holds(i) {
				breaks = append(breaks, breakAt(agreement[i], kept[i], kept[start]))
				break
			}
		}
		return agreement[i-step].Level
	}
	l.From, l.To = reach(-1), reach(1)
	l.Breaks = len(breaks) > 0
	switch {
	case !l.Breaks:
		l.Sentence = fmt.Sprintf("%s gives the same picture throughout, for %s from %g to %g.", title, variant.LevelName, l.From, l.To)
	case l.From == l.To:
		l.Sentence = fmt.Sprintf("%s gives its picture only for %s %g. It breaks %s.", title, variant.LevelName, l.From, strings.Join(breaks, ", and "))
	default:
		l.Sentence = fmt.Sprintf("%s gives the same picture for %s from %g to %g. It breaks %s.", title, variant.LevelName, l.From, l.To, strings.Join(breaks, ", and "))
	}
	return l
}

func breakAt(agreement, kept, keptAtStart Point) string {
	switch {
	case !slices.ContainsFunc(agreement.Trials, func(t Trial) bool { return t.Status != Failed }):
		return fmt.Sprintf("at %g, where it cannot run", agreement.Level)
	case agreement.Mean < compute.Alike:
		return fmt.Sprintf("at %g, where the likeness falls to %.0f%%", agreement.Level, math.Floor(100*agreement.Mean))
	}
	return fmt.Sprintf("at %g, where it keeps %.0f%% of the neighbours instead of %.0f%%", kept.Level, 100*kept.Mean, 100*keptAtStart.Mean)
}
