package panel

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/camera"
)

// birds is a table of 24 rows whose measurements have different units.
func birds() string {
	table := "id,kind,wing,beak,tail,mass\n"
	for i := range 24 {
		table += fmt.Sprintf("%d,%c,%d.5,%d,%d,%d\n", i+1, 'a'+i%2, i, i*7%5, i*i%11, 3000+i*i*9)
	}
	return table
}

// answer gives a new file to the path dialog.
func (h *harness) answer(name, content string) string {
	h.t.Helper()
	if err := os.WriteFile(filepath.Join(h.w.picker.Folder, name), []byte(content), 0o600); err != nil {
		h.t.Fatal(err)
	}
	return h.saveAs(name)
}

// choose clicks in turn, and waits for what each click sets going.
func (h *harness) choose(names ...string) {
	h.t.Helper()
	for _, name := range names {
		h.Click(name)
		h.settle()
	}
}

func (h *harness) wantFeatures(want ...string) {
	h.t.Helper()
	if got := h.ws.Sample.Data.Features; !slices.Equal(got, want) {
		h.t.Errorf("the features are %q, want %q; the message is %q", got, want, h.ws.Notices.Message.Text)
	}
}

func withBirds(t *testing.T) *harness {
	h := newHarness(t, smallRoll(compute.PCA))
	h.choose("File", "Open data…")
	h.answer("birds.csv", birds())
	return h
}

func TestPreviewChangesRoles(t *testing.T) {
	h := withBirds(t)
	h.wantFeatures("wing", "beak", "tail", "mass")
	if !h.Shows("4 features: wing, beak, tail, mass") || !h.ws.Sample.Data.Standardized {
		t.Errorf("with no set-up the window shows\n%s", h.Text())
	}
	h.choose("Columns…", "The role of wing", "Label", "Cancel")
	h.wantFeatures("wing", "beak", "tail", "mass")

	h.choose("Columns…", "The role of wing", "Target", "The role of beak", "Class", "The role of id", "Feature", "The role of tail", "Label")
	h.choose("Scale each feature", "No", "Embed")
	h.wantFeatures("id", "mass")
	if d := h.ws.Sample.Data; d.Target[1] != 1.5 || len(d.ClassNames) != 5 || d.Standardized {
		t.Errorf("target %v, classes %v, standardised %v", d.Target, d.ClassNames, d.Standardized)
	}
	h.choose("Columns…", "Reset", "Embed")
	h.wantFeatures("wing", "beak", "tail", "mass")
}

func TestPreviewSamplesShapesAndLabels(t *testing.T) {
	h := withBirds(t)
	h.choose("Columns…", "From a file…", "Cancel", "From a file…")
	h.answer("metadata.tsv", strings.Repeat("p\nq\nr\n", 8))
	h.Enter("Keep a random sample", "10")
	h.Enter("Another seed keeps", "3")
	h.Enter("If each row is an image, its width", "4")
	h.settle()
	h.choose("Embed")
	d := h.ws.Sample.Data
	if d.Len() != 10 || d.Image != image.Pt(4, 1) || len(d.ClassNames) != 3 || h.ws.History.Setup().Source.Read.Seed != 3 {
		t.Errorf("%d rows, images of %v, classes %v", d.Len(), d.Image, d.ClassNames)
	}
	h.choose("Columns…", "Do not use this file of labels", "Embed")
	if names := h.ws.Sample.Data.ClassNames; !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("without the label file the classes are %v", names)
	}
}

func TestPreviewReshapesATable(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.choose("File", "Preview data…")
	h.answer("towns.csv", "town,a,b,c\np,0,3,4\nq,3,0,5\nr,4,5,0\n")
	h.choose("Samples are in columns", "Embed")
	h.wantFeatures("p", "q", "r")
	h.choose("Columns…", "Distance matrix", "Embed")
	if !h.ws.Sample.Data.Distances {
		t.Error("the file is not taken as distances")
	}
	h.choose("Columns…", "Whether the first row", "No")
	if !h.Shows("not a number") {
		t.Errorf("with names taken as data the preview shows\n%s", h.Text())
	}
}

func TestARefusedFileLeadsToThePreview(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.choose("File", "Open data…")
	h.answer("typo.csv", strings.Replace(birds(), "2.5", "2.s", 1))
	if !h.Shows(`line 4, column "wing"`) {
		t.Fatalf("the window shows\n%s", h.Text())
	}
	h.choose("Preview…", "The role of wing", "Label", "Embed")
	h.wantFeatures("beak", "tail", "mass")
}

