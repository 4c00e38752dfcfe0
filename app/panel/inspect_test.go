package panel

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

const searchField = "Type a row number"

func (h *harness) expect(texts ...string) {
	h.t.Helper()
	for _, text := range texts {
		if !h.Shows(text) {
			h.t.Errorf("%q does not show in:\n%s", text, h.Text())
		}
	}
}

func (h *harness) pin(rows ...int) {
	h.ws.Selection.Select(scene.Select(rows...))
	h.settle()
}

func (h *harness) do(names ...string) {
	h.t.Helper()
	h.Click(names...)
	h.settle()
}

func openTable(t *testing.T, text string, methods ...compute.Method) *harness {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return newHarness(t, workspace.Launch{Pipeline: compute.FromFile(path), Methods: methods})
}

const people = "name,sex,x,y\nAda,female,0,0\nBob,male,1,0.5\n=Cy,male,2,0\nAdam,male,3,1\nEve,female,,2\nFay,female,5,3.25\n"

func TestSearchByRowOrLabel(t *testing.T) {
	h := openTable(t, people, compute.PCA)
	h.Click("Points")
	for query, want := range map[string][]int{"6": {5}, "MALE": {1, 2, 3}, "ada": {0}, "ad": {0, 3}, "name = e": {4}, "=cy": {2}} {
		h.Enter(searchField, query)
		if h.settle(); !slices.Equal(h.ws.Selection.Rows(), want) {
			t.Errorf("%q selects %v, want %v", query, h.ws.Selection.Rows(), want)
		}
	}
	h.Enter(searchField, "7")
	h.settle()
	h.expect("No row has the number or label “7”")
	h.pin(5)
	h.expect("Fay", "3.25", "dim2")
	h.pin(4)
	h.expect("missing", "has no neighbours")
}

func TestSelectionIsExportedAndEmbeddedUnderItsOwnNumbers(t *testing.T) {
	h := openTable(t, people, compute.PCA)
	h.pin(1, 2, 3, 5)
	h.do("Embed")
	h.pin(1, 2, 3)
	h.do("Embed")
	if rows := h.ws.History.Setup().Preparation.Rows; !slices.Equal(rows, []int{2, 3, 5}) || h.scene("pca").Cloud.Len() != 3 {
		t.Fatalf("rows %v are embedded", rows)
	}
	h.pin(0, 2)
	h.Click("Export…")
	file, err := os.ReadFile(h.saveAs("some.csv"))
	if err != nil {
		t.Fatal(err)
	}
	table, err := csv.NewReader(strings.NewReader(string(file))).ReadAll()
	if err != nil || len(table) != 3 || table[0][4] != "row" || table[1][4] != "3" || table[2][4] != "6" || strings.HasPrefix(table[1][2], "=") {
		t.Errorf("the file is %q, error %v", file, err)
	}
}

func TestFalseAndLostNeighboursAreListedAndMarked(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.pin(0)
	near, s := h.w.inspect.Neighbors(), h.scene("pca")
	var want []int
	for _, n := range slices.Concat(near.Input, near.Embedded) {
		if !n.Kept {
			want = append(want, n.Row)
		}
		if !s.Selection.Has(n.Row) {
			t.Errorf("neighbour %d is greyed out", n.Row)
		}
	}
	if len(want) == 0 || !slices.EqualFunc(s.Marks, want, func(m scene.Mark, row int) bool { return m.Row == row }) {
		t.Errorf("marks %v, want rows %v", s.Marks, want)
	}
	h.expect("lost #", "false #")
	if h.Key("Z", 0); h.scene("pca").Camera.Zoom <= 0 {
		t.Error("Z does not zoom in")
	}
	if h.do("input 1"); h.w.inspect.Pinned() != near.Input[0].Row {
		t.Errorf("row %d is pinned, want the nearest neighbour", h.w.inspect.Pinned())
	}
}

