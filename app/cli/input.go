package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// input is the pipeline that a command's flags and argument describe.
type input struct {
	compute.Pipeline
	cmd *cobra.Command
}

// anyInput adds the flags that choose, read, prepare and vary the data.
func anyInput(cmd *cobra.Command) *input {
	in := &input{cmd: cmd}
	in.Pipeline = in.Seeded(compute.DefaultSeed)
	for _, group := range []func(*compute.Pipeline) *pflag.FlagSet{flags.BuiltIn, flags.Level, flags.File, flags.Preparation} {
		cmd.Flags().AddFlagSet(group(&in.Pipeline))
	}
	var choices []string
	for _, info := range dataset.Catalog() {
		choices = append(choices, cobra.CompletionWithDesc(info.Name, info.Summary))
	}
	complete(cmd, "dataset", choices...)
	complete(cmd, "vary", flags.Variants()...)
	complete(cmd, "prepare", string(compute.Counts), string(compute.NoPreset))
	complete(cmd, "metric", compute.Metrics()...)
	return in
}

// dataInput adds only the flags that name, read and prepare the data. The command may have its own --n and --seed.
func dataInput(cmd *cobra.Command) *input {
	in := anyInput(&cobra.Command{})
	borrow := func(f *pflag.Flag) { cmd.Flags().AddFlag(in.cmd.Flags().Lookup(f.Name)) }
	borrow(&pflag.Flag{Name: "dataset"})
	flags.File(new(compute.Pipeline)).VisitAll(borrow)
	flags.Preparation(new(compute.Pipeline)).VisitAll(borrow)
	return in
}

// wholePipeline also adds the method, with a default that may be empty, and its parameters.
func wholePipeline(cmd *cobra.Command, method compute.Method) *input {
	in := anyInput(cmd)
	in.Options.Method = method
	cmd.Flags().AddFlagSet(flags.Method(&in.Pipeline))
	complete(cmd, "method", flags.Methods()...)
	return in
}

// given returns the name of one of a group's flags that was given, or else "".
func (in *input) given(group func(*compute.Pipeline) *pflag.FlagSet) (name string) {
	group(new(compute.Pipeline)).VisitAll(func(f *pflag.Flag) {
		if in.cmd.Flags().Changed(f.Name) {
			name = f.Name
		}
	})
	return name
}

// resolve completes the pipeline with the command's argument, and checks it.
func (in *input) resolve(args []string) (err error) {
	switch name := in.Source.Spec.Name; {
	case len(args) > 0 && name != "":
		err = errors.New("give a file or --dataset, not both")
	case len(args) > 0:
		err = in.resolveFile(args[0])
	case name == "":
		err = errors.New("there is no data to work on: give a file, or a built-in data set such as --dataset noise")
	default:
		err = in.resolveBuiltIn()
	}
	if err = cmp.Or(err, in.resolveVariant()); err != nil {
		return err
	}
	in.Pipeline = in.Normal()
	return in.Validate()
}

func (in *input) resolveVariant() error {
	switch changed := in.cmd.Flags().Changed; {
	case changed("around") && (in.Vary.Variant != compute.Hole || in.Vary.Around < 1):
		return errors.New("--around names a row, from 1, for --vary hole")
	case changed("dataset-level") && (in.Vary.Variant == "" || in.Source.Path != ""):
		return errors.New("--dataset-level needs both --dataset and --vary: otherwise use --level")
	case in.Vary.Variant == compute.VaryK && (changed("k") && float64(in.Options.K) != in.Vary.Level || changed("radius")):
		return errors.New("--vary k takes the number of neighbours from --level: leave out --k and --radius")
	case in.Vary.Variant != "" && !changed("level"):
		in.Vary.Level = in.Varied(in.Vary.Variant).Level()
	}
	return nil
}

