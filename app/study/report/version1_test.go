package report

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
)

func readTable(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// Commit beb6b38 wrote the folder until it was interrupted, and the results in a run that was not.
func TestAnUnfinishedStudyOfVersion1Resumes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	s, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	fitted := 0
	if _, err := Run(t.Context(), dir, s, compute.Runner{}, func(study.Progress) { fitted++ }); err != nil || fitted != 4 {
		t.Fatalf("%d samples were fitted, want the four trials: %v", fitted, err)
	}
	// Pieces are now laid farther apart, which moves the score of a fit in pieces by a few hundredths.
	agree := func(a, b string) bool {
		x, errA := strconv.ParseFloat(a, 64)
		y, errB := strconv.ParseFloat(b, 64)
		return a == b || errA == nil && errB == nil && math.Abs(x-y) < 0.03
	}
	got, want := readTable(t, filepath.Join(dir, "results.csv")), readTable(t, "testdata/version1-results.csv")
	if !slices.EqualFunc(got, want, func(a, b []string) bool { return slices.EqualFunc(a, b, agree) }) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
