package workspace

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/app/shell"
	"github.com/unroll-app/unroll/compute"
)

// Command is the line for this system's shell that reproduces a view, which must have a Result: it
// embeds, scores another tool's coordinates or, for the input, opens a window on the same data.
func (w *Workspace) Command(v *View) string {
	p := v.Result.Sample.Pipeline
	p.Source.Path = absolute(p.Source.Path)
	p.Source.Read.LabelFile = absolute(p.Source.Read.LabelFile)
	// The steps are spelt out, unless there are none and none were called for.
	if steps := v.Result.Sample.Steps(); len(StepNames(steps)) > 0 {
		p.Preparation = steps
	}
	var before, after []string
	switch {
	case v.Path != "":
		before, after = []string{"score"}, []string{"--embedding", absolute(v.Path)}
	case v.Stored != "":
		before, after = []string{"score"}, []string{"--embedding", v.Stored}
	case v.ID != InputID:
		before = []string{"embed"}
		p.Options = v.Result.Chosen
		if root, ok := w.Pseudotime.Root(v); ok {
			after = []string{"--root", strconv.Itoa(root + 1)}
		}
	}
	return shell.Line("unroll", slices.Concat(before, flags.Arguments(p), after))
}

// absolute makes a path work from any folder, and keeps it from looking like a flag.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" && path != standardInput {
		return full
	}
	return path
}

// StepNames lists in a word each the steps on features that a preparation spells out.
func StepNames(p compute.Preparation) (names []string) {
	for i, taken := range []bool{p.Normalize, p.Log, p.Variable > 0, len(p.Periodic) > 0, p.PCA > 0} {
		if taken {
			names = append(names, []string{"totals", "log", "variable", "angles", "PCA"}[i])
		}
	}
	return names
}
