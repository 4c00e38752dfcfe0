package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/study/report"
	"github.com/unroll-app/unroll/compute"
)

// studyJob is the study command's flags.
type studyJob struct {
	*program
	study.Protocol
	in              *input
	dir             string
	variants, merge []string
	levels          []float64
	repair          bool
	policy          *compute.Policy
}

func (p *program) studyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study [FILE] -o DIR",
		Short: "Find where each method breaks, on the swiss roll or on your data",
		Long: `Repeat the five experiments of Mysling, Hauberg and Pedersen, and write tables,
figures and report.html to a folder. Given a file or a --dataset, run them on that
data instead, along with k and σ², and say where each method breaks.

After an interruption, the same command resumes. Runs of different variants can
share a folder, even at the same time, or be merged from several folders.`,
		Example: `  unroll study -o results
  unroll study table.csv -o table-study
  unroll study -o quick --variants noise --levels 0,0.5,1 --trials 3
  unroll study -o more --repair --methods pca,isomap,lle,ltsa
  unroll study -o all --merge node1/results,node2/results`,
		Args: atMostOneFile,
	}
	j := &studyJob{program: p, Protocol: study.Paper()}
	set := cmd.Flags()
	set.StringVarP(&j.dir, "output", "o", "", "keep the study in the folder `DIR`")
	set.StringSliceVar(&j.variants, "variants", j.variants, "run only the experiments `A,B`")
	set.Float64SliceVar(&j.levels, "levels", nil, "use the levels `X,Y` instead of each variant's own")
	set.StringSliceVar(&j.Methods, "methods", j.Methods, "compare the methods `A,B`, of "+strings.Join(study.AllMethods(), ", "))
	set.BoolVar(&j.repair, "repair", false, "add the repaired form of each method that has one")
	set.IntVar(&j.Trials, "trials", j.Trials, "score the best parameters on `N` fresh samples")
	set.IntVar(&j.N, "n", j.N, "draw `N` rows a sample, except for the roll's density; at most so many of a file")
	set.Uint64Var(&j.Seed, "seed", j.Seed, "draw the tuning sample with seed `S`, and trial i with S + i")
	set.StringSliceVar(&j.merge, "merge", nil, "run nothing, but combine the finished studies in the folders `A,B`")
	set.Lookup("levels").DefValue = ""
	j.in = dataInput(cmd)
	j.policy = backendFlag(cmd)
	complete(cmd, "variants", flags.Variants()...)
	complete(cmd, "methods", study.AllMethods()...)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if j.dir == "" {
			return errors.New("name the study's folder with -o, as in -o results")
		}
		if err := j.resolve(args); err != nil {
			return err
		}
		work := j.run
		if set.Changed("merge") {
			if j.hasData() {
				return errors.New("--merge takes its data from the folders: leave the data out")
			}
			for _, name := range []string{"variants", "levels", "methods", "repair", "trials", "n", "seed"} {
				if set.Changed(name) {
					return fmt.Errorf("--merge takes its settings from the folders: leave out --%s", name)
				}
			}
			work = func(ctx context.Context) (*study.Study, error) { return report.Merge(ctx, j.dir, j.merge) }
		}
		done, err := work(cmd.Context())
		if err == nil {
			j.sumUp(done)
		}
		return err
	}
	return cmd
}

func (j *studyJob) hasData() bool { return j.in.Source.Path != "" || j.in.Source.Spec.Name != "" }

// resolve checks the data, if there is any.
func (j *studyJob) resolve(args []string) error {
	switch {
	case slices.Contains(args, standardStream):
		return errors.New("a study reads its data again when it resumes: give a file instead of standard input")
	case len(args) > 0 || j.hasData():
		return j.in.resolve(args)
	}
	if name := cmp.Or(j.in.given(flags.File), j.in.given(flags.Preparation)); name != "" {
		return fmt.Errorf("--%s applies to your own data: give a file", name)
	}
	return nil
}

func (j *studyJob) run(ctx context.Context) (*study.Study, error) {
	processor, err := j.processor(*j.policy)
	if err != nil {
		return nil, err
	}
	defer processor.Close()
	runner := compute.Runner{Processor: processor}
	if j.hasData() {
		first := newRunner(processor)
		if _, err := j.in.read(ctx, first, j.console); err != nil {
			return nil, err
		}
		sample, err := j.in.load(ctx, first, j.console)
		if err != nil {
			return nil, err
		}
		j.Data = study.NewSubject(sample)
	}
	if j.repair {
		j.Methods = study.WithRepaired(j.Methods)
	}
	if j.variants == nil {
		for _, e := range j.Usual() {
			j.variants = append(j.variants, e.Variant)
		}
	}
	var experiments []study.Experiment
	for _, variant := range j.variants {
		experiments = append(experiments, study.Experiment{Variant: variant, Levels: j.levels})
	}
	s, err := study.New(j.Protocol, experiments)
	if err != nil {
		return nil, err
	}
	return report.Run(ctx, j.dir, s, runner, func(p study.Progress) {
		left := p.Left.Round(time.Second)
		if p.LevelDone {
			j.console.note("Finished %s %g: %.0f%% done, about %v left.", p.Variant, p.Level, 100*p.Done, left)
		}
		j.console.progress(fmt.Sprintf("%s %g, about %v left", p.Variant, p.Level, left), p.Done)
	})
}

func (j *studyJob) sumUp(s *study.Study) {
	counts, all := s.TrialStatuses(), 0
	var troubles []string
	for _, status := range study.Troubles() {
		all += counts[status]
		troubles = append(troubles, fmt.Sprintf("%d %s", counts[status], status))
	}
	for _, e := range s.Experiments {
		for _, limit := range s.Limits(e) {
			j.console.note("%s", limit.Sentence)
		}
	}
	j.console.note("Of %d fits in the trials: %s.", all+counts[study.OK], strings.Join(troubles, ", "))
	j.console.note("Wrote %s after %v.", filepath.Join(j.dir, report.Page), time.Since(j.console.started).Round(100*time.Millisecond))
}
