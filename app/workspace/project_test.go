package workspace

import (
	"bytes"
	"cmp"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/camera"
)

// storedProject copies a project of version 1, with its files, to a new folder.
func storedProject(t *testing.T) (project, data string) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err = cmp.Or(err, os.CopyFS(folder, os.DirFS("../project/testdata/minimal"))); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, "arc.unroll"), filepath.Join(folder, "arc.csv")
}

func openFile(path string, methods ...compute.Method) Launch {
	return Launch{Pipeline: compute.FromFile(path), Methods: methods}
}

// launched returns a workspace whose work is done, and what a screenshot of it would fail with.
func launched(t *testing.T, l Launch) (*Workspace, error) {
	w, err := New(l, nil)
	if err != nil {
		return nil, err
	}
	t.Cleanup(w.Close)
	return w, w.Settle(t.Context())
}

func mustLaunch(t *testing.T, l Launch) *Workspace {
	t.Helper()
	w, err := launched(t, l)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func saveProject(t *testing.T, w *Workspace) string {
	path := filepath.Join(t.TempDir(), "no extension")
	w.Document.Save(path, func() {})
	if err := w.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVersionOneStillOpens(t *testing.T) {
	project, data := storedProject(t)
	other := filepath.Join(filepath.Dir(data), "other.csv")
	want := State{
		Setup: Setup{
			Pipeline: compute.Pipeline{
				Source:      compute.Source{Path: data, Read: dataset.ReadOptions{Columns: []string{"x", "y"}, Ignore: []string{"z"}, Header: new(true), Decimal: ".", PairByName: new(false)}},
				Preparation: compute.Preparation{Preset: compute.NoPreset, Standardize: new(true)}, Metric: compute.Manhattan,
			},
			Methods:    []compute.Options{{Method: compute.Isomap, K: 3, Version1: true}, {Method: compute.Diffusion, Sigma2: 0.5, T: 2, Version1: true}},
			Embeddings: []string{other}, Placed: data,
		},
		Look: Look{
			Color: "z", Focus: "file:" + other, Axes: map[string][]int{InputID: {1, 0}},
			Cameras: map[string]camera.Camera{"isomap": {Angles: camera.Angles{Yaw: 0.5}, Zoom: 1, X: 0.25}},
		},
		Selection: []int{1, 4},
	}
	w := mustLaunch(t, openFile(project))
	again := mustLaunch(t, openFile(saveProject(t, w)))
	for _, got := range []State{w.State(), again.State()} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
	one := mustLaunch(t, openFile(project, compute.Isomap)).History.Setup().Methods
	if !slices.Equal(one, want.Setup.Methods[:1]) {
		t.Errorf("with one method chosen, the grid is %v", one)
	}
}

func TestAProjectNoticesWhatHasChanged(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"arc.csv", "0.5,", "0.6,", "has changed since"},
		{"arc.csv", "\n", "\r\n", ""},
		{"arc.unroll", `"UnrollProject": 1`, `"UnrollProject": 3`, "version 3"},
		{"arc.unroll", `"Path": "arc.csv"`, `"Path": "gone.csv"`, "gone.csv, which is not there"},
		{"arc.unroll", `"K": 3`, `"K": -3`, "damaged"},
		{"arc.unroll", `"diffusion"`, `"isomap"`, "not twice"},
		{"arc.unroll", `"Selection"`, ``, "damaged"},
	} {
		project, _ := storedProject(t)
		path := filepath.Join(filepath.Dir(project), c.file)
		text, _ := os.ReadFile(path)
		if err := os.WriteFile(path, bytes.ReplaceAll(text, []byte(c.old), []byte(c.new)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := launched(t, openFile(project)); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func TestPipedDataIsReadAgainAndSavedInTheProject(t *testing.T) {
	r, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer func(old *os.File) { os.Stdin = old }(os.Stdin)
	os.Stdin = r
	_, _ = pipe.WriteString("a,b,c\n1,2,3\n4,5,7\n8,1,1\n")
	_ = pipe.Close()

	w := mustLaunch(t, openFile("-", compute.PCA))
	w.History.Change(func(s *Setup) { s.Source.Read.Ignore = []string{"b"} })
	if err := w.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	got := mustLaunch(t, openFile(saveProject(t, w))).Sample.Data.X.RawMatrix().Data
	if !slices.Equal(got, []float64{1, 3, 4, 7, 8, 1}) || len(w.Preferences.Recent) > 0 {
		t.Errorf("the project holds %v, and the recent files are %v", got, w.Preferences.Recent)
	}
}

func TestPreferencesOutliveTheWindow(t *testing.T) {
	project, data := storedProject(t)
	l := Launch{Pipeline: compute.FromFile(data), Methods: []compute.Method{compute.PCA}, Preferences: filepath.Join(t.TempDir(), "new", "preferences.json")}
	first, second := mustLaunch(t, l), mustLaunch(t, l)
	first.Preferences.ToggleTheme()
	first.Preferences.SetZoom(125)
	first.Preferences.SetWindow(WindowSize{Width: 1100, Height: 700})
	first.Preferences.SetWindow(WindowSize{1500, 900, true})
	first.Close()
	second.OpenPath(project)
	if err := second.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	l.Pipeline = compute.FromSpec(dataset.Spec{Name: "classic", N: 20})
	if next := mustLaunch(t, l); !next.Preferences.Dark || !slices.Equal(next.Preferences.Recent, []string{project, data}) {
		t.Errorf("dark is %v, and the recent files are %v", next.Preferences.Dark, next.Preferences.Recent)
	}
	if p := loadPreferences(l); p.Zoom != 125 || p.Window != (WindowSize{1500, 900, true}) {
		t.Errorf("the zoom is %d, and the window is %v", p.Zoom, p.Window)
	}
	if l.Theme = "light"; mustLaunch(t, l).Preferences.Dark {
		t.Error("the preference outranks the flag")
	}
}

func TestAProjectReopensTurnedAsItWas(t *testing.T) {
	w := opened(t, roll(300, compute.Isomap, compute.LLE))
	for range 3 {
		w.Levels.Step(1)
		await(t, w, w.Scheduler.Idle)
	}
	path, want := saveProject(t, w), w.Grid.Views[1].Cloud.Points
	if slices.Equal(want, w.Grid.Views[1].Result.cloud.Points) {
		t.Fatal("the steps turned nothing")
	}
	w.Levels.Step(-2)
	w.OpenPath(path)
	await(t, w, w.Document.Asking)
	w.Document.Answer()()
	await(t, w, w.Scheduler.Idle)
	for _, again := range []*Workspace{w, mustLaunch(t, openFile(path))} {
		if !slices.EqualFunc(again.Grid.Views[1].Cloud.Points, want, func(a, b camera.Vec) bool {
			return math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1])) < 1e-4
		}) {
			t.Error("the points lie elsewhere than when they were saved")
		}
	}
}
