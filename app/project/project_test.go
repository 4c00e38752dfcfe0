package project_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/camera"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readJSON[T any](t *testing.T, path string) (value T) {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(text, &value))
	return value
}

// testdata returns a new folder with a copy of the test data.
func testdata(t *testing.T) string {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.CopyFS(folder, os.DirFS("testdata")))
	return folder
}

// open returns a window on a project once its work is done. It fails if the data does not match the digest.
func open(t *testing.T, path string) *workspace.Workspace {
	t.Helper()
	w, err := workspace.New(workspace.Launch{Pipeline: compute.FromFile(path)}, nil)
	check(t, err)
	t.Cleanup(w.Close)
	check(t, w.Settle(t.Context()))
	return w
}

// shown is what the window that saved a project showed.
type shown struct {
	Rows                    int
	Features                []string
	Standardized, HasTarget bool
	Class, Selection        []int
	Views                   map[string]shownView
}

type shownView struct {
	Parameters map[string]float64
	FirstRows  string
}

func (want shown) compare(t *testing.T, w *workspace.Workspace) {
	t.Helper()
	d := w.Sample.Data
	if got := (shown{d.Len(), d.Features, d.Standardized, d.Target != nil, d.Class, w.Selection.Rows(), want.Views}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	if len(w.Grid.Views) != len(want.Views) || w.Document.Unsaved() {
		t.Errorf("there are %d views, want %d; unsaved is %t", len(w.Grid.Views), len(want.Views), w.Document.Unsaved())
	}
	for _, v := range w.Grid.Views {
		check(t, v.Err)
		view := want.Views[filepath.Base(v.ID)]
		for name, value := range view.Parameters {
			if got := v.Result.Embedding.Options.Get(name); math.Abs(got-value) > 1e-6*value {
				t.Errorf("%s has %s = %v, want %v", v.ID, name, got, value)
			}
		}
		for i, cell := range strings.Fields(view.FirstRows) {
			value, err := strconv.ParseFloat(cell, 64)
			check(t, err)
			columns := v.Result.Coords.RawMatrix().Cols
			if got := v.Result.Coords.At(i/columns, i%columns); math.Abs(got-value) > 1e-3*(1+math.Abs(value)) || math.IsNaN(got) != math.IsNaN(value) {
				t.Errorf("%s has %v in row %d, want %v", v.ID, got, i/columns, value)
			}
		}
	}
}

// If this fails after a change of a method's defaults, keep the old one under compute.Options.Version1.
func TestVersion1ShowsWhatItShowedThenAndAfterSaving(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testdata(t), "version1", "*.unroll"))
	if len(paths) == 0 {
		t.Fatal("there are no projects")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := readJSON[shown](t, strings.TrimSuffix(path, project.Extension)+".want.json")
			w := open(t, path)
			want.compare(t, w)
			w.Document.Save(path, func() {})
			check(t, w.Settle(t.Context()))
			if version := readJSON[map[string]any](t, path)["UnrollProject"]; version != 2.0 {
				t.Errorf("it was saved as version %v", version)
			}
			want.compare(t, open(t, path))
		})
	}
}

func TestVersion2KeepsItsNames(t *testing.T) {
	folder := testdata(t)
	path, again := filepath.Join(folder, "version2.unroll"), filepath.Join(folder, "again.unroll")
	p, err := project.Read(t.Context(), path)
	check(t, err)
	if want := (camera.Camera{Angles: camera.Angles{Yaw: 0.5, Pitch: 0.25}, Zoom: 1, X: 2, Y: 3}); p.Look.Cameras["isomap"] != want ||
		p.Used[compute.Isomap].K != 3 || !slices.Equal(p.Setup.Preparation.Rows, []int{0, 1, 2, 3, 5}) || p.Setup.Source.Read.Seed != 3 {
		t.Errorf("read %+v", p)
	}
	check(t, p.Write(again))
	if got, want := readJSON[any](t, again), readJSON[any](t, path); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestAProjectBehindALinkFindsItsData(t *testing.T) {
	folder := testdata(t)
	link := filepath.Join(t.TempDir(), "link.unroll")
	if err := os.Symlink(filepath.Join(folder, "minimal", "arc.unroll"), link); err != nil {
		t.Skip(err)
	}
	w := open(t, link)
	w.Document.Save(link, func() {})
	check(t, w.Settle(t.Context()))
	for _, path := range []string{link, filepath.Join(folder, "minimal", "arc.unroll")} {
		if got := open(t, path).Sample.Source.Path; got != filepath.Join(folder, "minimal", "arc.csv") {
			t.Errorf("%s reads %s", path, got)
		}
	}

	// Version 1 named the data relative to the link that it was saved through.
	old, moved := filepath.Join(folder, "version1", "birds.unroll"), filepath.Join(t.TempDir(), "birds.unroll")
	check(t, os.Rename(old, moved))
	check(t, os.Symlink(moved, old))
	_, err := project.Read(t.Context(), old)
	check(t, err)
}
