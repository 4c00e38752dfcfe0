package workspace

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Command is the line for a POSIX shell that reproduces a view, which must have a Result: it
// embeds, scores another tool's coordinates or, for the input, opens a window on the same data.
func (v *View) Command() string {
	r := v.Result
	words := r.Sample.Source.arguments()
	switch {
	case v.Path != "":
		words = slices.Concat([]string{"score"}, words, []string{"--embedding", absolute(v.Path)})
	case v.ID != InputID:
		o := r.Embedding.Options
		words = slices.Concat([]string{"embed"}, words, []string{"--method", string(o.Method)})
		for _, p := range compute.Parameters() {
			if value := o.Get(p.Name); value != 0 && p.Switch {
				words = append(words, "--"+p.Name)
			} else if value != 0 {
				words = append(words, "--"+p.Name, spell(value))
			}
		}
	}
	return "unroll " + shellescape.QuoteCommand(words)
}

// arguments is the source as the command line takes it.
func (s Source) arguments() (words []string) {
	flag := func(given bool, name string, value any) {
		if given {
			words = append(words, "--"+name, fmt.Sprint(value))
		}
	}
	toggle := func(name string, on *bool) {
		if on != nil {
			words = append(words, strings.TrimSuffix(fmt.Sprintf("--%s=%t", name, *on), "=true"))
		}
	}
	if s.Path == "" {
		info, _ := dataset.Lookup(s.Spec.Name) // It has been generated.
		flag(true, "dataset", s.Spec.Name)
		flag(len(info.Levels) > 0, "level", spell(s.Spec.Level))
		flag(s.Spec.N > 0, "n", s.Spec.N)
		flag(true, "seed", s.Spec.Seed)
	} else {
		r := s.Read
		words = append(words, absolute(s.Path))
		flag(r.Sheet != "", "sheet", r.Sheet)
		toggle("header", r.Header)
		if r.Transpose {
			toggle("transpose", &r.Transpose)
		}
		if r.Distances {
			toggle("distances", &r.Distances)
		}
		flag(r.LabelFile != "", "labels", absolute(r.LabelFile))
		flag(len(r.Columns) > 0, "columns", record(r.Columns))
		flag(len(r.Ignore) > 0, "ignore", record(r.Ignore))
		flag(r.Label != "", "label", r.Label)
		flag(r.Target != "", "target", r.Target)
		flag(r.Image.X > 0, "image", fmt.Sprintf("%dx%d", r.Image.X, r.Image.Y))
		flag(r.Sample > 0, "sample", r.Sample)
		flag(r.Sample > 0, "seed", r.Seed)
	}
	toggle("standardize", s.Read.Standardize)
	flag(len(s.Rows) > 0, "rows", ranges(s.Rows))
	flag(s.Metric == compute.Manhattan && !s.Read.Distances, "metric", "manhattan")
	flag(s.Metric == compute.Cosine && !s.Read.Distances, "metric", "cosine")
	return words
}

// absolute makes a path work from any folder, and keeps it from looking like a flag.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != standardInput {
		return full
	}
	return path
}

// spell writes a number so that it reads back exactly.
func spell(v float64) string {
	return strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "e+", "e", 1)
}

// record joins names as the flags split them, which is as CSV.
func record(names []string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{names}) // A Builder takes all that is written.
	return strings.TrimSuffix(line.String(), "\n")
}

// ranges writes rows as users count them: 1-5,8.
func ranges(rows []int) string {
	var parts []string
	for len(rows) > 0 {
		run := 1
		for run < len(rows) && rows[run] == rows[0]+run {
			run++
		}
		part := strconv.Itoa(rows[0] + 1)
		if run > 1 {
			part += "-" + strconv.Itoa(rows[0]+run)
		}
		parts, rows = append(parts, part), rows[run:]
	}
	return strings.Join(parts, ",")
}
