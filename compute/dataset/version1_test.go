package dataset_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute/dataset"
)

// The digests are the starts of those that the release which wrote version 1 gave these files.
func TestVersion1OptionsKeepTheirMeaning(t *testing.T) {
	for name, want := range map[string]string{
		"compact-dates.xlsx": "289f75c28e5e61a9", "counter-from-r.csv": "f359adebb8d6181b", "counts.mtx": "a6f1a9be81582e89",
		"empty-column.csv": "21bfc33db691d793", "first-row-missing.csv": "586c8d9a50c9c0bc", "header-descending.csv": "9cc2caec2b00427f",
		"header-doses.csv": "afbeb71ff6e1b582", "join-data.csv": "2f7c96f0d0393462", "mesh.obj": "286d77d39fe0b65d",
		"mesh.ply": "4f60474a5efc3fd4", "mixed-units.csv": "34d5d5c0bcf1cda3", "pictures": "2dfddc16ddad6f33",
		"stray-quotes.tsv": "c355cd9e189a38cd", "thousands-commas.csv": "77729a5aa8497f54", "thousands-dots.csv": "1ff4803d178e7b8f",
	} {
		var o dataset.ReadOptions
		if name == "join-data.csv" {
			o.LabelFile = "testdata/join-labels.csv"
		}
		o, err := dataset.FromVersion1(t.Context(), filepath.Join("testdata", name), o)
		if err != nil {
			t.Fatal(err)
		}
		d := readCase(t, name, o)
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(asCSV(t, d)))); !strings.HasPrefix(got, want) {
			t.Errorf("%s has the digest %s under %+v", name, got, o)
		}
		if d.Standardized != (name == "compact-dates.xlsx") {
			t.Errorf("%s: standardised is %v", name, d.Standardized)
		}
	}
}

func TestVersion1LeavesNoTraceWhereOptionsSuffice(t *testing.T) {
	piped, err := os.ReadFile("testdata/counter-from-r.csv")
	if err != nil {
		t.Fatal(err)
	}
	o, err := dataset.FromVersion1(t.Context(), "-", dataset.ReadOptions{Content: strings.NewReader(string(piped)), Sample: 5})
	if err != nil || o.Version1 || o.Sample != 5 {
		t.Errorf("got %+v, %v", o, err)
	}
	assertEqual(t, "columns", o.Columns, "X", "a", "b", "c")
}
