package workspace

import (
	"path/filepath"
	"slices"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"github.com/unroll-app/unroll/app/flags"
)

// Command is the line for a POSIX shell that reproduces a view, which must have a Result: it
// embeds, scores another tool's coordinates or, for the input, opens a window on the same data.
func (w *Workspace) Command(v *View) string {
	p := v.Result.Sample.Pipeline
	p.Source.Path = absolute(p.Source.Path)
	p.Source.Read.LabelFile = absolute(p.Source.Read.LabelFile)
	var before, after []string
	switch {
	case v.Path != "":
		before, after = []string{"score"}, []string{"--embedding", absolute(v.Path)}
	case v.Stored != "":
		before, after = []string{"score"}, []string{"--embedding", v.Stored}
	case v.ID != InputID:
		before = []string{"embed"}
		p.Options = v.Result.Embedding.Options
		if root, ok := w.Pseudotime.Root(v); ok {
			after = []string{"--root", strconv.Itoa(root + 1)}
		}
	}
	return "unroll " + shellescape.QuoteCommand(slices.Concat(before, flags.Arguments(p), after))
}

// absolute makes a path work from any folder, and keeps it from looking like a flag.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" && path != standardInput {
		return full
	}
	return path
}
