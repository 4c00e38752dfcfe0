package dataset_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
)

var nan = math.NaN()

func file(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.String()
}

func read(t *testing.T, content string, o dataset.ReadOptions) *dataset.Dataset {
	t.Helper()
	d, err := dataset.Read(t.Context(), file(t, "data", content), o)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func generate(t *testing.T, s dataset.Spec) *dataset.Dataset {
	t.Helper()
	d, err := dataset.Generate(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// assertRows compares to the last few bits, and takes NaN as equal to NaN.
func assertRows(t *testing.T, got *mat.Dense, want ...[]float64) {
	t.Helper()
	same := got.RawMatrix().Rows == len(want)
	for i := 0; same && i < len(want); i++ {
		same = slices.EqualFunc(got.RawRowView(i), want[i], func(a, b float64) bool {
			return a == b || math.Abs(a-b) < 1e-14 || math.IsNaN(a) && math.IsNaN(b)
		})
	}
	if !same {
		t.Errorf("got\n%v\nwant %v", mat.Formatted(got), want)
	}
}

func assertEqual[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func assertMentions(t *testing.T, message any, parts ...string) {
	t.Helper()
	text := ""
	switch m := message.(type) {
	case error:
		text = m.Error()
	case []dataset.Note:
		text = fmt.Sprint(m)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}
