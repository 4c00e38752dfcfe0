package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"image/png"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
)

func small() study.Protocol {
	return study.Protocol{Methods: []string{"isomap", "pca"}, Trials: 3, N: 60, Seed: 1}
}

var (
	noise = study.Experiment{Variant: "noise", Levels: []float64{0, 1}}
	hole  = study.Experiment{Variant: "hole", Levels: []float64{0.5}}
)

// run returns the number of samples that it had to fit.
func run(t *testing.T, dir string, p study.Protocol, experiments ...study.Experiment) (fitted int, err error) {
	s, err := study.New(p, experiments)
	if err == nil {
		_, err = Run(t.Context(), dir, s, compute.Runner{}, func(study.Progress) { fitted++ })
	}
	return fitted, err
}

func finished(t *testing.T, experiments ...study.Experiment) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if _, err := run(t, dir, small(), experiments...); err != nil {
		t.Fatal(err)
	}
	return dir
}

func files(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		contents, _ := os.ReadFile(filepath.Join(dir, name)) // empty for a folder
		all[name] = string(contents)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func plant(t *testing.T, path, contents string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(contents), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestResultsFollowFromTrials(t *testing.T) {
	all := files(t, finished(t, noise))
	results, _ := csv.NewReader(strings.NewReader(all["results.csv"])).ReadAll()
	trials, _ := csv.NewReader(strings.NewReader(all["trials.csv"])).ReadAll()
	if strings.Join(results[0], ",") != "variant,level,method,measure,parameters,mean,stderr,trials" || len(results) != 1+2*3*2 {
		t.Fatalf("results.csv is\n%s", all["results.csv"])
	}
	for _, row := range results[1:] {
		var sum, squares float64
		var seeds []string
		for _, trial := range trials {
			if slices.Equal(trial[:5], row[:5]) {
				value, _ := strconv.ParseFloat(trial[7], 64)
				sum, squares, seeds = sum+value, squares+value*value, append(seeds, trial[6])
			}
		}
		mean, _ := strconv.ParseFloat(row[5], 64)
		stderr, _ := strconv.ParseFloat(row[6], 64)
		if math.Abs(mean-sum/3) > 1e-12 || math.Abs(stderr*stderr-(squares-sum*sum/3)/6) > 1e-12 || !slices.Equal(seeds, []string{"2", "3", "4"}) {
			t.Errorf("%v does not follow from the trials with seeds %v", row, seeds)
		}
	}

	if _, err := png.Decode(bytes.NewReader([]byte(all["noise.png"]))); err != nil {
		t.Error(err)
	}
	if err := xml.Unmarshal([]byte(all["noise.svg"]), new(struct{})); err != nil {
		t.Error(err)
	}
	page := all[Page]
	links := regexp.MustCompile(`(?:src|href)="(.{5})`).FindAllStringSubmatch(page, -1)
	if slices.ContainsFunc(links, func(link []string) bool { return link[1] != "data:" && link[1][0] != '#' }) {
		t.Error("the page is not self-contained")
	}
	if strings.Count(page, "<img") != 3 || !strings.Contains(page, "reduced run") || !strings.Contains(page, "Fig. 4.") {
		t.Error("the page lacks a figure or its warning")
	}
}

func TestSeparateRunsCombineToTheSameBytes(t *testing.T) {
	want := files(t, finished(t, noise, hole))

	shared := t.TempDir()
	var jobs sync.WaitGroup
	for _, e := range []study.Experiment{hole, noise} {
		jobs.Go(func() {
			if _, err := run(t, shared, small(), e); err != nil {
				t.Error(err)
			}
		})
	}
	jobs.Wait()
	if !maps.Equal(files(t, shared), want) {
		t.Error("runs that share a folder differ from one run")
	}

	merged := filepath.Join(t.TempDir(), "all")
	if _, err := Merge(t.Context(), merged, []string{finished(t, hole), finished(t, noise)}); err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(files(t, merged), want) {
		t.Error("merged folders differ from one run")
	}
}

func TestOnlyWhatWasLostIsFittedAgain(t *testing.T) {
	dir := finished(t, noise)
	want := files(t, dir)
	plant(t, filepath.Join(dir, "records/noise/level-1-trial-2.json"), `{"protocol":`)
	plant(t, filepath.Join(dir, "records/noise/drafts/results.csv"), "variant,lev")
	if _, err := Merge(t.Context(), t.TempDir(), []string{dir}); err == nil || !strings.Contains(err.Error(), "unfinished") {
		t.Errorf("merging an unfinished study: %v", err)
	}
	if fitted, err := run(t, dir, small(), noise); err != nil || fitted != 1 || !maps.Equal(files(t, dir), want) {
		t.Errorf("fitted %d samples (%v), want 1 and the same files", fitted, err)
	}
}

func TestOtherSettingsAreRefusedAndNothingChanges(t *testing.T) {
	dir := finished(t, noise)
	before := files(t, dir)
	for want, change := range map[string]func(*study.Protocol, *study.Experiment){
		"--trials 3, not 4":             func(p *study.Protocol, _ *study.Experiment) { p.Trials = 4 },
		"--n 60, not 70":                func(p *study.Protocol, e *study.Experiment) { p.N, *e = 70, hole },
		"--seed 1, not 2":               func(p *study.Protocol, _ *study.Experiment) { p.Seed = 2 },
		"--methods isomap,pca, not pca": func(p *study.Protocol, _ *study.Experiment) { p.Methods = []string{"pca"} },
		"--levels 0,1, not 0":           func(_ *study.Protocol, e *study.Experiment) { e.Levels = []float64{0} },
	} {
		p, e := small(), noise
		change(&p, &e)
		if _, err := run(t, dir, p, e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}

	other, p := t.TempDir(), small()
	p.Trials = 1
	if _, err := run(t, other, p, hole); err != nil {
		t.Fatal(err)
	}
	for _, sources := range [][]string{{other}, {dir, other}} {
		if _, err := Merge(t.Context(), dir, sources); err == nil || !strings.Contains(err.Error(), "--trials") {
			t.Errorf("merging %v: %v", sources, err)
		}
	}
	if !maps.Equal(files(t, dir), before) {
		t.Error("a refused run changed the folder")
	}
}

func TestAnotherProgramsResultsAreNotOverwritten(t *testing.T) {
	dir := t.TempDir()
	plant(t, filepath.Join(dir, "results.csv"), "mine")
	if _, err := run(t, dir, small(), noise); err == nil || !maps.Equal(files(t, dir), map[string]string{".": "", "results.csv": "mine"}) {
		t.Errorf("got %v and %v", err, files(t, dir))
	}
}