func (in *input) resolveFile(path string) error {
	switch changed := in.cmd.Flags().Changed; {
	case path == "":
		return errors.New("the file's name is empty: give a file, or - for standard input")
	case changed("level") && in.Vary.Variant == "":
		return errors.New("--level needs --vary or --dataset: a file has no levels of its own")
	case changed("n"):
		return errors.New("--n needs --dataset: use --sample to keep some rows of a file")
	case changed("sample") && in.Source.Read.Sample < 1:
		return errors.New("--sample must be at least 1")
	}
	in.Source.Path = path
	return nil
}

func (in *input) resolveBuiltIn() error {
	if name := in.given(flags.File); name != "" {
		return fmt.Errorf("--%s applies to files, not to --dataset: leave it out, or write the data with 'unroll generate' first", name)
	}
	spec := &in.Source.Spec
	hasLevel, hasN := in.cmd.Flags().Changed("level"), in.cmd.Flags().Changed("n")
	if in.Vary.Variant != "" {
		hasLevel = in.cmd.Flags().Changed("dataset-level")
	}
	switch isSize := spec.Name == "density"; {
	case hasN && spec.N < 1:
		return errors.New("--n must be at least 1")
	case isSize && hasLevel && (spec.Level == 0 || hasN && spec.Level != float64(spec.N)):
		return errors.New("the level of density is its number of rows: give one positive number, as --level or as --n")
	case !isSize && !hasLevel:
		spec.Level = in.Info().DefaultLevel
	}
	return nil
}

// files lists the paths that no output may replace.
func (in *input) files() []string { return []string{in.Source.Path, in.Source.Read.LabelFile} }

// read runs the pipeline as far as its data, and says what reading decided.
func (in *input) read(ctx context.Context, runner compute.Runner, c *console) (*dataset.Dataset, error) {
	if path := in.Source.Path; path != "" && project.Is(path) {
		return nil, fmt.Errorf("%s is a project: open it in the window and use \"Copy the command\", or give its data file", path)
	}
	d, err := runner.Read(ctx, in.Pipeline)
	if err != nil {
		return nil, err
	}
	if in.Source.Path != "" {
		for _, note := range spellNotes(d.Notes) {
			c.note("%s", note)
		}
		in.noteUnused(d, c)
	}
	return d, in.checkPreset(d)
}

// noteUnused names the flags that mean nothing for the kind of file that was read.
func (in *input) noteUnused(d *dataset.Dataset, c *console) {
	used := d.Choices()
	for _, f := range []struct {
		name   string
		unused bool
	}{{"sheet", used.Sheet == ""}, {"header", used.Header == nil}, {"decimal", used.Decimal == ""}, {"image", d.Distances}} {
		if f.unused && in.cmd.Flags().Changed(f.name) {
			c.note("--%s does not apply to %s.", f.name, d.Name)
		}
	}
}

// checkPreset refuses a step that was turned off, if the preset would turn it on again.
func (in *input) checkPreset(d *dataset.Dataset) error {
	asked, taken := in.Preparation, in.Preparation.For(d)
	for _, step := range []struct {
		name     string
		restored bool
	}{
		{"normalize", asked.Normalize != taken.Normalize}, {"log", asked.Log != taken.Log},
		{"variable", asked.Variable != taken.Variable}, {"pca", asked.PCA != taken.PCA},
	} {
		if step.restored && in.cmd.Flags().Changed(step.name) {
			return fmt.Errorf("--%s is among the usual steps for this data, and cannot be turned off alone: give --prepare none, and the steps that you want", step.name)
		}
	}
	return nil
}

// load goes on from read, with the same runner, as far as the method, and says what was done to the features.
func (in *input) load(ctx context.Context, runner compute.Runner, c *console) (*compute.Sample, error) {
	sample, err := runner.Load(ctx, in.Pipeline)
	if err != nil {
		return nil, err
	}
	runner.Cache.MakeRoom(sample.Data.Len())
	for _, note := range spellNotes(sample.Notes()[len(sample.Data.Notes):]) {
		c.note("%s", note)
	}
	return sample, nil
}

// newRunner keeps what it has read, so that load does not read it again.
func newRunner(processor *compute.Processor) compute.Runner {
	return compute.Runner{Processor: processor, Cache: compute.NewCache(compute.DefaultCacheBudget)}
}
