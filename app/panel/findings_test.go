package panel

import (
	"slices"
	"testing"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

func (h *harness) finding(kind compute.FindingKind) (compute.Finding, bool) {
	findings := h.ws.Grid.Focused().Result.Findings
	if i := slices.IndexFunc(findings, func(f compute.Finding) bool { return f.Kind == kind }); i >= 0 {
		return findings[i], true
	}
	return compute.Finding{}, false
}

func (h *harness) edgesDrawn(id string) (edges [][2]int) {
	for _, lines := range h.scene(id).Lines {
		edges = append(edges, lines.Edges...)
	}
	return edges
}

func TestABadgeLeadsToTheEdgesAndARemedyThatCanBeUndone(t *testing.T) {
	h := newHarness(t, workspace.Launch{Example: string(compute.ShortCircuit)})
	h.Key(key.NameEscape, 0)
	h.Key("I", 0)
	f, _ := h.finding(compute.ShortCircuit)
	if len(f.Edges) == 0 || len(h.edgesDrawn("isomap")) > 0 {
		t.Fatalf("the finding has %d edges, and none should be drawn yet", len(f.Edges))
	}
	h.Click("Findings of Isomap")
	for _, id := range []string{workspace.InputID, "isomap"} {
		if !slices.Equal(h.edgesDrawn(id), f.Edges) {
			t.Errorf("%s does not show the finding's edges", id)
		}
	}
	if h.Click(f.Title()); len(h.edgesDrawn("isomap")) > 0 {
		t.Error("a second click did not end the highlight")
	}
	broken := h.ws.Grid.Focused().Result
	h.Click(f.Remedy.Label)
	h.settle()
	repaired := h.ws.Grid.Focused().Result
	if repaired.Scores.QReg > broken.Scores.QReg/2 || !slices.Equal(h.edgesDrawn(workspace.InputID), repaired.Embedding.Removed) {
		t.Errorf("the remedy took Q_reg from %g to %g, and should draw what it removed", broken.Scores.QReg, repaired.Scores.QReg)
	}
	if h.Key("Z", key.ModShortcut); h.ws.Grid.Focused().Result != broken {
		t.Error("undo did not bring back the first embedding")
	}
}

func TestEachExampleOpensFromTheMenuAndShowsWhatItSays(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	for _, e := range workspace.Examples() {
		h.Click("Examples", e.Title)
		if err := h.ws.Await(t.Context(), func() bool { return h.ws.Grid.Ready() && h.ws.Grid.Focused().Result.Detailed }); err != nil {
			t.Fatal(err)
		}
		h.Frame()
		if got := h.ws.Sample.Source.Spec; got != e.State.Setup.Source.Spec || len(h.ws.Grid.Views) != len(e.State.Setup.Methods) {
			t.Fatalf("%s opened %+v", e.Name, got)
		}
		f, found := h.finding(e.State.Look.Finding)
		shown := found && h.ws.Selection.Highlighted(h.ws.Grid.Focused(), f) && h.Shows(f.Title())
		if e.Failure && e.Name != "repaired" && !shown {
			t.Errorf("%s does not show its finding", e.Name)
		}
		h.assertNothingClipped(e.Name)
		if f.Kind == compute.Scale {
			h.Click(f.Remedy.Label)
			if h.settle(); !h.ws.Sample.Data.Standardized {
				t.Error("the remedy did not standardise the columns")
			}
			h.Click("Standardised")
			if h.settle(); h.ws.Sample.Data.Standardized {
				t.Error("the columns stay standardised")
			}
		}
	}
}
