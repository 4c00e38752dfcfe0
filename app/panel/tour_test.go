package panel

import (
	"image"
	"path/filepath"
	"reflect"
	"testing"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

func TestTheTourIsOfferedUntilItIsDismissed(t *testing.T) {
	const offer = "Take the tour"
	l := smallRoll(compute.PCA)
	l.Preferences = filepath.Join(t.TempDir(), "preferences.json")
	h := newHarness(t, l)
	if !h.Shows(offer) {
		t.Fatal("a first window offers no tour")
	}
	if h.choose("No tour"); h.Shows(offer) || newHarness(t, l).Shows(offer) {
		t.Error("the offer came back")
	}
	if withBirds(t).Shows(offer) {
		t.Error("the tour is offered over the user's data")
	}
}

// The steps' own pictures are not waited for here: their package checks those.
func TestTheTourKeepsTheWork(t *testing.T) {
	h := withBirds(t)
	h.Size = image.Pt(1024, 600)
	h.ws.Selection.Toggle(3)
	h.settle()
	want := h.ws.State()
	if h.choose("Examples", "Take the tour", "Cancel"); h.Shows("1 of 6") || !reflect.DeepEqual(h.ws.State(), want) {
		t.Fatalf("Cancel left %+v, want %+v", h.ws.State(), want)
	}
	h.Key("S", key.ModShortcut)
	project := h.saveAs("work.unroll")
	h.Click("Examples", "Take the tour", "Next", "Back")
	for _, name := range []string{"density", "noise", "hole", "scaling", "dimension"} {
		if h.Click("Next"); h.ws.History.Setup().Source.Spec.Name != name || h.ws.Document.Path != "" {
			t.Fatalf("the step for %s shows\n%s", name, h.Text())
		}
	}
	if h.choose("Finish"); h.ws.Document.Path != project || !reflect.DeepEqual(h.ws.State().Selection, want.Selection) || h.Shows("of 6") {
		t.Errorf("the tour ends on %q, with the rows %v", h.ws.Document.Path, h.ws.State().Selection)
	}
}

func TestTheTourEndsWhereItBeganOrWithOtherData(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	want := h.ws.History.Setup()
	if h.Click("Take the tour", "Next", "End the tour"); !reflect.DeepEqual(h.ws.History.Setup(), want) || h.Shows("tour") {
		t.Errorf("the tour ends on %+v", h.ws.History.Setup())
	}
	h.Click("Examples", "Take the tour", "Next")
	h.ws.Restore(workspace.State{Setup: want})
	if h.Frame(); h.Shows("of 6") {
		t.Error("the tour speaks of other data")
	}
}