func TestGraphOverlayShowsEachMethodsOwnEdges(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA, compute.Isomap))
	h.Key("G", 0)
	h.settle()
	want := h.ws.Grid.View("isomap").Result.Embedding.Graph().NNZ() / 2
	for _, id := range []string{"isomap", workspace.InputID} {
		if lines := h.scene(id).Lines; len(lines) != 1 || len(lines[0].Edges) != want {
			t.Errorf("%s lacks the %d edges", id, want)
		}
	}
	if len(h.scene("pca").Lines) > 0 {
		t.Error("PCA has a graph")
	}
	if h.Key("G", 0); len(h.scene("isomap").Lines) > 0 {
		t.Error("G does not take the graph away")
	}
}

func TestRemovedEdgesAreDrawnUntilHidden(t *testing.T) {
	h := newHarness(t, workspace.Launch{Pipeline: compute.Pipeline{
		Source: compute.Source{Spec: dataset.Spec{Name: "noise", N: 1000, Seed: 1}}, Options: compute.Options{Method: compute.Laplacian, K: 10, Repair: true},
	}})
	removed := h.ws.Grid.View("laplacian").Result.Embedding.Removed
	if lines := h.scene(workspace.InputID).Lines; len(lines) != 1 || !slices.Equal(lines[0].Edges, removed) {
		t.Errorf("the %d removed edges are not drawn", len(removed))
	}
	if lines := h.scene("laplacian").Lines; len(removed) <= 40 || len(lines) != 1 || len(lines[0].Edges) != 40 {
		t.Errorf("the embedding should show 40 of the %d removed edges", len(removed))
	}
	if h.do("Points", "Edges that repair removed"); len(h.scene("laplacian").Lines) > 0 {
		t.Error("they cannot be hidden")
	}
}

func TestPathJoinsTheLastTwoPicks(t *testing.T) {
	for _, method := range []compute.Method{compute.Isomap, compute.PCA} { // PCA has no graph to lend.
		h := newHarness(t, smallRoll(method))
		h.do("Points", "What is drawn over", "Shortest path")
		h.pin(9)
		h.pin(3)
		h.pin(200)
		edges, x, length := h.scene(workspace.InputID).Lines[0].Edges, h.ws.Sample.Data.X, 0.0
		for _, edge := range edges {
			length += floats.Distance(x.RawRowView(edge[0]), x.RawRowView(edge[1]), 2)
		}
		if edges[0][0] != 3 || edges[len(edges)-1][1] != 200 || math.Abs(length/h.w.inspect.Drawing().Value.Length-1) > 1e-6 {
			t.Errorf("%s: the path %v is %g long", method, edges, length)
		}
		h.expect("Along the graph")
	}
}

func TestWeightsAndDiffusionStartFromThePinnedRow(t *testing.T) {
	h := newHarness(t, smallRoll(compute.LLE, compute.Diffusion))
	h.Key("W", 0)
	h.pin(5)
	d := h.w.inspect.Drawing().Value
	if k := h.ws.Grid.View("lle").Result.Embedding.Options.K; len(h.scene("diffusion").Lines) != k || math.Abs(floats.Sum(d.Weights)-1) > 1e-9 {
		t.Errorf("weights %v for k = %d", d.Weights, k)
	}
	h.expect(strconv.FormatFloat(d.Weights[0], 'f', 3, 64))

	h.Key("T", 0)
	reached := func(steps string) int {
		h.Enter("The length of the random walk", steps)
		h.settle()
		h.expect("chance, t = " + steps)
		return h.scene("lle").Selection.Len()
	}
	if first, later := reached("1"), reached("20"); first < 2 || later <= first || !h.scene("lle").Selection.Has(5) {
		t.Errorf("the walk reaches %d rows and then %d", first, later)
	}
}

