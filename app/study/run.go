package study

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Progress describes a run just after it finished a sample.
type Progress struct {
	Sample
	LevelDone bool          // The sample was the last of its level.
	Done      float64       // This share of the work is finished, counting earlier runs.
	Left      time.Duration // It is estimated from this run's pace.
}

// Run fits all samples that the study lacks. After each it calls save, and only
// then adds it to the study and calls report, whose calls do not overlap. The
// fits do not depend on their order, so a cancelled run can be continued.
func (s *Study) Run(ctx context.Context, runner compute.Runner, save func(Sample, []Fit) error, report func(Progress)) error {
	r := &run{Study: s, save: save, report: report, started: time.Now(), pending: map[Sample]int{}}
	largest := 1
	for _, e := range s.Experiments {
		for _, sample := range s.Samples(e) {
			largest = max(largest, s.Rows(sample))
			r.total += s.cost(sample)
			if s.Fits(sample) == nil {
				r.left += s.cost(sample)
				r.pending[sample.tuning()]++
			}
		}
	}
	if s.Data != nil { // All levels of a trial start from one untouched sample.
		runner.Cache = compute.NewCache(compute.DefaultCacheBudget)
		if err := s.Data.check(ctx, runner); err != nil {
			return err
		}
	}
	r.fitter = newFitter(runner, s.Measures(), largest)

	// While one level waits for the last fit of its search, another keeps the cores busy.
	levels, ctx := errgroup.WithContext(ctx)
	levels.SetLimit(min(2, r.width))
	for _, e := range s.Experiments {
		for _, level := range e.Levels {
			levels.Go(func() error { return r.level(ctx, Sample{e.Variant, level, Tuning}) })
		}
	}
	return levels.Wait()
}

// Done is the finished share of the study's work.
func (s *Study) Done() float64 {
	var done, total float64
	for _, e := range s.Experiments {
		for _, sample := range s.Samples(e) {
			total += s.cost(sample)
			if s.Fits(sample) != nil {
				done += s.cost(sample)
			}
		}
	}
	return done / total
}

// cost is roughly proportional to the time that a sample takes.
func (s *Study) cost(sample Sample) float64 {
	const searchToTrial = 8
	cost := math.Pow(float64(s.Rows(sample)), 1.5)
	if sample.Trial == Tuning {
		cost *= searchToTrial
	}
	return cost
}

func (s Sample) tuning() Sample { return Sample{s.Variant, s.Level, Tuning} }

type run struct {
	*Study
	fitter
	save    func(Sample, []Fit) error
	report  func(Progress)
	started time.Time

	reporting             sync.Mutex
	total, left, finished float64        // These are the costs of the study, of what it lacks, and of what this run did.
	pending               map[Sample]int // It counts the samples to do at each level, by its tuning sample.
}

func (r *run) level(ctx context.Context, tuning Sample) error {
	if r.Tunes() {
		if err := r.sample(ctx, tuning, func(d *dataset.Dataset) []Candidate { return grids(d, r.Curves()) }); err != nil {
			return err
		}
	}
	var chosen []Candidate
	for _, curve := range r.Curves() {
		for _, m := range r.Measures() {
			if c := r.Chosen(tuning.Variant, tuning.Level, curve, m); !slices.Contains(chosen, c) {
				chosen = append(chosen, c)
			}
		}
	}
	trials, ctx := errgroup.WithContext(ctx)
	trials.SetLimit(r.width)
	for trial := 1; trial <= r.Trials; trial++ {
		trials.Go(func() error {
			return r.sample(ctx, Sample{tuning.Variant, tuning.Level, trial}, func(*dataset.Dataset) []Candidate { return chosen })
		})
	}
	return trials.Wait()
}

func (r *run) sample(ctx context.Context, sample Sample, candidates func(*dataset.Dataset) []Candidate) error {
	if err := ctx.Err(); err != nil || r.Fits(sample) != nil {
		return err
	}
	loaded, err := r.runner.Load(ctx, r.Pipeline(sample))
	if err != nil {
		return err
	}
	fits, err := r.fitAll(ctx, loaded, candidates(loaded.Data))
	if err != nil {
		return fmt.Errorf("%s at level %g: %w", sample.Variant, sample.Level, err)
	}
	if err := r.save(sample, fits); err != nil {
		return err
	}
	r.Set(sample, fits)

	r.reporting.Lock()
	defer r.reporting.Unlock()
	r.finished += r.cost(sample)
	r.left = max(0, r.left-r.cost(sample))
	r.pending[sample.tuning()]--
	left := time.Duration(float64(time.Since(r.started)) * r.left / r.finished)
	r.report(Progress{sample, r.pending[sample.tuning()] == 0, 1 - r.left/r.total, left})
	return nil
}
