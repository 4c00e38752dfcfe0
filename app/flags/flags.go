// Package flags gives each part of a compute.Pipeline its name, once. The command line
// parses those names, "Copy the command" spells them, and a project file stores them.
//
// Each function here binds its flags to a pipeline, and leaves that pipeline as it is. So
// the same table reads a pipeline and writes one. Users keep these names in their scripts
// and their projects: add to them, but never rename one.
package flags

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/unroll-app/unroll/compute"
)

// BuiltIn returns the flags that choose a built-in data set.
func BuiltIn(p *compute.Pipeline) *pflag.FlagSet {
	f, spec := newSet(), &p.Source.Spec
	f.StringVar(&spec.Name, "dataset", spec.Name, "use the built-in data set `NAME`; 'unroll generate --help' lists them")
	f.IntVar(&spec.N, "n", spec.N, "generate `N` rows")
	f.Var(seed{p}, "seed", "seed random samples, t-SNE and UMAP with `S`")
	return f
}

// File returns the flags that say how to read a file.
func File(p *compute.Pipeline) *pflag.FlagSet {
	f, read := newSet(), &p.Source.Read
	f.StringSliceVar(&read.Columns, "columns", read.Columns, "use only the columns `A,B` as features")
	f.StringSliceVar(&read.Ignore, "ignore", read.Ignore, "do not use the columns `A,B` as features")
	f.StringVar(&read.Label, "label", read.Label, "take each row's class from `COLUMN`")
	f.StringVar(&read.Target, "target", read.Target, "take the regression target from `COLUMN`")
	f.StringVar(&read.LabelFile, "labels", read.LabelFile, "read more labels from `FILE`, one line for each row")
	addSwitch(f, optional{&read.Header}, "header", "the first row holds names, or not with =false (default: by its content)")
	addSwitch(f, optional{&read.HeaderColumn}, "header-column", "with --transpose, the first column holds names, or not with =false (default: as --header)")
	addSwitch(f, optional{&read.PairByName}, "pair-by-name", "pair a second file's rows by name, or by position with =false (default: by name if both files have names)")
	f.StringVar(&read.Decimal, "decimal", read.Decimal, "read numbers such as 1.234 with the decimal mark `M`, a point or a comma")
	f.StringVar(&read.Sheet, "sheet", read.Sheet, "read the sheet `NAME` of a workbook")
	f.StringVar(&read.Array, "array", read.Array, "read the array `NAME` of a .mat, .npz or .h5ad file (default: X, or else the largest)")
	f.BoolVar(&read.Distances, "distances", read.Distances, "the file is a square matrix of distances")
	f.BoolVar(&read.Affinities, "affinities", read.Affinities, "the file is a square matrix of similarities: a kernel, or a graph's weights")
	f.BoolVar(&read.Transpose, "transpose", read.Transpose, "the file has samples in its columns")
	f.IntVar(&read.Sample, "sample", read.Sample, "keep `N` rows of the file, drawn with --seed")
	f.Var((*Size)(&read.Image), "image", "each row is a grey image of this size")
	f.BoolVar(&read.Version1, "version1-cells", read.Version1, "split cells as they were for a version 1 project")
	f.Lookup("version1-cells").Hidden = true
	return f
}

// Preparation returns the flags that lead from any data to the distances between its rows.
func Preparation(p *compute.Pipeline) *pflag.FlagSet {
	f, steps := newSet(), &p.Preparation
	addSwitch(f, optional{&steps.Standardize}, "standardize", "scale features to unit variance, or not with =false (default: if their units differ wildly)")
	f.StringVar((*string)(&steps.Preset), "prepare", string(steps.Preset), "take the usual steps for `NAME`, counts or none (default: as the file calls for)")
	f.BoolVar(&steps.Normalize, "normalize", steps.Normalize, "scale each row to the median total")
	f.BoolVar(&steps.Log, "log", steps.Log, "replace each value x by log(1 + x)")
	f.IntVar(&steps.Variable, "variable", steps.Variable, "keep the `N` columns of most variance")
	f.StringSliceVar(&steps.Periodic, "periodic", steps.Periodic, "the columns `A,B` are angles, in radians or degrees, or of a period as in hour=24")
	f.IntVar(&steps.PCA, "pca", steps.PCA, "replace the features by `N` principal axes")
	f.Var((*rowList)(&steps.Rows), "rows", "keep only these rows, as in 1-500,812")
	f.Var((*metric)(&p.Metric), "metric", "the distance between rows: "+strings.Join(compute.Metrics(), ", "))
	return f
}

// Level returns the flags that put the data at a level of difficulty.
func Level(p *compute.Pipeline) *pflag.FlagSet {
	f := newSet()
	f.Var(variant{p}, "vary", "make any data harder by the variant `NAME`: "+strings.Join(Variants(), ", "))
	f.Var(level{p, true}, "level", "the difficulty `X` of the variant, or else of the built-in data set")
	f.Var(level{p, false}, "dataset-level", "the built-in data set's own difficulty `X`, beside --vary")
	f.IntVar(&p.Vary.Around, "around", p.Vary.Around, "make the hole of --vary around `ROW` instead of a central one")
	addSwitch(f, optional{&p.Vary.Hold}, "hold", "keep the parameters that were chosen for the untouched data, or choose again with =false (default: keep them with --vary)")
	return f
}

// Variants lists the values of --vary.
func Variants() (names []string) {
	for _, v := range compute.Variants() {
		names = append(names, string(v.Variant))
	}
	return names
}

// Method returns --method, and a flag for each row of the engine's table of parameters.
func Method(p *compute.Pipeline) *pflag.FlagSet {
	f, o := newSet(), &p.Options
	f.StringVar((*string)(&o.Method), "method", string(o.Method), "use the method `NAME`: "+strings.Join(Methods(), ", "))
	for _, row := range compute.Parameters() {
		if row.Switch {
			addSwitch(f, parameter{row, o}, row.Name, row.Help)
		} else {
			f.Var(parameter{row, o}, row.Name, row.Help)
		}
		f.Lookup(row.Name).Hidden = row.Hidden
	}
	return f
}

// Methods lists the values of --method.
func Methods() (names []string) {
	for _, m := range compute.Methods() {
		names = append(names, string(m.Method))
	}
	return names
}

// IsSwitch reports whether a flag is on or off, and so needs no value.
func IsSwitch(name string) bool {
	f := all(new(compute.Pipeline)).Lookup(name)
	return f != nil && f.NoOptDefVal != ""
}

// all returns every flag, with the file's path first.
func all(p *compute.Pipeline) *pflag.FlagSet {
	f := newSet()
	f.StringVar(&p.Source.Path, pathName, p.Source.Path, "")
	for _, group := range []*pflag.FlagSet{BuiltIn(p), File(p), Preparation(p), Level(p), Method(p)} {
		f.AddFlagSet(group)
	}
	return f
}

// pathName stands for the command line's argument, which has no flag.
const pathName = "path"

func newSet() *pflag.FlagSet {
	f := pflag.NewFlagSet("pipeline", pflag.ContinueOnError)
	f.SortFlags = false
	return f
}

func addSwitch(f *pflag.FlagSet, value pflag.Value, name, help string) {
	f.VarPF(value, name, "", help).NoOptDefVal = "true"
}
