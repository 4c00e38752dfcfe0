package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/study/report"
	"github.com/unroll-app/unroll/compute"
)

// Study is the window's copy of a study, which may be no more than a plan.
type Study struct {
	*study.Study
	// Dir is the folder that it runs in or came from. It is empty for a plan.
	Dir string
	// Left is the time that a run still needs, or 0 if that is not known yet.
	Left time.Duration

	scheduler *Scheduler
	runner    compute.Runner
	job       *Job
	// reported says that a run has ended well, so the folder has its report.
	reported bool
	search   Derived[searchKey, []study.Fit]
	subject  Derived[compute.SampleKey, *study.Subject]
	// followed is the data that the plan was last made for.
	followed *study.Subject
	// quick holds the plan's quick runs, by variant, and quickJob is the one under way.
	quick    map[string]*study.Study
	quickJob *Job
}

type searchKey struct {
	sample  compute.SampleKey
	methods string
}

// Running reports whether a run is under way.
func (s *Study) Running() bool { return s.job != nil }

// Pausing reports whether a run is winding down.
func (s *Study) Pausing() bool { return s.job != nil && s.job.ctx.Err() != nil }

// Finished reports whether there is nothing left to compute or to write.
func (s *Study) Finished() bool { return s.reported }

// Pause stops the run. All finished samples are in the folder already.
func (s *Study) Pause() { s.job.Cancel() }

// Follow makes a plan that has no folder yet concern the data on show. The paper's rolls get the paper's study.
func (s *Study) Follow(sample *Sample) {
	if sample == nil {
		return
	}
	var subject *study.Subject
	if !sample.Info().Study || len(sample.Preparation.Rows) > 0 {
		untouched := sample.Varied("")
		described, ready, _ := s.subject.Get(s.scheduler, untouched.SampleKey(), func(context.Context) (*study.Subject, error) {
			return study.NewSubject(sample.Sample), nil
		})
		if subject = described; !ready {
			return
		}
	}
	if subject != s.followed {
		if s.followed = subject; s.Dir == "" {
			s.PlanUsual()
		}
	}
}

// PlanUsual replaces the study, which must not be running, by the usual plan for the data that it follows.
func (s *Study) PlanUsual() {
	p := study.Paper()
	p.Data = s.followed
	s.Plan(p, p.Usual())
}

// Shown returns the study whose curves to show for an experiment. Until there
// is a folder, that is a quick run, which fills in by itself.
func (s *Study) Shown(e study.Experiment) *study.Study {
	if s.Dir != "" {
		return s.Study
	}
	if s.quick[e.Variant] == nil {
		s.quickJob.Cancel()
		maps.DeleteFunc(s.quick, func(_ string, run *study.Study) bool { return run.Done() < 1 })
		run := s.Quick(e)
		s.quick[e.Variant] = run
		s.quickJob = start(s.scheduler, func(ctx context.Context) (struct{}, error) {
			keep := func(study.Sample, []study.Fit) error { return nil }
			return struct{}{}, run.Run(ctx, s.runner, keep, func(study.Progress) { s.scheduler.Post(func() {}) })
		}, func(_ struct{}, err error) {
			if err != nil && !errors.Is(err, context.Canceled) {
				s.scheduler.notices.Fail(err)
			}
		})
	}
	return s.quick[e.Variant]
}

// Plan replaces the study, which must not be running, by a plan.
func (s *Study) Plan(p study.Protocol, experiments []study.Experiment) {
	plan, err := study.New(p, experiments)
	if err != nil {
		s.scheduler.notices.Fail(err)
		return
	}
	s.adopt("", plan)
}

// Open replaces the study, which must not be running, by the one in a folder.
func (s *Study) Open(dir string) {
	Go(s.scheduler, "", func(context.Context) (*study.Study, error) { return report.Load(dir) }, func(loaded *study.Study) {
		if !s.Running() {
			s.adopt(dir, loaded)
		}
	})
}

func (s *Study) adopt(dir string, loaded *study.Study) {
	s.quickJob.Cancel()
	s.quick = map[string]*study.Study{}
	s.Study = loaded
	s.Dir = dir
	s.reported = dir != "" && loaded.Done() == 1 && report.Exists(dir)
}

// Run starts or resumes the study in a folder, as the command line would.
func (s *Study) Run(dir string) {
	plan := s.Study
	if s.Running() {
		return
	}
	s.quickJob.Cancel()
	s.Dir = dir
	s.Left = 0
	s.job = start(s.scheduler, func(ctx context.Context) (*study.Study, error) {
		return report.Run(ctx, dir, plan, s.runner, func(p study.Progress) { s.scheduler.Post(func() { s.Left = p.Left }) })
	}, func(_ *study.Study, err error) {
		s.job = nil
		switch {
		case err == nil:
			s.reported = true
			s.scheduler.notices.Say("The study is finished: see " + filepath.Join(dir, report.Page))
		case !errors.Is(err, context.Canceled):
			s.scheduler.notices.Fail(err)
			if plan.Done() == 0 {
				s.Dir = "" // Another folder, or other settings, can then be chosen.
			}
		}
	})
}

// Tuning returns the search of the whole grid at one level: the study's, or else
// one that is made in the background. It is nil until that is done.
func (s *Study) Tuning(variant string, level float64) ([]study.Fit, error) {
	sample := study.Sample{Variant: variant, Level: level, Trial: study.Tuning}
	if fits := s.Fits(sample); fits != nil {
		s.search.Reset()
		return fits, nil
	}
	pipeline, curves := s.Pipeline(sample), s.Curves()
	fits, ready, err := s.search.Get(s.scheduler, searchKey{pipeline.SampleKey(), fmt.Sprint(curves)}, func(ctx context.Context) ([]study.Fit, error) {
		return study.Search(ctx, s.runner.Processor, pipeline, curves)
	})
	if !ready {
		return nil, err
	}
	return fits, nil
}

// Explore opens one of the study's samples with a view for each candidate, and
// focuses the first. Of a method's plain and repaired forms, the first is shown.
func (w *Workspace) Explore(sample study.Sample, candidates []study.Candidate) {
	setup := Setup{Pipeline: w.Study.Pipeline(sample)}
	var look Look
	for _, c := range candidates {
		o := c.Options()
		if c.Method != study.Floor && !slices.ContainsFunc(setup.Methods, func(shown compute.Options) bool { return shown.Method == o.Method }) {
			setup.Methods = append(setup.Methods, o)
		}
	}
	look.Focus = string(setup.Methods[0].Method)
	slices.SortFunc(setup.Methods, func(a, b compute.Options) int { return study.Index(string(a.Method)) - study.Index(string(b.Method)) })
	w.Restore(State{Setup: setup, Look: look})
}

// start sets up the study that a launch names, or else the plan of the paper's.
func (s *Study) start(dir string) error {
	if dir == "" {
		s.PlanUsual()
		return nil
	}
	loaded, err := report.Load(dir)
	if err == nil {
		s.adopt(dir, loaded)
	}
	return err
}
