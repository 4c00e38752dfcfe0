package report

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
)

// Run finishes a study in a folder, starting from the records there. It then
// writes the results of all complete experiments in the folder, and returns those.
func Run(ctx context.Context, dir string, s *study.Study, runner compute.Runner, report func(study.Progress)) (*study.Study, error) {
	f := folder(dir)
	if err := f.admit(s); err != nil {
		return nil, err
	}
	defer f.clearDrafts(s)
	if err := f.start(s); err != nil {
		return nil, err
	}
	if err := f.loadRecords(s); err != nil {
		return nil, err
	}
	err := s.Run(ctx, runner, func(sample study.Sample, fits []study.Fit) error { return f.save(s, sample, fits) }, report)
	if err != nil {
		return nil, err
	}
	return f.publish(ctx, s.Experiments[0].Variant)
}

// Merge copies into a folder the studies in others, which must be complete and
// share their settings. It then writes and returns the results, as Run does.
func Merge(ctx context.Context, dir string, sources []string) (*study.Study, error) {
	all, err := combine(sources)
	if err != nil {
		return nil, err
	}
	f := folder(dir)
	if err := f.admit(all); err != nil {
		return nil, err
	}
	defer f.clearDrafts(all)
	if err := f.start(all); err != nil {
		return nil, err
	}
	for _, e := range all.Experiments {
		for _, sample := range all.Samples(e) {
			if err := errors.Join(ctx.Err(), f.save(all, sample, all.Fits(sample))); err != nil {
				return nil, err
			}
		}
	}
	return f.publish(ctx, all.Experiments[0].Variant)
}

func combine(sources []string) (*study.Study, error) {
	var (
		seen        []settings
		experiments []study.Experiment
		parts       []*study.Study
	)
	for _, source := range sources {
		part, err := Load(source)
		if err != nil {
			return nil, err
		}
		for _, e := range part.Experiments {
			if !part.Complete(e) {
				return nil, fmt.Errorf("the %s experiment in %s is unfinished: run its command again first", e.Variant, source)
			}
			own := settingsOf(part, e)
			for _, earlier := range seen {
				if difference := own.differences(earlier); difference != "" {
					return nil, fmt.Errorf("%s has other settings than the folders before it (%s): leave it out", source, difference)
				}
			}
			seen, experiments = append(seen, own), append(experiments, e)
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return nil, errors.New("there is nothing to merge: name the folders")
	}
	all, err := study.New(parts[0].Protocol, experiments)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		for _, e := range part.Experiments {
			for _, sample := range part.Samples(e) {
				all.Set(sample, part.Fits(sample))
			}
		}
	}
	return all, nil
}

// start claims the study's experiments.
func (f folder) start(s *study.Study) error {
	for _, e := range s.Experiments {
		if _, err := os.Stat(f.settingsFile(e.Variant)); err == nil {
			continue
		}
		if err := f.putJSON(e.Variant, f.settingsFile(e.Variant), settingsOf(s, e)); err != nil {
			return err
		}
	}
	return nil
}

func (f folder) save(s *study.Study, sample study.Sample, fits []study.Fit) error {
	return f.putJSON(sample.Variant, f.recordFile(sample), record{s.Protocol, fits})
}

func (f folder) clearDrafts(s *study.Study) {
	for _, e := range s.Experiments {
		_ = os.RemoveAll(f.drafts(e.Variant)) // The next run tries again.
	}
}

// publish writes the results by way of one experiment's drafts. Another run may
// complete an experiment meanwhile, and its results must not be replaced by
// older ones, so publish repeats until it finds nothing new.
func (f folder) publish(ctx context.Context, variant string) (*study.Study, error) {
	for published := -1; ; {
		s, err := Load(string(f))
		if err != nil {
			return nil, err
		}
		s.Experiments = slices.DeleteFunc(s.Experiments, func(e study.Experiment) bool { return !s.Complete(e) })
		if len(s.Experiments) == published {
			return s, nil
		}
		files, err := results(ctx, s)
		if err != nil {
			return nil, err
		}
		for _, name := range resultNames() {
			if contents, made := files[name]; made {
				if err := f.put(variant, f.file(name), contents); err != nil {
					return nil, err
				}
			}
		}
		published = len(s.Experiments)
	}
}