func TestColoursOfEachResult(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap))
	r := h.ws.Grid.View("isomap").Result
	more, err := r.Embedding.Extended(t.Context(), workspace.Eigenvectors)
	if err != nil {
		t.Fatal(err)
	}
	worst, wrong := floats.MinIdx(r.Scores.RowTrustworthiness), slices.Index(r.Scores.Wrong, true)
	for title, holds := range map[string]func(*colormap.Coloring) bool{
		"Trustworthiness": func(c *colormap.Coloring) bool {
			return c.Colors[worst] == colormap.Viridis.At(2*r.Scores.RowTrustworthiness[worst]-1)
		},
		"Continuity": func(c *colormap.Coloring) bool {
			return c.Colors[0] == colormap.Viridis.At(2*r.Scores.RowContinuity[0]-1)
		},
		"Regression residual": func(c *colormap.Coloring) bool { return c.Colors[0] == c.Ramp.At(0.5+r.Scores.Residual[0]/c.Max/2) },
		"Misclassification":   func(c *colormap.Coloring) bool { return c.Colors[wrong] == c.Classes[1].Color },
		"Piece":               func(c *colormap.Coloring) bool { return len(c.Classes) == r.Embedding.Pieces },
		"Eigenvector 7": func(c *colormap.Coloring) bool {
			return slices.Equal(c.Colors, colormap.Diverging("", mat.Col(nil, 6, more.Coords)).Colors)
		},
	} {
		h.do("What the points are coloured by", title)
		if c := h.scene("isomap").Colors; c.Title != title || c.HasMissing || !holds(c) || h.scene(workspace.InputID).Colors != c {
			t.Errorf("%s: wrong colours, with legend %+v", title, c.Legend)
		}
	}
}

func TestAnyCoordinatesCanBeAxesAcrossLevels(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Laplacian))
	h.do("Laplacian on chosen axes")
	h.do("The column on Axis 2", "Coordinate 6")
	h.do("Third axis")
	for range 2 {
		more, err := h.ws.Grid.View("laplacian").Result.Embedding.Extended(t.Context(), workspace.Eigenvectors)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(h.scene("laplacian").Cloud.Points, scene.NewCloud(more.Coords, 0, 5, 2).Points) {
			t.Errorf("level %v is not drawn on coordinates 1, 6 and 3", h.ws.Levels.Current())
		}
		h.ws.Levels.Step(1)
		h.settle()
	}
	if h.do("Laplacian on chosen axes"); h.scene("laplacian").Cloud.Dims != 2 {
		t.Error("the usual axes are not back")
	}
}

func TestPlotsOfAFlatSheet(t *testing.T) {
	text := "x,y,z\n"
	for i := range 200 {
		x, y := math.Mod(float64(i)*0.618034, 1), float64(i)/200
		text += strconv.FormatFloat(x, 'f', 6, 64) + "," + strconv.FormatFloat(y, 'f', 6, 64) + ",0\n"
	}
	h := openTable(t, text, compute.PCA, compute.Isomap)
	h.do("Plots")
	h.expect("Geodesic distance in the input", "Elbow\n2\n", "Intrinsic dimension\n2.", "PCA 1.00", "Isomap 0.")
	h.do("Measure the input's distances")
	h.expect("Direct distance in the input", "r = 1.000")
}

func TestPlotsOfLargeDataShowWhatIsKnownAndSayWhatIsSampled(t *testing.T) {
	l := smallRoll(compute.Laplacian, compute.PCA)
	l.Pipeline.Source.Spec.N = 14_000
	h := newHarness(t, l)
	if a := h.w.inspect.Spectrum(); !a.Ready || !a.Partial || len(a.Value) != 2 {
		t.Errorf("the spectrum starts as %+v", a)
	}
	h.do("Plots")
	if a := h.w.inspect.Spectrum(); a.Partial || len(a.Value) != workspace.Eigenvectors {
		t.Errorf("the spectrum ends as %+v", a)
	}
	h.expect("a sample of 1,536 rows. Geodesics start from 64 of them")
	curve := h.w.inspect.RNX(h.ws.Grid.View("pca")).Value
	if h.ws.Look.Focus = "pca"; h.w.inspect.RNX(h.ws.Grid.View("pca")) != (inspect.Answer[*compute.RNX]{Value: curve, Ready: true}) {
		t.Error("another method with the same graph measures the distances again")
	}
	h.do("Matrices")
	h.expect("a little too long")
}

