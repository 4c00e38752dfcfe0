package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute/dataset"
)

const defaultSeed = 1

// input is the data that a command works on: a built-in data set, or a file and how to read it.
type input struct {
	spec dataset.Spec
	path string
	read dataset.ReadOptions
	rows rowList

	flags     *pflag.FlagSet // all of the command's
	fileFlags *pflag.FlagSet // those that only a file takes
}

// builtInInput adds the flags that choose a built-in data set.
func builtInInput(cmd *cobra.Command) *input {
	in := &input{flags: cmd.Flags(), fileFlags: pflag.NewFlagSet("file", pflag.ContinueOnError)}
	var choices []string
	for _, info := range dataset.Catalog() {
		choices = append(choices, cobra.CompletionWithDesc(info.Name, info.Summary))
	}
	in.flags.StringVar(&in.spec.Name, "dataset", "", "use the built-in data set `NAME`; 'unroll generate --help' lists them")
	in.flags.Float64Var(&in.spec.Level, "level", 0, "the data set's difficulty `X`, such as the variance of its noise")
	in.flags.IntVar(&in.spec.N, "n", 0, "generate `N` rows")
	in.flags.Uint64Var(&in.spec.Seed, "seed", defaultSeed, "draw random samples with seed `S`")
	complete(cmd, "dataset", choices...)
	return in
}

// anyInput also adds the flags that say how to read a file.
func anyInput(cmd *cobra.Command) *input {
	in := builtInInput(cmd)
	f := in.fileFlags
	f.SortFlags = false
	f.StringSliceVar(&in.read.Columns, "columns", nil, "use only the columns `A,B` as features")
	f.StringSliceVar(&in.read.Ignore, "ignore", nil, "do not use the columns `A,B` as features")
	f.StringVar(&in.read.Label, "label", "", "take each row's class from `COLUMN`")
	f.StringVar(&in.read.Target, "target", "", "take the regression target from `COLUMN`")
	f.StringVar(&in.read.LabelFile, "labels", "", "read more labels from `FILE`, one line for each row")
	optionalFlag(in.flags, &in.read.Standardize, "standardize", "scale features to unit variance, or not with =false (default: if their units differ wildly)")
	optionalFlag(f, &in.read.Header, "header", "the first row holds names, or not with =false (default: by its content)")
	optionalFlag(f, &in.read.HeaderColumn, "header-column", "with --transpose, the first column holds names (default: as --header)")
	optionalFlag(f, &in.read.PairByName, "pair-by-name", "pair a second file's rows by name, or by position with =false (default: by name if both files have names)")
	f.StringVar(&in.read.Decimal, "decimal", "", "read numbers such as 1.234 with the decimal mark `M`, a point or a comma")
	f.StringVar(&in.read.Sheet, "sheet", "", "read the sheet `NAME` of a workbook")
	f.BoolVar(&in.read.Distances, "distances", false, "the file is a square matrix of distances")
	f.BoolVar(&in.read.Transpose, "transpose", false, "the file has samples in its columns")
	f.IntVar(&in.read.Sample, "sample", 0, "keep `N` rows of the file, drawn with --seed")
	f.Var((*size)(&in.read.Image), "image", "each row is a grey image of this size")
	in.flags.AddFlagSet(f)
	in.flags.Var(&in.rows, "rows", "keep only these rows, as in 1-500,812")
	return in
}

// optionalFlag adds a switch that stays nil unless it is given.
func optionalFlag(f *pflag.FlagSet, to **bool, name, help string) {
	f.VarPF(optional{to}, name, "", help).NoOptDefVal = "true"
}

type optional struct{ to **bool }

func (optional) Type() string     { return "bool" }
func (o optional) String() string { return strconv.FormatBool(*o.to != nil && **o.to) }

func (o optional) Set(text string) error {
	on, err := strconv.ParseBool(text)
	*o.to = &on
	return err
}

// resolve checks the flags against the command's arguments and fills in defaults.
func (in *input) resolve(args []string) error {
	switch {
	case len(args) > 0 && in.spec.Name != "":
		return errors.New("give a file or --dataset, not both")
	case len(args) > 0:
		return in.resolveFile(args[0])
	case in.spec.Name == "":
		return errors.New("there is no data to work on: give a file, or a built-in data set such as --dataset noise")
	}
	return in.resolveBuiltIn()
}

