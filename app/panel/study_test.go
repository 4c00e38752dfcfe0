package panel

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/pointer"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/study/report"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// planStudy opens the Study tab on a plan that is quick to run.
func planStudy(t *testing.T, methods ...string) *harness {
	h := newHarness(t, smallRoll(compute.PCA))
	h.ws.Study.Plan(study.Protocol{Methods: methods, Trials: 2, N: 120, Seed: 5},
		[]study.Experiment{{Variant: "noise", Levels: []float64{0, 0.25}}, {Variant: "dimension", Levels: []float64{3}}})
	h.Click("Study")
	h.settle()
	return h
}

// clickPoint moves down a chart, at a share of its width, and clicks where the read-out first names the series.
func (h *harness) clickPoint(chart string, across float32, series string) {
	h.t.Helper()
	area := h.Find(chart)
	for y := area.Min.Y; y < area.Max.Y; y += 8 {
		at := f32.Pt(float32(area.Min.X)+across*float32(area.Dx()), float32(y))
		if h.Hover(at); h.Shows(series + ": ") {
			h.Drag(pointer.ButtonPrimary, 0, at)
			return
		}
	}
	h.t.Fatalf("%s has no point of %s there", chart, series)
}

// lastPoint is where, across a chart, its last point lies.
const lastPoint = 0.945

func TestThePlanCanBeEdited(t *testing.T) {
	h := planStudy(t, "pca")
	h.Enter("Fresh samples", "3")
	h.Enter("Points in a sample", "90")
	h.Click("Include the hole", "Include the noise", "Methods", "Isomap, repaired", "Methods", "PCA")
	s := h.ws.Study.Study
	if want := (study.Protocol{Methods: []string{"isomap+repair"}, Trials: 3, N: 90, Seed: 5}); !s.Equal(want) ||
		len(s.Experiments) != 2 || s.Experiments[0].Variant != "hole" {
		t.Errorf("the plan is %+v of %+v", s.Protocol, s.Experiments)
	}
	h.Click("Include the hole", "Include the dimension")
	if !h.Shows("at least one variant") || len(h.ws.Study.Experiments) != 1 {
		t.Errorf("an empty plan should be refused:\n%s", h.Text())
	}
}

func TestAStudyRunsPausesResumesAndOpens(t *testing.T) {
	h := planStudy(t, "isomap", "pca")
	h.Enter("Fresh samples", "1000")                  // far more than can finish before the pause
	h.Click("Show this experiment. One turn", "Run…") // starting moves to the experiment that runs first
	dir := filepath.Join(h.w.picker.Folder, "study")
	h.Enter("Type a path", dir)
	first := study.Sample{Variant: "noise", Level: 0, Trial: 1}
	if err := h.ws.Await(t.Context(), func() bool { return h.ws.Study.Fits(first) != nil }); err != nil {
		t.Fatal(err)
	}
	h.Frame()
	h.Find("Mean Q_reg")
	h.Click("Pause")
	h.settle()
	paused := h.ws.Study.Done()
	if !h.Shows("Paused, ") || paused == 1 || report.Exists(dir) {
		t.Fatalf("the study did not pause:\n%s", h.Text())
	}
	h.Click("Resume")
	if err := h.ws.Await(t.Context(), func() bool { return h.ws.Study.Done() > paused }); err != nil {
		t.Fatal(err)
	}
	h.Click("Pause")
	h.settle()
	paused = h.ws.Study.Done()

	h.Click("New")
	if h.ws.Study.Done() != 0 || !h.ws.Study.IsFull() {
		t.Error("a new plan should be the paper's")
	}
	h.Click("Show a study")
	h.saveAs("study")
	if s := h.ws.Study; s.Done() != paused || s.Trials != 1000 || !h.Shows("Resume") {
		t.Errorf("reopened with %v done, want %v", s.Done(), paused)
	}
}