func TestHeatMapsAreLinkedToTheViews(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap, compute.Diffusion))
	h.do("Matrices")
	if got := h.w.inspect.Orders()[0].Title; got != h.ws.Sample.Palette.Source(h.ws.Look.Color).Title {
		t.Errorf("the order is called %q, and the same column's colours %q", got, h.ws.Sample.Palette.Source(h.ws.Look.Color).Title)
	}
	h.expect("Distance", "Geodesic", "log₁₀ kernel")
	target, corner := h.ws.Sample.Data.Target, layout.FPt(h.Find("Geodesic matrix").Min).Add(f32.Pt(float32(h.Find("Geodesic matrix").Dx()-1), 1))
	h.Hover(corner)
	h.settle()
	pair := h.scene("diffusion").Lines[0].Edges[0]
	if target[pair[1]]-target[pair[0]] < 8 {
		t.Errorf("the top right cell joins the angles %.1f and %.1f", target[pair[0]], target[pair[1]])
	}
	h.Drag(pointer.ButtonPrimary, 0, corner)
	h.do("How rows are sorted", "Coordinate 2")
	if s := h.scene("diffusion"); len(s.Lines) > 0 || s.Selection.Len() != 2 || !s.Selection.Has(pair[0]) {
		t.Errorf("%d sets of lines remain, and rows %v are selected", len(s.Lines), s.Selection.Rows())
	}
}

func TestEveryPageSurvivesTinyAndFailedEmbeddings(t *testing.T) {
	for _, text := range []string{"x\n1\n2\n", "x,y\n0,0\n0,0\n1,1\n,2\n9,9\n"} {
		h := openTable(t, text, compute.Isomap, compute.Hessian, compute.Diffusion)
		for _, v := range h.ws.Grid.Views {
			h.ws.Look.Focus = v.ID
			for _, overlay := range []string{"", inspect.Graph, inspect.Path, inspect.Weights, inspect.Diffusion} {
				h.ws.Look.Overlay = overlay
				h.pin(0)
				h.pin(h.ws.Sample.Data.Len() - 2)
			}
			for _, page := range []string{"Plots", "Matrices", "Features", "Points"} {
				if h.do(page); h.Shows("internal error") || h.Shows("Computing…") {
					t.Errorf("%s of %s shows:\n%s", page, v.ID, h.Text())
				}
			}
		}
	}
}

func TestUnrollPlaysPausesAndRollsUp(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap))
	play := func(frames int) float64 {
		for range frames {
			h.Wait(100 * time.Millisecond)
		}
		position, _ := h.w.inspect.Animation.Position()
		return position
	}
	h.Click("Watch the input turn")
	if err := h.ws.Await(t.Context(), h.ws.Scheduler.Idle); err != nil {
		t.Fatal(err)
	}
	play(3)
	h.Key("U", 0)
	if paused := play(1); paused <= 0 || paused >= 1 || play(5) != paused || h.scene(workspace.InputID).Cloud == h.ws.Grid.Input.Cloud {
		t.Errorf("the film did not pause part-way, at %v", paused)
	}
	if h.Key("U", 0); play(31) != 1 || h.scene(workspace.InputID).Cloud.Dims != 2 {
		t.Error("the film did not end on the embedding")
	}
	if h.Click("Roll up"); play(31) != 0 || h.scene(workspace.InputID).Cloud != h.ws.Grid.Input.Cloud {
		t.Error("the input did not roll up again")
	}
}
