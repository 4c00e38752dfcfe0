package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/study/report"
	"github.com/unroll-app/unroll/compute"
)

// studyJob is the study command's flags.
type studyJob struct {
	*program
	study.Protocol
	dir             string
	variants, merge []string
	levels          []float64
	repair          bool
	policy          *compute.Policy
}

func (p *program) studyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study -o DIR",
		Short: "Repeat the experiments of Mysling, Hauberg and Pedersen",
		Long: `Repeat the five experiments of Mysling, Hauberg and Pedersen, and write tables,
figures and report.html to a folder.

After an interruption, the same command resumes. Runs of different variants can
share a folder, even at the same time, or be merged from several folders.`,
		Example: `  unroll study -o results
  unroll study -o quick --variants noise --levels 0,0.5,1 --trials 3
  unroll study -o more --repair --methods pca,isomap,lle,ltsa
  unroll study -o all --merge node1/results,node2/results`,
		Args: noArguments,
	}
	j := &studyJob{program: p, Protocol: study.Paper()}
	for _, e := range study.Experiments() {
		j.variants = append(j.variants, e.Variant)
	}
	flags := cmd.Flags()
	flags.StringVarP(&j.dir, "output", "o", "", "keep the study in the folder `DIR`")
	flags.StringSliceVar(&j.variants, "variants", j.variants, "run the experiments `A,B`")
	flags.Float64SliceVar(&j.levels, "levels", nil, "use the levels `X,Y` instead of each variant's own")
	flags.StringSliceVar(&j.Methods, "methods", j.Methods, "compare the methods `A,B`, of "+strings.Join(study.AllMethods(), ", "))
	flags.BoolVar(&j.repair, "repair", false, "add the repaired form of each method that has one")
	flags.IntVar(&j.Trials, "trials", j.Trials, "score the best parameters on `N` fresh samples")
	flags.IntVar(&j.N, "n", j.N, "draw `N` rows a sample, except for density")
	flags.Uint64Var(&j.Seed, "seed", j.Seed, "draw the tuning sample with seed `S`, and trial i with S + i")
	flags.StringSliceVar(&j.merge, "merge", nil, "run nothing, but combine the finished studies in the folders `A,B`")
	flags.Lookup("levels").DefValue = ""
	j.policy = backendFlag(cmd)
	complete(cmd, "variants", j.variants...)
	complete(cmd, "methods", study.AllMethods()...)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if j.dir == "" {
			return errors.New("name the study's folder with -o, as in -o results")
		}
		work := j.run
		if flags.Changed("merge") {
			for _, name := range []string{"variants", "levels", "methods", "repair", "trials", "n", "seed"} {
				if flags.Changed(name) {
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

func (j *studyJob) run(ctx context.Context) (*study.Study, error) {
	if j.repair {
		j.Methods = study.WithRepaired(j.Methods)
	}
	var experiments []study.Experiment
	for _, variant := range j.variants {
		experiments = append(experiments, study.Experiment{Variant: variant, Levels: j.levels})
	}
	s, err := study.New(j.Protocol, experiments)
	if err != nil {
		return nil, err
	}
	processor, err := j.processor(*j.policy)
	if err != nil {
		return nil, err
	}
	defer processor.Close()
	return report.Run(ctx, j.dir, s, processor, func(p study.Progress) {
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
	j.console.note("Of %d fits in the trials: %s.", all+counts[study.OK], strings.Join(troubles, ", "))
	j.console.note("Wrote %s after %v.", filepath.Join(j.dir, report.Page), time.Since(j.console.started).Round(100*time.Millisecond))
}