func (in *input) resolveFile(path string) error {
	switch {
	case path == "":
		return errors.New("the file's name is empty: give a file, or - for standard input")
	case in.flags.Changed("level"):
		return errors.New("--level needs --dataset: a file has no levels")
	case in.flags.Changed("n"):
		return errors.New("--n needs --dataset: use --sample to keep some rows of a file")
	case in.flags.Changed("sample") && in.read.Sample < 1:
		return errors.New("--sample must be at least 1")
	}
	in.path, in.read.Seed, in.spec = path, in.spec.Seed, dataset.Spec{}
	return nil
}

func (in *input) resolveBuiltIn() error {
	var misplaced error
	in.fileFlags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			misplaced = fmt.Errorf("--%s applies to files, not to --dataset: leave it out, or write the data with 'unroll generate' first", f.Name)
		}
	})
	if misplaced != nil {
		return misplaced
	}
	info, err := dataset.Lookup(in.spec.Name)
	if err != nil {
		return err
	}
	hasLevel, hasN := in.flags.Changed("level"), in.flags.Changed("n")
	if hasN && in.spec.N < 1 {
		return errors.New("--n must be at least 1")
	}
	switch isSize := info.Name == "density"; {
	case isSize && hasLevel && (in.spec.Level == 0 || hasN && in.spec.Level != float64(in.spec.N)):
		return errors.New("the level of density is its number of rows: give one positive number, as --level or as --n")
	case isSize && hasN:
		in.spec.Level = float64(in.spec.N)
	case !hasLevel:
		in.spec.Level = info.DefaultLevel
	}
	return in.spec.Validate()
}

// anyGiven reports whether a flag was given that makes sense only with data.
func (in *input) anyGiven() bool {
	given := in.flags.Changed("level") || in.flags.Changed("n") || in.flags.Changed("seed") || in.rows != nil || in.read.Standardize != nil
	in.fileFlags.VisitAll(func(f *pflag.Flag) { given = given || f.Changed })
	return given
}

// files lists the paths that no output may replace.
func (in *input) files() []string { return []string{in.path, in.read.LabelFile} }

// load returns the chosen rows of the data.
func (in *input) load(ctx context.Context, c *console) (*dataset.Dataset, error) {
	d, err := in.loadAll(ctx, c)
	switch {
	case err != nil || in.rows == nil:
		return d, err
	case in.rows[len(in.rows)-1] >= d.Len():
		return nil, fmt.Errorf("--rows names row %d, but %s has %d: choose among those", in.rows[len(in.rows)-1]+1, d.Name, d.Len())
	}
	return d.Subset(in.rows), nil
}

// loadAll generates or reads the data, and says what reading decided.
func (in *input) loadAll(ctx context.Context, c *console) (*dataset.Dataset, error) {
	if in.path == "" {
		d, err := dataset.Generate(ctx, in.spec)
		if on := in.read.Standardize; err == nil && on != nil && *on {
			d = d.Standardize()
		}
		return d, err
	}
	if workspace.IsProject(in.path) {
		return nil, fmt.Errorf("%s is a project: open it in the window and use \"Copy the command\", or give its data file", in.path)
	}
	d, err := dataset.Read(ctx, in.path, in.read)
	if err != nil {
		return nil, err
	}
	for _, note := range readingNotes(d) {
		c.note("%s", note)
	}
	return d, nil
}

// size is a flag's value of the form 1600x1000.
type size image.Point

func (s *size) Type() string { return "WxH" }

func (s *size) String() string {
	if *s == (size{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (s *size) Set(text string) error {
	first, second, _ := strings.Cut(text, "x")
	width, errWidth := strconv.ParseUint(first, 10, 15)
	height, errHeight := strconv.ParseUint(second, 10, 15)
	if errWidth != nil || errHeight != nil || width == 0 || height == 0 {
		return errors.New("give a width and a height from 1 to 32767 pixels, as in 640x480")
	}
	*s = size{int(width), int(height)}
	return nil
}
