package dataset_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/dataset"
)

// Any mix of the habits that files show gives back the numbers that were written.
func TestAnyDialectGivesTheSameNumbers(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		either := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(rt, label) }
		rows, columns := rapid.IntRange(3, 30).Draw(rt, "rows"), rapid.IntRange(2, 6).Draw(rt, "columns")
		separator, quote := either("separator", ",", ", ", ";", "\t", " "), either("quote", "", `"`)
		point := "."
		if separator[0] != ',' || quote != "" {
			point = either("decimal mark", ".", ",")
		}
		tail := either("trailing", "", separator) + either("line end", "\n", "\r\n", "\r")
		line := func(cells []string) string { return quote + strings.Join(cells, quote+separator+quote) + quote + tail }
		label := either("label", "", "adult male", "N1-A2")
		if separator == " " && quote == "" {
			label = strings.ReplaceAll(label, " ", "_")
		}
		withLabel := func(cells []string, cell string) []string {
			if label == "" {
				return cells
			}
			return slices.Insert(cells, len(label)%2*len(cells), cell)
		}

		content := either("start", "", "\uFEFF", "# made on 2024-01-31, by hand\n")
		if rapid.Bool().Draw(rt, "header") {
			content += either("title", "", "Field survey\n\n", "Survey of 2024, part 2\n", "Table 1\n")
			content += line(withLabel(strings.Fields("depth width mass age span load")[:columns], "kind"))
		}
		var want []float64
		for range rows {
			cells := make([]string, columns)
			for j := range cells {
				want = append(want, float64(4*rapid.IntRange(-9000, 9000).Draw(rt, "value")+1)/4)
				cells[j] = strings.Replace(strconv.FormatFloat(want[len(want)-1], 'f', 2, 64), ".", point, 1)
			}
			content += line(withLabel(cells, label)) + either("between", "", "", "", "", "\n", "# checked\n")
		}

		d, err := dataset.Read(t.Context(), file(t, "data", content), dataset.ReadOptions{Standardize: new(false)})
		if err != nil {
			rt.Fatalf("%q: %v", content, err)
		}
		if got := d.X.RawMatrix().Data; !slices.Equal(got, want) {
			rt.Fatalf("%q gives %v", content, got)
		}
	})
}
