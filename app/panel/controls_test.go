package panel

import (
	"math"
	"slices"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func (h *harness) used(m compute.Method) compute.Options {
	h.t.Helper()
	h.settle()
	v := h.ws.Grid.View(string(m))
	if v.Stale {
		h.t.Fatalf("%s has no result: %v", m, v.Err)
	}
	return v.Result.Embedding.Options
}

func (h *harness) wantLevel(want float64) {
	h.t.Helper()
	if got := h.ws.Levels.Current(); got != want {
		h.t.Fatalf("the level is %g, want %g", got, want)
	}
}

func TestEveryWayToChangeTheLevel(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Key(key.NameLeftArrow, 0)
	h.wantLevel(0)
	h.Key(key.NameRightArrow, 0)
	h.wantLevel(0.1)
	h.Click("Go to the next level")
	h.wantLevel(0.25)
	h.Click("Go to the previous level")
	h.wantLevel(0.1)
	h.Key(key.NameLeftArrow, 0)
	h.wantLevel(0)

	slider := h.Middle("The level of difficulty")
	h.Drag(pointer.ButtonPrimary, 0, slider, slider.Add(f32.Pt(500, 0)))
	h.wantLevel(2)
	h.Click("Q_reg: the error")
	h.wantLevel(1)
}

func TestSpacePlaysToTheLastLevel(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Key(key.NameSpace, 0)
	h.wantLevel(0.1)
	h.Click("Play through the levels")
	paused := h.ws.Levels.Current()
	h.settle()
	h.wantLevel(paused)

	h.Key(key.NameSpace, 0)
	for range 2 * len(h.ws.Levels.All()) {
		h.settle()
	}
	h.wantLevel(2)
	if playing, _ := h.ws.Levels.Playing(); playing {
		t.Error("it still plays at the last level")
	}
}

func TestAllLevelsCompletesTheCurves(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Click("All levels")
	h.settle()
	for _, curve := range [][]workspace.Score{h.ws.Scores.Curve(h.ws.Grid.Views[0]), h.ws.Scores.Floor()} {
		if slices.ContainsFunc(curve, func(s workspace.Score) bool { return math.IsNaN(s.QClas + s.QReg) }) {
			t.Errorf("a curve has gaps: %v", curve)
		}
	}
	h.wantLevel(0)
}

func TestDataControls(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	first := h.ws.Sample.Data.X.At(0, 0)
	h.Enter("How many points", "200")
	h.Enter("Another seed", "7")
	h.Click("How far apart", "Manhattan")
	h.settle()
	if s := h.ws.Sample; s.Data.Len() != 200 || s.Data.X.At(0, 0) == first || s.Metric != compute.Manhattan {
		t.Errorf("got %d rows from %+v", s.Data.Len(), s.Source)
	}
	h.Click("Choose a data set", "Roll: hole")
	h.settle()
	h.choose("Don't save")
	if want := (dataset.Spec{Name: "hole", Level: 0.4, Seed: 7}); h.ws.Sample.Source.Spec != want {
		t.Errorf("opened %+v, want %+v", h.ws.Sample.Source.Spec, want)
	}
}

func TestParameterControls(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap, compute.LLE, compute.Diffusion))
	h.Enter("All methods: nearest", "9")
	h.Enter("LLE: nearest", "14")
	if isomap, lle := h.used(compute.Isomap).K, h.used(compute.LLE).K; isomap != 9 || lle != 14 || !h.Shows("mixed") {
		t.Errorf("k is %d for Isomap and %d for LLE, want 9 and 14, shown as mixed", isomap, lle)
	}
	h.w.controls.Expanded = string(compute.Isomap)
	h.Frame()
	h.Enter("Isomap: join all", "12.5")
	if o := h.used(compute.Isomap); o.Radius != 12.5 || o.K != 0 {
		t.Errorf("ε did not replace k: %+v", o)
	}
	h.Click("Show or hide all of this method")
	h.Enter("Diffusion map: width", "20")
	h.Enter("Diffusion map: steps", "3")
	h.Enter("Diffusion map: how much", "0,5")
	h.Enter("All methods: number of output", "3")
	want := compute.Options{Method: compute.Diffusion, Dims: 3, Kernel: compute.FixedKernel, Sigma2: 20, T: 3, Alpha: 0.5}
	if got := h.used(compute.Diffusion); got != want || h.ws.Grid.View("diffusion").Cloud.Dims != 3 {
		t.Errorf("got %+v, want %+v in a 3-D view", got, want)
	}
	h.Enter("Diffusion map: width", "")
	if o := h.ws.Grid.View("diffusion").Options; o.Sigma2 != 0 {
		t.Errorf("an empty field left σ² at %g", o.Sigma2)
	}
	h.ws.History.Set(compute.Isomap, "repair", 1)
	h.settle()
	h.Click("Repair short circuits")
	if !h.used(compute.Isomap).Repair || !h.used(compute.LLE).Repair {
		t.Error("repair did not reach every graph method")
	}
}

func TestKeysGoToTheFieldBeingEdited(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Click("Another seed")
	h.Key(key.NameRightArrow, 0)
	h.wantLevel(0)
	h.Click("Points of Input")
	h.Key(key.NameRightArrow, 0)
	h.wantLevel(0.1)
}

