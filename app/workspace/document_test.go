package workspace

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/scene"
)

func TestOnlyRealChangesAreUnsaved(t *testing.T) {
	for _, c := range []struct {
		name           string
		do             func(*Workspace)
		loose, project bool // These say whether it counts outside a project, and in one.
	}{
		{"nothing", func(*Workspace) {}, false, false},
		{"hovering", func(w *Workspace) { w.Look.Cameras["pca"], w.Selection.Hover = camera.Camera{}, 3 }, false, false},
		{"a change and its undo", func(w *Workspace) { w.History.Set("", "dims", 3); w.History.Undo() }, false, false},
		{"zooming", func(w *Workspace) { w.Look.Cameras["pca"] = camera.Camera{Zoom: 1} }, false, true},
		{"a step", func(w *Workspace) { w.Levels.Step(1) }, false, true},
		{"a parameter", func(w *Workspace) { w.History.Set("", "dims", 3) }, true, true},
		{"a selection", func(w *Workspace) { w.Selection.Select(scene.Select(1, 2)) }, true, true},
	} {
		loose := opened(t, roll(50, compute.PCA))
		project := mustLaunch(t, openFile(saveProject(t, opened(t, roll(50, compute.PCA)))))
		for w, want := range map[*Workspace]bool{loose: c.loose, project: c.project} {
			c.do(w)
			await(t, w, w.Scheduler.Idle)
			if w.Open(compute.Source{}); w.Document.Asking() != want || (w.History.Setup().Source.Spec.N == 50) != want {
				t.Errorf("after %s in project %q, asking is %t", c.name, w.Document.Path, w.Document.Asking())
			}
		}
	}
	if w := opened(t, Launch{Example: "disconnected"}); w.Selection.Len() == 0 || w.Document.Unsaved() {
		t.Errorf("an example's %d highlighted rows count as a change", w.Selection.Len())
	}
}

func TestOtherDataIsNeverSavedOverTheProject(t *testing.T) {
	project, data := storedProject(t)
	w := opened(t, roll(50, compute.PCA))
	w.OpenPath(project)
	await(t, w, w.Scheduler.Idle)
	w.Open(compute.Source{Path: data + ".absent"})
	if await(t, w, w.Scheduler.Idle); w.Document.Path != project || w.Document.Unsaved() || w.History.CanUndo() {
		t.Errorf("after a failure the project is %q, unsaved is %t, and undo is %t", w.Document.Path, w.Document.Unsaved(), w.History.CanUndo())
	}
	if w.Open(compute.Source{Path: data}); w.Document.Path != "" {
		t.Errorf("the project is still %q", w.Document.Path)
	}
}

func TestUnsavedWorkIsOfferedOnceItsWindowHasGone(t *testing.T) {
	project, _ := storedProject(t)
	next := roll(50, compute.PCA)
	next.Preferences = filepath.Join(t.TempDir(), "preferences.json")
	first := openFile(project)
	first.Preferences = next.Preferences
	w := mustLaunch(t, first)
	w.History.Set(compute.Isomap, "k", 4)
	w.Document.KeepBackup()
	if await(t, w, w.Scheduler.Idle); opened(t, next).Document.Abandoned != nil {
		t.Fatal("a running window's work is offered")
	}
	w.Selection.Toggle(2)
	want := w.State()
	w.Close()

	undecided := opened(t, next)
	undecided.Document.Dismiss(false)
	again := opened(t, next)
	again.Recover()
	await(t, again, again.Scheduler.Idle)
	if got := again.State(); !reflect.DeepEqual(got, want) || again.Document.Path != project || !again.Document.Unsaved() {
		t.Errorf("got  %+v\nwant %+v\nin project %q", got, want, again.Document.Path)
	}
	again.Document.Save(project, func() {})
	await(t, again, again.Scheduler.Idle)
	again.Close()
	if left, _ := os.ReadDir(filepath.Join(filepath.Dir(next.Preferences), "unsaved")); len(left) > 0 {
		t.Errorf("after saving, %v remain", left)
	}
}

func TestChosenParametersAreKeptUntilTheDataChanges(t *testing.T) {
	w := opened(t, roll(300, compute.Isomap))
	used := func(w *Workspace) int { return w.Grid.Views[0].Result.Embedding.Options.K }
	path := saveProject(t, w)
	w.Levels.Step(1)
	await(t, w, w.Grid.Ready)

	// This stands for a project from a release that would have chosen another k.
	text, _ := os.ReadFile(path)
	at := bytes.Index(text, []byte(`"k": `))
	if err := os.WriteFile(path, slices.Concat(text[:at], []byte(`"k": 1`), text[at+len(`"k": `):]), 0o600); err != nil {
		t.Fatal(err)
	}
	again := mustLaunch(t, openFile(path))
	pinned := used(again)
	if asked := again.Grid.Views[0].Options.K; pinned < 14 || asked != 0 {
		t.Errorf("k is %d, and %d is asked for", pinned, asked)
	}
	again.Levels.Step(1)
	if await(t, again, again.Grid.Ready); used(again) != used(w) {
		t.Errorf("at the next level k is %d, want %d", used(again), used(w))
	}
	again.Levels.Step(-1)
	if await(t, again, again.Grid.Ready); used(again) != pinned {
		t.Errorf("back at its level k is %d, want %d", used(again), pinned)
	}
}

// Commit beb6b38 wrote the file.
func TestPreferencesOfVersion1CarryOver(t *testing.T) {
	p := loadPreferences(Launch{Preferences: "testdata/preferences-version1.json"})
	if !p.Dark || !slices.Equal(p.Recent, []string{"/data/work.unroll", "/data/birds.csv"}) {
		t.Errorf("dark is %t, and the recent files are %v", p.Dark, p.Recent)
	}
	if p.Zoom != 100 || p.Window != (WindowSize{Width: 1280, Height: 720}) || p.KnowsTour {
		t.Errorf("the zoom is %d, the window is %v, and the tour is known: %t", p.Zoom, p.Window, p.KnowsTour)
	}
}
