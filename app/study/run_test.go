package study

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func plan(t *testing.T, p Protocol, experiments ...Experiment) *Study {
	t.Helper()
	s, err := New(p, experiments)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func keep(Sample, []Fit) error { return nil }

func finish(t *testing.T, s *Study) *Study {
	t.Helper()
	if err := s.Run(t.Context(), compute.Runner{}, keep, func(Progress) {}); err != nil {
		t.Fatal(err)
	}
	return s
}

// The oracle spells the protocol out, with no sharing between fits.
func TestRunFollowsTheProtocol(t *testing.T) {
	scores := func(seed uint64, k int) Scores {
		d, _ := dataset.Generate(t.Context(), dataset.Spec{Name: dimension, Level: 3, N: 150, Seed: seed})
		e, err := compute.Embed(t.Context(), d.X, compute.Options{Method: compute.Isomap, K: k, Dims: 3})
		if err != nil {
			t.Fatal(err)
		}
		s, _ := compute.Truth{Class: d.Class, Target: d.Target}.Score(t.Context(), e.Coords)
		return Scores{s.QClas, s.QReg}
	}
	s := finish(t, plan(t, Protocol{Methods: []string{isomap}, Trials: 2, N: 150, Seed: 40}, Experiment{dimension, []float64{3}}))
	for _, m := range Paper().Measures() {
		var searched []float64
		for k := 4; k <= 20; k++ {
			searched = append(searched, scores(40, k)[m])
		}
		k := 4 + slices.Index(searched, slices.Min(searched))
		a, b := scores(41, k)[m], scores(42, k)[m]
		p := s.Point(dimension, 3, isomap, m)
		if p.K != k || len(p.Trials) != 2 || math.Abs(p.Mean-(a+b)/2) > 1e-12 || math.Abs(p.StdErr-math.Abs(a-b)/2) > 1e-12 {
			t.Errorf("%v: k = %d, %v ± %v; want k = %d and the trials %v and %v", m, p.K, p.Mean, p.StdErr, k, a, b)
		}
	}
}

func TestGridsAreThePapers(t *testing.T) {
	for curve, want := range map[string][]string{
		lle:                   {"k=4", "k=20"},
		isomap + repairSuffix: {"k=4", "k=20"},
		diffusion:             {"sigma2=0.75 t=1", "sigma2=5 t=25"},
		kernelPCA:             {"sigma2=2.083", "sigma2=133.3"},
		pca:                   {"", ""},
	} {
		all := grid(curve, 100.0/3)
		if got := []string{all[0].Parameters(), all[len(all)-1].Parameters()}; !slices.Equal(got, want) {
			t.Errorf("%s runs over %q, want %q", curve, got, want)
		}
	}
	if o := grid(isomap+repairSuffix, 1)[0].Options(); o != (compute.Options{Method: compute.Isomap, K: 4, Repair: true}) {
		t.Errorf("repaired Isomap has %+v", o)
	}
}

// Hessian eigenmaps needs over 35 neighbours in seven dimensions, so the whole grid fails.
func TestFailedFitsAreScoredAndCounted(t *testing.T) {
	s := finish(t, plan(t, Protocol{Methods: []string{"hessian"}, Trials: 3, N: 200, Seed: 1}, Experiment{dimension, []float64{7}}))
	p := s.Point(dimension, 7, "hessian", QReg)
	if spread := 2 * math.Pi / math.Sqrt(12); p.Troubled() != 3 || p.Trials[0].Error == "" || math.Abs(p.Mean-spread) > 0.1 {
		t.Errorf("got %+v, want three failures that score about the spread of θ, %.2f", p, spread)
	}
	if tuning, trials := s.Tally(s.Experiments[0], "hessian"); tuning[Failed] != 17 || trials[Failed] != 3 {
		t.Errorf("counted %v and %v", tuning, trials)
	}
}

func TestBestPrefersAnyFitToAFailureAndTheFirstOfEquals(t *testing.T) {
	fit := func(k int, score float64, status Status) Fit {
		return Fit{Candidate: Candidate{Method: lle, K: k}, Scores: Scores{score}, Status: status}
	}
	fits := []Fit{fit(4, 0.1, Failed), fit(5, 0.9, OK), fit(6, 0.5, Disconnected), fit(7, 0.5-1e-15, OK), fit(8, 0.2, Failed)}
	if best, _ := Best(fits, lle, QClas); best.K != 6 {
		t.Errorf("chose k = %d, want 6", best.K)
	}
	if _, found := Best(fits, isomap, QClas); found {
		t.Error("found a method that was not fitted")
	}
}

func TestACancelledRunContinuesWithoutRepeating(t *testing.T) {
	fresh := func() *Study {
		return plan(t, Protocol{Methods: []string{laplacian, pca}, Trials: 4, N: 60, Seed: 1}, Experiment{noise, []float64{0, 1, 2}})
	}
	s, reports := fresh(), []Progress{}
	ctx, cancel := context.WithCancel(t.Context())
	err := s.Run(ctx, compute.Runner{}, keep, func(p Progress) { reports = append(reports, p); cancel() })
	if !errors.Is(err, context.Canceled) || s.Complete(s.Experiments[0]) {
		t.Fatalf("the run went on after a cancel: %v", err)
	}
	if err := s.Run(t.Context(), compute.Runner{}, keep, func(p Progress) { reports = append(reports, p) }); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(s.fits, finish(t, fresh()).fits) {
		t.Error("the continued run differs from an unbroken one")
	}
	if last := reports[len(reports)-1]; len(reports) != 15 || last.Done < 0.999 || !last.LevelDone {
		t.Errorf("%d reports end in %+v, want one for each of 15 samples", len(reports), last)
	}
}

func TestAFailedSaveStopsTheRun(t *testing.T) {
	s, full := plan(t, Protocol{Methods: []string{pca}, Trials: 1, N: 50, Seed: 1}, Experiment{Variant: hole}), errors.New("disk full")
	if err := s.Run(t.Context(), compute.Runner{}, func(Sample, []Fit) error { return full }, func(Progress) {}); !errors.Is(err, full) || s.Done() != 0 {
		t.Errorf("got %v with %v done", err, s.Done())
	}
}

func TestSpellingDoesNotChangeAPlan(t *testing.T) {
	a := plan(t, Protocol{Methods: []string{pca, lle, pca}, Trials: 1, N: 50, Seed: 1}, Experiment{hole, []float64{0.5, 0, 0.5}}, Experiment{Variant: noise})
	b := plan(t, Protocol{Methods: []string{lle, pca}, Trials: 1, N: 50, Seed: 1}, Experiment{Variant: noise}, Experiment{hole, []float64{0, 0.5}})
	if !reflect.DeepEqual(a, b) || a.IsFull() || !plan(t, Paper(), Paper().Usual()...).IsFull() {
		t.Errorf("%+v and %+v", a, b)
	}
}
