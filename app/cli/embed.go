package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// embedJob is the embed command's flags.
type embedJob struct {
	*program
	*input
	policy                           *compute.Policy
	out, report, project, projectOut string
	stability                        bool
	root                             int
}

func (p *program) embedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "embed (FILE | - | --dataset NAME)",
		Short: "Embed data with one method, and write the coordinates as CSV",
		Long: `Embed data with one method. The CSV has dim1…dimD, then the input's columns that
are not features, with one row for each input row. A k or σ² that is left out is
chosen from the data. What went wrong, if anything, is named on standard error.`,
		Example: `  unroll embed table.csv -o embedding.csv
  unroll embed --dataset mnist-ones --method lle -o ones.csv
  unroll embed --dataset noise --level 0.5 --repair -o roll.csv --report roll.json
  unroll embed train.npy --method laplacian --k 10 -o fit.csv --project test.npy --project-out placed.csv
  gunzip -c table.csv.gz | unroll embed - --method diffusion --sigma2 2 --dims 3`,
		Args: atMostOneFile,
	}
	j := &embedJob{program: p}
	cmd.Flags().StringVarP(&j.out, "output", "o", "", "write the CSV to `FILE` instead of standard output")
	cmd.Flags().StringVar(&j.report, "report", "", "write parameters, scores and findings to `FILE` as JSON")
	j.input = wholePipeline(cmd, compute.Isomap)
	j.policy = backendFlag(cmd)
	cmd.Flags().BoolVar(&j.stability, "stability", false, "also embed subsets of the rows and shuffled columns, and say whether to trust the picture")
	cmd.Flags().IntVar(&j.root, "root", 0, "add a diffusion map's pseudotime from `ROW`, counted from 1")
	cmd.Flags().StringVar(&j.project, "project", "", "also place the rows of `FILE` in the embedding")
	cmd.Flags().StringVar(&j.projectOut, "project-out", "", "write the rows of --project to `FILE`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := j.check(args); err != nil {
			return err
		}
		return j.run(cmd.Context())
	}
	return cmd
}

func (j *embedJob) check(args []string) error {
	if err := j.resolve(args); err != nil {
		return err
	}
	outputs := []string{cmp.Or(j.out, standardStream), j.report, j.projectOut}
	switch {
	case j.cmd.Flags().Changed("root") && j.root < 1:
		return errors.New("--root counts rows from 1")
	case j.root > 0 && !workspace.Takes(j.Options.Method, "t"):
		return errors.New("--root needs --method diffusion: pseudotime comes from its random walk")
	case j.project != "" && j.Source.Read.Affinities:
		return errors.New("--project cannot place new rows by their similarities: embed the whole matrix instead")
	case (j.project == "") != (j.projectOut == ""):
		return errors.New("--project and --project-out go together: give the new rows, and a file for their coordinates")
	case j.project == standardStream && j.Source.Path == standardStream:
		return errors.New("standard input can supply only one file: give --project a name")
	}
	return cmp.Or(checkOutputs(append(j.files(), j.project), outputs...), checkCSVNames(j.out, j.projectOut))
}

// run computes all results before it writes any, so that a failure leaves no file.
func (j *embedJob) run(ctx context.Context) error {
	processor, err := j.processor(*j.policy)
	if err != nil {
		return err
	}
	defer processor.Close()
	runner := newRunner(processor)
	d, err := j.read(ctx, runner, j.console)
	if err != nil {
		return err
	}
	if j.root > d.Len() {
		return fmt.Errorf("--root is row %d, but there are only %d", j.root, d.Len())
	}
	var more *dataset.Dataset
	if j.project != "" {
		if more, err = d.ReadMore(ctx, j.project); err != nil {
			return err
		}
		for _, note := range more.Notes { // Their remedies are left out, since the flags apply to the first file.
			j.console.note("%s: %s", more.Name, note.Text)
		}
	}

	started := time.Now()
	sample, err := j.load(ctx, runner, j.console)
	if err != nil {
		return err
	}
	e, err := sample.Embed(compute.ExpectDiagnosis(ctx), j.Options)
	if err != nil {
		return err
	}
	elapsed := time.Since(started)
	var placed *mat.Dense
	if more != nil {
		if placed, err = sample.Place(ctx, e, more); err != nil {
			return fmt.Errorf("%s: %w", more.Name, err)
		}
	}
	var extra []dataset.Column
	if j.root > 0 {
		times, err := e.Pseudotime(ctx, j.root-1)
		if err != nil {
			return err
		}
		extra = append(extra, dataset.Column{Name: "pseudotime", Numbers: times})
		if floats.HasNaN(times) {
			j.console.note("There is no pseudotime for %d of the rows, since no walk from the root reaches them.", floats.Count(math.IsNaN, times))
		}
	}
	var trust []compute.Trust
	if j.stability {
		if trust, err = sample.Engine.Trust(ctx, e); err != nil {
			return err
		}
	}
	findings, err := e.Diagnose(ctx) // It comes after Trust, whose stability it then need not estimate.
	if err != nil {
		return err
	}
	var report embedReport
	if j.report != "" {
		scores, err := j.scores(ctx, sample, e, trust)
		if err != nil {
			return err
		}
		report = newEmbedReport(sample, e, elapsed, scores, findings)
	}

	err = j.write(ctx, j.out, func(w io.Writer) error { return sample.WriteEmbedding(w, e.Coords, extra...) })
	if err == nil && more != nil {
		err = j.write(ctx, j.projectOut, func(w io.Writer) error { return more.WriteEmbedding(w, placed) })
	}
	if err == nil && j.report != "" {
		err = j.writeJSON(ctx, j.report, report)
	}
	if err == nil {
		j.sumUp(sample, e, elapsed, findings)
	}
	if err == nil && trust != nil {
		_, verdict := compute.Verdict([]string{string(e.Options.Method)}, trust)
		j.console.note("%s", verdict)
	}
	return err
}

// scores adds to any embedding's scores those that take further embeddings.
func (j *embedJob) scores(ctx context.Context, sample *compute.Sample, e *compute.Embedding, trust []compute.Trust) (scoresReport, error) {
	scores, err := score(ctx, sample, e.Coords)
	if trust != nil {
		scores.Shuffled, scores.Stability = finite(trust[0].Shuffled), finite(trust[0].Stability)
	}
	if err != nil || j.Vary.Variant == "" {
		return scores, err
	}
	agreement, err := sample.Agreement(ctx, j.Options, e.Coords)
	scores.Agreement = finite(agreement)
	return scores, err
}

func (j *embedJob) sumUp(sample *compute.Sample, e *compute.Embedding, elapsed time.Duration, findings []compute.Finding) {
	used := parameters(e.Options)
	var spelt []string
	for _, name := range slices.Sorted(maps.Keys(used)) {
		spelt = append(spelt, fmt.Sprintf("%s=%v", name, used[name]))
	}
	for _, p := range compute.Parameters() {
		if j.Options.Get(p.Name) != 0 && e.Options.Get(p.Name) == 0 {
			j.console.note("%s does not use --%s.", e.Options.Method, p.Name)
		}
	}
	j.console.note("Embedded %d rows by %s (%s) on the %s in %.3f s.",
		sample.Len(), e.Options.Method, strings.Join(spelt, " "), strings.ToUpper(e.Backend), elapsed.Seconds())
	for _, f := range findings {
		j.console.alert("%s: %s", f.Kind, withRemedy(f.Message, f.Remedy))
	}
}