func TestAProjectComesBackFromTheRecentFiles(t *testing.T) {
	h := withBirds(t)
	h.ws.Look.Color, h.ws.Look.Cameras["pca"] = "mass", camera.Camera{Zoom: 1}
	h.ws.Selection.Toggle(3)
	h.ws.History.Set(compute.PCA, "dims", 3)
	h.settle()
	want, data := h.ws.State(), h.ws.History.Setup().Source.Path
	want.Setup.Source.Read = h.ws.Sample.Data.Choices()
	want.Setup.Pipeline = want.Setup.Normal()

	h.Key("S", key.ModShortcut)
	if h.saveAs("birds.csv"); h.contents(data) != birds() || !h.Shows("is an input") {
		t.Fatal("the project may replace its data")
	}
	h.Key("S", key.ModShortcut)
	h.saveAs("work")
	info, _ := dataset.Lookup("classic")
	h.ws.OpenBuiltIn(info)
	h.choose("File", "work"+project.Extension)
	want.Setup.Preparation.Preset = compute.NoPreset // A project stores the steps that were taken.
	if got := h.ws.State(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestCopyTheCommand(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.choose("Export", "Copy the command…", "Copy")
	const want = "unroll embed --dataset noise --n 300 --seed 1 --level 0 --method pca --dims 2"
	if _, got, _ := h.Router.WriteClipboard(); string(got) != want {
		t.Errorf("copied %q, want %q", got, want)
	}
}

func TestPlacedTrainingRowsLieOnThemselves(t *testing.T) {
	h := withBirds(t)
	h.ws.History.Show(compute.Laplacian, true)
	h.choose("File", "Place new rows…")
	lines := strings.SplitAfter(birds(), "\n")
	path := h.answer("more.csv", lines[0]+lines[6]+lines[9])
	for _, v := range h.ws.Grid.All() {
		s := h.scene(v.ID)
		if s.Added == nil || s.Added.Len() != 2 {
			t.Fatalf("%s shows %v; the message is %q", v.ID, s.Added, h.ws.Notices.Message.Text)
		}
		for axis, want := range s.Cloud.Points[8] {
			if got := s.Added.Points[1][axis]; math.Abs(float64(got-want)) > 1e-4 {
				t.Errorf("%s: axis %d is %v, want %v", v.ID, axis, got, want)
			}
		}
	}
	h.choose("Export", "New rows as CSV…")
	if h.saveAs("more.csv"); !strings.HasPrefix(h.contents(path), "id,") {
		t.Error("an export replaced the second file")
	}
	h.choose("Export", "New rows as CSV…")
	if got := h.contents(h.saveAs("placed.csv")); !strings.HasPrefix(got, "dim1,dim2,id,kind\n") || strings.Count(got, "\n") != 3 {
		t.Errorf("exported %q", got)
	}
	if h.choose("Take the new rows out"); h.scene("pca").Added != nil {
		t.Error("the rows are still there")
	}
	h.choose("File", "Place new rows…")
	if h.answer("wrong.csv", "wing,beak\n1,2\n"); !h.Shows("lacks 2 of the 4 features") || h.ws.History.Setup().Placed != "" {
		t.Errorf("a file that lacks a feature gives %q", h.ws.Notices.Message.Text)
	}
}

func TestOpeningOtherDataAsksAboutUnsavedChanges(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Key("S", key.ModShortcut)
	path := h.saveAs("work") + project.Extension
	h.ws.Selection.Toggle(3)
	if h.Key("S", key.ModShortcut); h.Shows("Save the project") {
		t.Fatal("saving an open project asks for a name")
	}
	if h.settle(); !strings.Contains(h.contents(path), `"selection"`) {
		t.Fatal("the selection was not saved")
	}

	h.ws.Selection.Toggle(3)
	if h.choose("Choose a data set", "Roll: hole", "Cancel"); h.ws.Sample.Data.Name != "noise" || !h.ws.Document.Unsaved() {
		t.Fatal("Cancel lost the work")
	}
	h.choose("Choose a data set", "Roll: hole", "Save")
	if h.ws.Sample.Data.Name != "hole" || strings.Contains(h.contents(path), `"selection"`) {
		t.Errorf("%s is open, and the project holds %s", h.ws.Sample.Data.Name, h.contents(path))
	}
}
