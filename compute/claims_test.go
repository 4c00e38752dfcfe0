package compute_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// These tests measure what docs/failure-modes.md claims, against the generators' ground truth.
var full = flag.Bool("full", false, "measure the claims on 30 samples and all the digits")

// sample is a data set with its cached stages.
type sample struct {
	*dataset.Dataset
	data *compute.Data
}

func prepare(t *testing.T, d *dataset.Dataset) sample {
	t.Helper()
	data, err := compute.Prepare(t.Context(), d.X, compute.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return sample{d, data}
}

// samples returns two, or with -full thirty, from seeds that no constant was tuned on.
func samples(t *testing.T, name string, level float64) (all []sample) {
	count := 2
	if *full {
		count = 30
	}
	for i := range count {
		all = append(all, prepare(t, generate(t, name, level, 0, uint64(7001+i))))
	}
	return all
}

func (s sample) embed(t *testing.T, o compute.Options) *compute.Embedding {
	t.Helper()
	e, err := s.data.Embed(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func (s sample) qreg(e *compute.Embedding) float64 {
	qreg, _ := quality.Regression(e.Coords, s.Target)
	return qreg
}

func (s sample) trustworthiness(t *testing.T, o compute.Options) float64 {
	t.Helper()
	scores, err := s.data.Score(t.Context(), s.embed(t, o).Coords, compute.Truth{})
	if err != nil {
		t.Fatal(err)
	}
	return scores.Trustworthiness
}

func (s sample) jumps(i, j int) bool { return math.Abs(s.Target[i]-s.Target[j]) > math.Pi }

// heaviestRow is the largest share of a coordinate's squared weight that one row holds.
func heaviestRow(y *mat.Dense) (share float64) {
	for j := range y.RawMatrix().Cols {
		column := mat.Col(nil, j, y)
		share = max(share, math.Pow(floats.Norm(column, math.Inf(1))/floats.Norm(column, 2), 2))
	}
	return share
}

func atMost(t *testing.T, what string, got, limit float64) {
	t.Helper()
	t.Logf("%s: %.3f", what, got)
	if !(got <= limit) {
		t.Errorf("%s is over %g", what, limit)
	}
}

func TestClaimDefaultsUnrollThePlainRoll(t *testing.T) {
	rolls := samples(t, "density", 3500)
	for _, c := range []struct {
		method compute.Method
		limit  float64
	}{
		{compute.Isomap, 0.45}, {compute.LLE, 1.3}, {compute.Laplacian, 1}, {compute.Diffusion, 1},
		{compute.LTSA, 1}, {compute.Hessian, 1}, {compute.MLLE, 1},
	} {
		var sum, heaviest float64
		for _, s := range rolls {
			e := s.embed(t, compute.Options{Method: c.method})
			sum, heaviest = sum+s.qreg(e), max(heaviest, heaviestRow(e.Coords))
		}
		atMost(t, fmt.Sprint(c.method, ", mean Q_reg"), sum/float64(len(rolls)), c.limit)
		atMost(t, fmt.Sprint(c.method, ", heaviest row"), heaviest, 0.1)
	}
}

// The reference tests hold k = 12 to scikit-learn's answer.
func TestClaimDefaultsAndRepairSuitDigits(t *testing.T) {
	specs := []dataset.Spec{{Name: "mnist-ones", N: 1000}}
	if *full {
		specs = append(specs, dataset.Spec{Name: "mnist-ones", N: 6742}, dataset.Spec{Name: "mnist", N: 3000}, dataset.Spec{Name: "mnist", N: 10000})
	}
	for _, spec := range specs {
		s := prepare(t, generate(t, spec.Name, 0, spec.N, 0))
		for _, m := range []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion, compute.KernelPCA} {
			what, o := fmt.Sprintf("%s %d, %s", spec.Name, spec.N, m), compute.Options{Method: m}
			e := s.embed(t, o)
			atMost(t, what+", heaviest row", heaviestRow(e.Coords), 0.1)
			if e.Options.K > 0 {
				chosen := s.trustworthiness(t, o)
				atMost(t, what+", trustworthiness lost against k = 12", s.trustworthiness(t, o.With("k", 12))-chosen, 0.02)
				atMost(t, what+", trustworthiness lost by repair", chosen-s.trustworthiness(t, o.With("repair", 1)), 0.01)
			}
		}
	}
}

func TestNoDefaultSitsOnOneDigit(t *testing.T) {
	for _, spec := range []dataset.Spec{{Name: "mnist-ones", N: 1000}, {Name: "mnist", N: 500}} {
		s := prepare(t, generate(t, spec.Name, 0, spec.N, 0))
		eachMethod(t, func(t *testing.T, m compute.Method) {
			e := s.embed(t, compute.Options{Method: m})
			atMost(t, spec.Name+", heaviest row", heaviestRow(e.Coords), 0.1)
			if !mat.Equal(s.embed(t, e.Options).Coords, e.Coords) {
				t.Errorf("%+v gives other coordinates", e.Options)
			}
		})
	}
}

func TestClaimRepairUnrollsHardRolls(t *testing.T) {
	for _, c := range []struct {
		name         string
		level, limit float64
	}{{"density", 3500, 0.42}, {"density", 1000, 0.6}, {"noise", 0.5, 0.6}, {"density", 500, 0.6}, {"noise", 1, 0.6}, {"scaling", 0.25, 0.6}} {
		rolls := samples(t, c.name, c.level)
		var textbook, repaired, removed, innocent float64
		for _, s := range rolls {
			e := s.embed(t, compute.Options{Repair: true})
			repaired += s.qreg(e) / float64(len(rolls))
			for _, edge := range e.Removed {
				if removed++; !s.jumps(edge[0], edge[1]) {
					innocent++
				}
			}
			if *full {
				textbook += s.qreg(s.embed(t, compute.Options{})) / float64(len(rolls))
			}
		}
		what := fmt.Sprint(c.name, " ", c.level)
		atMost(t, what+", mean Q_reg", repaired, c.limit)
		atMost(t, what+", share of good edges among those removed", innocent/max(removed, 1), 0.2)
		if *full {
			t.Logf("%s, mean Q_reg without repair: %.3f", what, textbook)
		}
	}
}

func TestClaimRepairSparesClosedShapes(t *testing.T) {
	for _, c := range []struct {
		name  string
		level float64
	}{{"torus", 0}, {"torus", 0.1}, {"torus", 0.4}, {"torus", 0.8}, {"toroidal-helix", 8}, {"punctured-sphere", 1}} {
		removed := 0
		for _, s := range samples(t, c.name, c.level) {
			for _, k := range []int{0, 6, 20} {
				removed += len(s.embed(t, compute.Options{Method: compute.Laplacian, K: k, Repair: true}).Removed)
			}
		}
		atMost(t, fmt.Sprint(c.name, " ", c.level, ", edges removed"), float64(removed), 0)
	}
}

func TestClaimShortCircuitsAreFlagged(t *testing.T) {
	levels, ks := map[string][]float64{"density": {250, 1000}, "noise": {0.25, 1.5}, "hole": {0.4}, "scaling": {0.125}, "dimension": {3, 5}}, []int{6, 12}
	if *full {
		ks = []int{5, 6, 8, 12, 20}
		levels = map[string][]float64{
			"density": {250, 500, 1000, 2000, 3500}, "noise": {0.25, 0.5, 1, 1.5, 2}, "hole": {0.4, 0.8},
			"scaling": {0.125, 0.25, 0.5, 4, 8}, "dimension": {2, 3, 4, 5, 7},
		}
	}
	var ruined, missed, clean, alarms float64
	for name, levels := range levels {
		for _, level := range levels {
			var count, flagged float64
			for _, s := range samples(t, name, level) {
				for _, k := range ks {
					e := s.embed(t, compute.Options{K: k, Dims: s.Dims})
					found, jumps := 0.0, false
					if slices.Contains(kindsOf(diagnose(t, e)), compute.ShortCircuit) {
						found = 1
					}
					e.Graph().DoNonZero(func(i, j int, _ float64) { jumps = jumps || s.jumps(i, j) })
					if !jumps {
						clean, alarms = clean+1, alarms+found
					} else if s.qreg(e) > 0.7 {
						count, flagged = count+1, flagged+found
					}
				}
			}
			t.Logf("%s %g: flagged %g of %g ruined", name, level, flagged, count)
			ruined, missed = ruined+count, missed+count-flagged
		}
	}
	atMost(t, fmt.Sprintf("share missed of %g ruined rolls", ruined), missed/ruined, 0.1)
	atMost(t, fmt.Sprintf("share flagged of %g rolls with none", clean), alarms/clean, 0.1)
}

func TestClaimOtherShapesRaiseNoAlarm(t *testing.T) {
	var count, alarms float64
	for name, levels := range map[string][]float64{
		"torus": {0.05, 0.1, 0.4}, "s-curve": {0.1}, "twin-peaks": {2}, "linked-clusters": {0.8}, "toroidal-helix": {8},
	} {
		for _, level := range levels {
			for _, s := range samples(t, name, level) {
				if count++; slices.Contains(kindsOf(diagnose(t, s.embed(t, compute.Options{Method: compute.Laplacian}))), compute.ShortCircuit) {
					alarms++
				}
			}
		}
	}
	atMost(t, fmt.Sprintf("share flagged of %g samples", count), alarms/count, 0.1)
}
