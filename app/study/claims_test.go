package study

import (
	"math"
	"testing"
)

// invent fills the full study with the scores that loss implies, a little apart from trial to trial.
func invent(t *testing.T, loss func(variant string, level float64, method string, m Measure) float64) *Study {
	s := plan(t, Paper(), Paper().Usual()...)
	for _, e := range s.Experiments {
		for _, sample := range s.Samples(e) {
			var fits []Fit
			for _, curve := range s.Curves() {
				f := Fit{Candidate: Candidate{Method: curve}, Status: OK}
				jitter := 0.002 * float64(sample.Trial%2)
				for _, m := range Paper().Measures() {
					switch curve {
					case Floor:
					case pca:
						f.Scores[m] = 1
					case lle:
						f.Scores[m] = loss(e.Variant, sample.Level, curve, m) + 2*jitter
					default:
						f.Scores[m] = loss(e.Variant, sample.Level, curve, m) + jitter
					}
				}
				fits = append(fits, f)
			}
			s.Set(sample, fits)
		}
	}
	return s
}

// asInThePaper is a world in which each of the paper's findings is true.
func asInThePaper(variant string, level float64, method string, m Measure) float64 {
	hard := map[string]bool{density: level < 2500, noise: isNoisy(level), scaling: isDistorted(level), dimension: level > 3}[variant]
	loss := 0.1
	switch {
	case hard && variant == dimension:
		return 1.1
	case hard && m == QClas && method == diffusion && variant != scaling:
		loss = 0.7
	case hard && method == isomap && variant == scaling:
		loss = 0.7
	case hard:
		loss = 0.9
	case variant == noise && (method == isomap || method == lle):
		loss += level / 2
	case variant == hole:
		loss += level / 10
	}
	if m == QClas {
		return loss / 2
	}
	return loss
}

func TestEachRuleAgreesWithThePapersWorldAndNotWithAnother(t *testing.T) {
	for _, v := range invent(t, asInThePaper).Verdicts() {
		if v.Outcome != Agrees {
			t.Errorf("in the paper's world, %q %s: %v", v.Claim, v.Outcome, v.Checks)
		}
	}
	contrary := invent(t, func(variant string, level float64, method string, m Measure) float64 {
		switch {
		case variant == hole:
			return level
		case m == QClas:
			return 0.45
		case method == isomap && variant == noise:
			return 0.6 - level/10
		case method == diffusion && variant == density:
			return 0.1
		}
		return 0.2
	})
	for i, v := range contrary.Verdicts() {
		const lleIsUnstable = 1 // invent's jitter makes it so in every world
		if v.Outcome == Agrees && i != lleIsUnstable {
			t.Errorf("in a contrary world, %q %s: %v", v.Claim, v.Outcome, v.Checks)
		}
	}
}

func TestWhatWasNotRunIsNotJudged(t *testing.T) {
	s := finish(t, plan(t, Protocol{Methods: []string{pca}, Trials: 2, N: 50, Seed: 1}, Experiment{Variant: noise}, Experiment{Variant: hole}, Experiment{Variant: dimension}))
	for _, v := range s.Verdicts() {
		if v.Outcome != Untested {
			t.Errorf("%q %s: %v", v.Claim, v.Outcome, v.Checks)
		}
	}
}

func TestMethodsThatNeverWorkedDoNotLastEquallyLong(t *testing.T) {
	const isomapLasts = 6
	if v := invent(t, func(string, float64, string, Measure) float64 { return 1 }).Verdicts()[isomapLasts]; v.Outcome != Untested {
		t.Errorf("%q %s: %v", v.Claim, v.Outcome, v.Checks)
	}
}

func TestOutcomes(t *testing.T) {
	yes, no := Check{Holds: true}, Check{}
	for want, checks := range map[Outcome][]Check{Agrees: {yes, yes}, Partly: {yes, no}, Disagrees: {yes, no, no}, Untested: nil} {
		if got := outcome(checks); got != want {
			t.Errorf("%v %s, want %s", checks, got, want)
		}
	}
}

func TestAWildScoreDoesNotRaiseTheCeiling(t *testing.T) {
	if top := Ceiling([]float64{0.3, 2.7, 1e4, math.NaN()}); top < 2.7 || top > 3 {
		t.Errorf("the ceiling is %v", top)
	}
}
