package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Best returns the fit of a curve with the lowest error, and false if it has
// none. A failed fit wins only if all failed. Of scores that differ by rounding
// alone, as Q_reg does with t, the first wins.
func Best(fits []Fit, curve string, m Measure) (best Fit, found bool) {
	const rounding = 1e-9
	for _, f := range fits {
		if f.Method != curve {
			continue
		}
		better := f.Scores[m] < best.Scores[m]*(1-rounding)
		if failed := f.Status == Failed; failed != (best.Status == Failed) {
			better = !failed
		}
		if better || !found {
			best, found = f, true
		}
	}
	return best, found
}

// Point is a method's result at one level, over the trials done so far.
type Point struct {
	Variant string
	Level   float64
	Measure Measure
	Candidate
	Trials       []Trial
	Mean, StdErr float64 // The mean is NaN without a trial, and the error without two.
}

// Trial is a fit to one fresh sample.
type Trial struct {
	Sample
	Fit
}

// Parameters spells those that the point's trials ran with. Where the methods chose, they are the first trial's.
func (p Point) Parameters() string {
	if len(p.Trials) > 0 && p.Trials[0].Used != "" {
		return p.Trials[0].Used
	}
	return p.Candidate.Parameters()
}

// Chosen returns the candidate of a curve that the trials at a level run: the best of the search, if there is one.
func (s *Study) Chosen(variant string, level float64, curve string, m Measure) Candidate {
	if !s.Tunes() {
		return Candidate{Method: curve}
	}
	best, _ := Best(s.Fits(Sample{variant, level, Tuning}), curve, m)
	return best.Candidate
}

// Point sums up the trials of the chosen candidate.
func (s *Study) Point(variant string, level float64, curve string, m Measure) Point {
	p := Point{Variant: variant, Level: level, Measure: m, Candidate: s.Chosen(variant, level, curve, m), Mean: math.NaN(), StdErr: math.NaN()}
	var scores []float64
	for trial := 1; trial <= s.Trials; trial++ {
		sample := Sample{variant, level, trial}
		for _, f := range s.Fits(sample) {
			if f.Candidate == p.Candidate {
				p.Trials = append(p.Trials, Trial{sample, f})
				scores = append(scores, f.Scores[m])
			}
		}
	}
	if len(scores) > 0 {
		mean, deviation := stat.MeanStdDev(scores, nil)
		p.Mean, p.StdErr = mean, stat.StdErr(deviation, float64(len(scores)))
	}
	return p
}

// Curve returns a method's points that have trials, by ascending level.
func (s *Study) Curve(e Experiment, curve string, m Measure) []Point {
	var points []Point
	for _, level := range e.Levels {
		if p := s.Point(e.Variant, level, curve, m); len(p.Trials) > 0 {
			points = append(points, p)
		}
	}
	return points
}

// Troubled counts the trials whose fit failed or was degenerate.
func (p Point) Troubled() int {
	count := 0
	for _, t := range p.Trials {
		if t.Status != OK {
			count++
		}
	}
	return count
}

// Tally counts the fits of a curve in an experiment by their status, on the tuning samples and in the trials.
func (s *Study) Tally(e Experiment, curve string) (tuning, trials map[Status]int) {
	tuning, trials = map[Status]int{}, map[Status]int{}
	for _, sample := range s.Samples(e) {
		counts := trials
		if sample.Trial == Tuning {
			counts = tuning
		}
		for _, f := range s.Fits(sample) {
			if f.Method == curve {
				counts[f.Status]++
			}
		}
	}
	return tuning, trials
}

// TrialStatuses counts the fits of all methods in all trials by their status.
func (s *Study) TrialStatuses() map[Status]int {
	counts := map[Status]int{}
	for _, e := range s.Experiments {
		for _, method := range s.Methods {
			_, trials := s.Tally(e, method)
			for status, count := range trials {
				counts[status] += count
			}
		}
	}
	return counts
}

// wild is half the range of the roll's angle. A larger Q_reg is worse than any
// guess of the middle, and comes from a few rows that lie far from the rest.
const wild = 1.5 * math.Pi

// Ceiling is the top of an axis that shows all of the roll's scores but the wild ones.
func Ceiling(scores []float64) float64 { return ceiling(scores, wild) }

func ceiling(scores []float64, wild float64) float64 {
	top := 0.0
	for _, score := range scores {
		if score <= wild {
			top = max(top, score)
		}
	}
	if top == 0 {
		return 1
	}
	return 1.06 * top
}

// Ceiling is the top of an axis that shows an experiment's means and error bars, but for the wild ones.
func (s *Study) Ceiling(e Experiment, m Measure) float64 {
	var scores []float64
	for _, curve := range s.Curves() {
		for _, p := range s.Curve(e, curve, m) {
			scores = append(scores, p.Mean, p.Mean+p.StdErr)
		}
	}
	if s.Data == nil || m != QReg || len(scores) == 0 {
		return Ceiling(scores)
	}
	// A user's target may have any range, so there a wild score is one far above the others.
	slices.Sort(scores)
	return ceiling(scores, 3*scores[len(scores)*3/4])
}