func TestChoosingMethods(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Click("Choose methods", "LTSA")
	if h.used(compute.LTSA).K == 0 {
		t.Error("LTSA did not run")
	}
	h.Click("Choose methods", "PCA", "Choose methods", "LTSA")
	h.settle()
	if len(h.ws.Grid.Views) != 0 || !h.Shows("Points of Input") {
		t.Errorf("%d views are left, want only the input", len(h.ws.Grid.Views))
	}
}

func TestUndoAndRedo(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap))
	h.Enter("Isomap: nearest", "9")
	h.Enter("Isomap: nearest", "11")
	for i, step := range []struct {
		do   func()
		want int
	}{
		{func() { h.Key("Z", key.ModShortcut) }, 9},
		{func() { h.Click("Take back the last") }, 0},
		{func() { h.Key("Z", key.ModShortcut|key.ModShift) }, 9},
		{func() { h.Click("Make that change again") }, 11},
	} {
		if step.do(); h.ws.Grid.Views[0].Options.K != step.want {
			t.Fatalf("step %d: k is %d, want %d", i, h.ws.Grid.Views[0].Options.K, step.want)
		}
	}
}

func TestAnImpossibleParameterShowsInItsViewAndKeepsThePicture(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap, compute.PCA))
	before := h.ws.Grid.Views[0].Result
	h.Enter("Isomap: nearest", "5000")
	h.settle()
	if v := h.ws.Grid.Views[0]; !h.Shows("k is 5000") || !v.Stale || v.Result != before {
		t.Errorf("the view has error %v and stale=%t", v.Err, v.Stale)
	}
	h.Click("Try again")
	h.settle()
	h.Key("Z", key.ModShortcut)
	if v := h.ws.Grid.Views[0]; v.Err != nil || v.Stale {
		t.Errorf("undo left error %v and stale=%t", v.Err, v.Stale)
	}
}

func TestColourAndInputAxes(t *testing.T) {
	h := newHarness(t, workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "dimension", Level: 4, N: 200}), Methods: []compute.Method{compute.PCA}})
	h.Click("What the points are coloured by", "Checkerboard")
	if c := h.scene("pca").Colors; len(c.Classes) != 2 || c != h.scene(workspace.InputID).Colors {
		t.Errorf("the views do not share the checkerboard: %+v", c.Legend)
	}
	h.Click("What the points are coloured by", "x2")
	if c := h.scene("pca").Colors; c.Title != "x2" || c.Max < 90 {
		t.Errorf("the legend is %+v, want that of x2", c.Legend)
	}
	h.Click("Input on chosen columns", "The column on Axis 3", "x5")
	if got := h.ws.Grid.Input.Axes(); !slices.Equal(got, []int{0, 1, 4}) || !h.Shows("on x1, x2, x5") {
		t.Errorf("the input's axes are %v", got)
	}
}

func TestPanelsThemeAndHelp(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	narrow := h.Find("Points of PCA").Dx()
	h.Click("Show or hide the left panel")
	h.Key("I", 0)
	if h.Shows("Choose methods") || h.Shows("Findings"+"\n") || h.Find("Points of PCA").Dx() <= narrow {
		t.Error("the panels did not give their room to the views")
	}
	if h.Click("View", "Dark theme"); !h.ws.Preferences.Dark || h.scene("pca").Background.G > 100 {
		t.Error("the views did not turn dark")
	}
	if h.Key(key.NameF1, 0); !h.Shows("Ctrl+Z") && !h.Shows("Cmd+Z") {
		t.Error("the help lacks the shortcuts")
	}
	if h.Key(key.NameEscape, 0); h.w.ui.Dialog != nil {
		t.Error("Escape left the help open")
	}
}

func TestEveryControlHasATooltipAndEveryKeyOneCommand(t *testing.T) {
	h := newHarness(t, smallRoll())
	keys, ids := map[string]string{}, map[string]bool{}
	for _, c := range h.w.commands() {
		if c.Title != "" && c.Tip == "" {
			t.Errorf("%q has no tooltip", c.Title)
		}
		if c.Title != "" && (c.ID == "" || ids[c.ID]) {
			t.Errorf("%q has no ID of its own", c.Title)
		}
		ids[c.ID] = true
		if other, taken := keys[c.Shortcut()]; taken && c.Key != "" {
			t.Errorf("%q and %q share %s", c.Title, other, c.Shortcut())
		}
		keys[c.Shortcut()] = c.Title
	}
	h.Hover(h.Middle("Another seed"))
	if h.Wait(time.Second); !h.Shows("Another seed draws") {
		t.Error("no tooltip appeared")
	}
}

func TestAnIdleWindowAsksForNoFrameAndDrawsNothing(t *testing.T) {
	h := newHarness(t, smallRoll())
	h.Key(key.NameRightArrow, 0)
	h.settle()
	h.Router.WakeupTime()
	drawn := len(h.drawn)
	h.Wait(time.Second)
	if _, wanted := h.Router.WakeupTime(); wanted || len(h.drawn) != drawn || !h.ws.Scheduler.Idle() {
		t.Errorf("another frame is wanted: %t; %d pictures were drawn", wanted, len(h.drawn)-drawn)
	}
}
