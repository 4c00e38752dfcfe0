package workspace

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute"
)

// Search finds the methods' best parameters, by the scores that need no ground truth.
type Search struct {
	history   *History
	levels    *Levels
	scheduler *Scheduler
	job       *Job
}

// Running reports whether a search is under way.
func (s *Search) Running() bool { return slices.Contains(s.scheduler.Jobs, s.job) }

func isTunable(o compute.Options) bool { return Takes(o.Method, "k") || Takes(o.Method, "sigma2") }

// Possible reports whether some method has a parameter to search for.
func (s *Search) Possible() bool { return slices.ContainsFunc(s.history.setup.Methods, isTunable) }

// Start searches on the Setup's sample, and then sets all that it found as one
// step that can be undone. Any change of the Setup before that cancels it.
func (s *Search) Start(sample *Sample) {
	s.levels.Play(false)
	s.job.Cancel()
	asked := s.history.Setup().Methods
	s.job = Go(s.scheduler, "Finding the best parameters", func(ctx context.Context) ([]compute.Options, error) {
		best := slices.Clone(asked)
		for i, o := range asked {
			if !isTunable(o) {
				continue
			}
			part := compute.WithProgress(ctx, func(_ string, done float64) { Report(ctx, (float64(i)+done)/float64(len(asked))) })
			// A method that cannot run on this data keeps its parameters, and its view says why.
			if tuned, err := sample.Tune(part, judgedRows, o); err == nil {
				best[i] = tuned
			}
		}
		return best, ctx.Err()
	}, func(best []compute.Options) {
		s.history.Change(func(setup *Setup) {
			setup.Methods = best
			if variant, _ := setup.Vary.Variant.Info(); !variant.ChangesData() { // Its level would overrule what was found.
				setup.Pipeline = setup.Varied("")
			}
		})
		s.scheduler.notices.Say("Set the best parameters that were found. Undo takes them back.")
	})
}
