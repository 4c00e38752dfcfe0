package study

import (
	"fmt"
	"math"
	"slices"
)

// Outcome says how a finding of the paper fared.
type Outcome string

// A finding agrees if all its checks hold, and partly agrees if at least half do.
const (
	Agrees    Outcome = "agrees"
	Partly    Outcome = "partly agrees"
	Disagrees Outcome = "disagrees"
	Untested  Outcome = "not tested" // The study lacks the levels, methods or trials.
)

// Verdict sets one of the paper's findings beside the study's numbers.
type Verdict struct {
	Variant string // It is empty for a finding about all experiments.
	Claim   string
	Rule    string
	Checks  []Check
	Outcome Outcome
}

// Check is one comparison that a rule calls for.
type Check struct {
	Numbers string
	Holds   bool
}

// Verdicts judges each of the paper's findings by the experiments that are complete.
func (s *Study) Verdicts() []Verdict {
	var verdicts []Verdict
	for _, c := range claims() {
		j := &judge{study: s}
		for _, e := range s.Experiments {
			if (c.variant == "" || c.variant == e.Variant) && s.Complete(e) {
				j.experiments = append(j.experiments, e)
			}
		}
		if len(j.experiments) > 0 {
			c.test(j)
		}
		verdicts = append(verdicts, Verdict{c.variant, c.text, c.rule, j.checks, outcome(j.checks)})
	}
	return verdicts
}

func outcome(checks []Check) Outcome {
	holding := 0
	for _, c := range checks {
		if c.Holds {
			holding++
		}
	}
	switch {
	case len(checks) == 0:
		return Untested
	case holding == len(checks):
		return Agrees
	case 2*holding >= len(checks):
		return Partly
	}
	return Disagrees
}

// judge gathers the checks of one claim. Whatever the study lacks is NaN to it.
type judge struct {
	study       *Study
	experiments []Experiment
	checks      []Check
}

// check records a comparison, unless one of the numbers in it is missing.
func (j *judge) check(holds bool, format string, args ...any) {
	for _, arg := range args {
		switch v := arg.(type) {
		case float64:
			if math.IsNaN(v) {
				return
			}
		case estimate:
			if math.IsNaN(v.mean + v.err) {
				return
			}
		}
	}
	j.checks = append(j.checks, Check{fmt.Sprintf(format, args...), holds})
}

// estimate is a mean and its standard error.
type estimate struct{ mean, err float64 }

func (e estimate) String() string { return fmt.Sprintf("%.3g\u00a0±\u00a0%.2g", e.mean, e.err) }

// clearlyBelow asks for a gap of two standard errors of the difference.
func (e estimate) clearlyBelow(other estimate) bool {
	return other.mean-e.mean > 2*math.Hypot(e.err, other.err)
}

// levels returns those of the claim's experiment that pass the test.
func (j *judge) levels(keep func(level float64) bool) []float64 {
	return slices.DeleteFunc(slices.Clone(j.experiments[0].Levels), func(level float64) bool { return !keep(level) })
}

// score averages a curve over some levels. The levels share their seeds, so
// their errors are averaged too, which is the cautious bound.
func (j *judge) score(curve string, m Measure, levels ...float64) estimate {
	var sum estimate
	for _, level := range levels {
		p := j.study.Point(j.experiments[0].Variant, level, curve, m)
		sum = estimate{sum.mean + p.Mean, sum.err + p.StdErr}
	}
	return estimate{sum.mean / float64(len(levels)), sum.err / float64(len(levels))}
}

// loss places a score between the floor, at 0, and PCA, at 1.
func (j *judge) loss(curve string, m Measure, levels ...float64) float64 {
	floor := j.score(Floor, m, levels...).mean
	return (j.score(curve, m, levels...).mean - floor) / (j.score(pca, m, levels...).mean - floor)
}
