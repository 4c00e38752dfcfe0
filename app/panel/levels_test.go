package panel

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

func TestAFileStepsThroughAHoleAroundThePinnedRow(t *testing.T) {
	h := withBirds(t)
	h.ws.Selection.Select(scene.Select(4))
	h.choose("Make it harder", "A hole around row 5")
	for range 3 {
		h.Key(key.NameRightArrow, 0)
	}
	h.settle()
	h.wantLevel(0.2)
	if !h.Shows("19 × ") || !h.Shows("Neighbours kept: higher is better") || !h.Shows("Agreement") {
		t.Errorf("the window shows\n%s", h.Text())
	}
	data := string(h.exported("holed.csv", "Export", "Data as CSV…"))
	if strings.Count(data, "\n") != 1+19 || strings.Contains(data, ",5\n") {
		t.Errorf("the data has other rows than the level:\n%s", data)
	}
	h.Size = image.Pt(1280, 720)
	h.settle()
	h.choose("Table", "Judge")
	if h.assertNothingClipped("the table"); !h.Shows("Stability ↑") || !h.Shows("Use PCA") && !h.Shows("No picture") {
		t.Errorf("there is no verdict in\n%s", h.Text())
	}
}

func TestTheRollHasAnAxisOfKAndSaysWhatUnrolled(t *testing.T) {
	l := smallRoll(compute.Isomap, compute.PCA)
	l.Pipeline = l.Pipeline.Sized(2000)
	h := newHarness(t, l)
	if !h.Shows("Unrolled") || !h.Shows("Not unrolled") {
		t.Errorf("Isomap and PCA are not told apart in\n%s", h.Text())
	}
	h.choose("Choose what the levels change", "Neighbours (k)")
	h.Enter("Isomap: nearest", "70")
	if h.wantLevel(70); h.used(compute.Isomap).K != 70 || h.Shows("Unrolled") {
		t.Errorf("at k = 70 the window shows\n%s", h.Text())
	}
}

func TestSideBySideHoldsAndShowsTheInputAndShortCircuits(t *testing.T) {
	l := smallRoll(compute.Isomap)
	l.Pipeline = l.Pipeline.Sized(800)
	h := newHarness(t, l)
	svg := string(h.exported("levels.svg", "Export", "Levels side by side…", "Show the input", "Show short circuits"))
	levels := len(h.ws.Levels.All())
	if held := strings.Count(svg, fmt.Sprintf(">k %d ", h.used(compute.Isomap).K)); held != levels || strings.Count(svg, ">800 × 3<") != levels || !strings.Contains(svg, "suspect edge") {
		t.Errorf("%d of %d levels keep k, or the inputs or the edges are missing", held, levels)
	}
}

func TestPreparationIsChangedAndSpeltOut(t *testing.T) {
	h := withBirds(t)
	h.choose("Preparation", "The usual steps", "Counts", "Row totals")
	h.Enter("Replace the columns by", "2")
	h.settle()
	want := func(steps, note string) {
		t.Helper()
		if line := h.ws.Command(h.ws.Grid.Views[0]); !strings.Contains(line, steps) || !h.Shows(note) {
			t.Errorf("the command is %s, and the message %q", line, h.ws.Notices.Message.Text)
		}
	}
	want("--prepare none --log --pca 2", "took log(1 + x)")
	h.choose("Replace each value x by", "Choose the columns that are angles", "beak")
	want("--prepare none --periodic beak --pca 2", "treated beak as an angle")
}

func TestRemediesOfErrorsAndNotesAreButtons(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.choose("File", "Open data…")
	h.answer("birds.csv", strings.Replace(birds(), ",3000\n", ",heavy\n", 1))
	h.choose("Keep the column as a label")
	h.wantFeatures("wing", "beak", "tail")

	h.Enter("All methods: number of output", "9")
	h.settle()
	if h.choose("Use fewer dimensions"); h.used(compute.PCA).Dims != 3 {
		t.Errorf("PCA has %+v", h.used(compute.PCA))
	}

	h = withBirds(t)
	for _, note := range h.ws.Sample.Notes() {
		if note.Remedy != nil && note.Remedy.Param == "standardize" {
			h.choose(note.Remedy.Label)
		}
	}
	if h.ws.Sample.Data.Standardized {
		t.Error("the note's button did not undo the scaling")
	}
}