func TestAClickOpensTheVeryTrial(t *testing.T) {
	h := planStudy(t, "isomap", "lle")
	h.Click("Run…")
	dir := h.saveAs("study")
	if !h.Shows("Finished") || !h.Shows("Performance deteriorates") || !report.Exists(dir) {
		t.Fatalf("the study did not finish:\n%s", h.Text())
	}
	table := string(h.exported("curves.csv", "Export", "Chart…", "Which chart is saved", "Target error"))
	if p := h.ws.Study.Point("noise", 0.25, "lle", study.QReg); !strings.Contains(table, fmt.Sprintf("\n0.25,%v,%v,LLE\n", p.Mean, p.StdErr)) {
		t.Errorf("the chart's table lacks %v ± %v:\n%s", p.Mean, p.StdErr, table)
	}
	h.Enter("Which of a point's samples", "2")
	h.clickPoint("Mean Q_clas", lastPoint, "LLE")
	h.settle()
	want, v := h.ws.Study.Point("noise", 0.25, "lle", study.QClas).Trials[1], h.ws.Grid.Focused()
	if h.w.tab != exploreTab || v.ID != "lle" || v.Options.K != want.K || (study.Scores{v.Result.Scores.QClas, v.Result.Scores.QReg}) != want.Scores {
		t.Errorf("Explore shows %+v scoring %v on %+v, want %+v", v.Options, v.Result.Scores.QClas, h.ws.History.Setup().Source.Spec, want)
	}

	if again := newHarness(t, workspace.Launch{Study: dir, Pipeline: smallRoll().Pipeline, Methods: []compute.Method{compute.PCA}}); !again.Shows("Finished") {
		t.Errorf("a launch does not open the study:\n%s", again.Text())
	}
}

func TestTheParameterViewNeedsNoRun(t *testing.T) {
	h := planStudy(t, "laplacian", "diffusion")
	h.clickPoint("Q_clas on the tuning sample", lastPoint, "Laplacian eigenmaps")
	if spec := h.ws.History.Setup().Source.Spec; h.ws.Grid.Focused().Options.K != 20 || spec.Seed != 5 || spec.N != 120 {
		t.Errorf("opened %+v on %+v, want k = 20 on the tuning sample", h.ws.Grid.Focused().Options, spec)
	}

	h.ws.Levels.Set(0.6)
	h.Click("Study", "σ² and t")
	if h.settle(); !h.Shows("noise variance = 0.6") || !h.Shows("t = 25") {
		t.Errorf("want Explore's level, and a line for each t:\n%s", h.Text())
	}
	h.Click("The level whose parameters", "noise variance = 0.25", "Kernel PCA's σ²")
	if h.settle(); !h.Shows(" = 0.25") || !h.Shows("None of the study's methods") {
		t.Errorf("want another level, and no Kernel PCA:\n%s", h.Text())
	}
}

func TestOneActionSetsEveryMethodToItsBest(t *testing.T) {
	h := planStudy(t, "isomap", "diffusion", "kpca")
	for _, m := range []study.Measure{study.QReg, study.QClas} {
		h.Click("Study", "Show this experiment. One turn", "The score that the parameters", m.Title())
		h.settle()
		tuning, _ := h.ws.Study.Tuning("dimension", 3)
		h.Click("Use the best parameters")
		h.settle()
		for _, method := range h.ws.Study.Methods {
			scores := h.ws.Grid.View(method).Result.Scores
			got := [2]float64{scores.QClas, scores.QReg}[m]
			same := func(f study.Fit) bool { return f.Method == method && f.Scores[m] == got }
			better := func(f study.Fit) bool {
				return f.Method == method && f.Status != study.Failed && f.Scores[m] < got-1e-8
			}
			if !slices.ContainsFunc(tuning, same) || slices.ContainsFunc(tuning, better) {
				t.Errorf("%s has %v = %v, which is not the best of its grid", method, m, got)
			}
		}
	}
}

func TestAFolderThatIsNoStudyIsRefused(t *testing.T) {
	h := planStudy(t, "pca")
	mine := filepath.Join(h.w.picker.Folder, "results.csv")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for button, want := range map[string]string{"Run…": "would be overwritten", "Show a study": "holds no study"} {
		h.w.picker.Folder = filepath.Dir(mine)
		h.Click(button)
		if h.saveAs("."); !strings.Contains(h.ws.Notices.Message.Text, want) || h.ws.Study.Dir != "" {
			t.Errorf("%s gave %q, and the folder %q", button, h.ws.Notices.Message.Text, h.ws.Study.Dir)
		}
	}
}
