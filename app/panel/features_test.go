package panel

import (
	"encoding/csv"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// cells has two kinds that differ in a feature with a hostile name. Its mass spreads so widely that the table is standardised.
func cells() string {
	table := "kind,=marker,mass,other,sample id\n"
	for i := range 40 {
		table += fmt.Sprintf("type %d,%d.5,%d.5,%d.25,%d\n", 10-8*(i%2), 10*(i%2)+i/2%2, 1000*(i*7%13), i*i%7, i)
	}
	return table
}

func (h *harness) exportedTable(name string, clicks ...string) [][]string {
	h.t.Helper()
	table, err := csv.NewReader(strings.NewReader(string(h.exported(name, clicks...)))).ReadAll()
	if err != nil {
		h.t.Fatal(err)
	}
	return table
}

func TestALegendLeadsToTheFeaturesThatSetAClassApart(t *testing.T) {
	h := openTable(t, cells(), compute.PCA)
	if h.Find("type 2").Min.X > h.Find("type 10").Min.X {
		t.Error("type 10 comes before type 2")
	}
	h.do("Select the rows of type 2")
	if rows := h.ws.Selection.Rows(); len(rows) != 20 || rows[0] != 1 {
		t.Fatalf("the legend selected %v", rows)
	}
	// The marker's means differ by 10, and its variance is 0.25 × 20/19 on both sides.
	h.expect("type 2 (20)", "+19")
	table := h.exportedTable("contrasts.csv", "Save every feature's effect size")
	if top := table[1]; len(table) != 4 || top[0] != "'=marker" || !strings.HasPrefix(top[1], "19.49358") || top[4] != "20" {
		t.Errorf("the list is %q", table)
	}
	if svg := string(h.exported("bars.svg", "Export", "Chart…", "Which chart is saved", "=marker in type 2")); !strings.Contains(svg, ">The rest<") {
		t.Error("the histogram lacks its legend")
	}

	h.do("Colour the points by =marker")
	if s := h.scene("pca"); s.Colors.Title != "=marker" || s.Colors.Max != 11.5 || s.Selection != nil || h.ws.Selection.Len() != 20 {
		t.Errorf("the colours are %+v, and %d rows are not grey", s.Colors.Legend, s.Selection.Len())
	}
	h.ws.Look.Color = ""
	h.settle()
	if h.do("Select the rows of type 2"); h.ws.Selection.Len() != 0 {
		t.Error("a second click did not let go")
	}
	if h.do("Select a class or a piece", "type 10"); !h.Shows("−19") {
		t.Errorf("the other class shows\n%s", h.Text())
	}
}

func TestLabelsFollowCoordinatesToo(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap))
	h.do("Features")
	table := h.exportedTable("trends.csv", "Save every column's correlation")
	if r, _ := strconv.ParseFloat(table[2][2], 64); table[2][0] != "true2" || table[2][1] != "label" || r*r < 0.9 || table[2][3] != "300" {
		t.Errorf("the list is %q", table)
	}
	if h.do("Colour the points by true2"); h.ws.Look.Color != "true2" {
		t.Errorf("the colour is %q", h.ws.Look.Color)
	}
}

func TestPseudotimeIsAColourAColumnAndPartOfTheCommand(t *testing.T) {
	table := "x,y\n"
	for i := range 40 {
		table += fmt.Sprintf("%d.5,%d.5\n", i, 2*i)
	}
	h := openTable(t, table, compute.PCA)
	h.pin(39)
	h.Key("R", 0)
	h.settle()
	colors := h.scene("pca").Colors
	if colors.Title != "Pseudotime" || colors.Colors[39] != colors.Ramp.At(0) || colors != h.scene("diffusion").Colors {
		t.Fatalf("the colours are %+v", colors.Legend)
	}
	h.ws.Look.Focus = "diffusion"
	written := h.exportedTable("times.csv", "Export", "Embedding as CSV…")
	column := slices.Index(written[0], "pseudotime")
	if column < 0 || written[40][column] != "0" || written[30][column] >= written[15][column] {
		t.Errorf("wrote %q", written)
	}
	if line := h.ws.Command(h.ws.Grid.Focused()); !strings.HasSuffix(line, " --root 40") || strings.Contains(h.ws.Command(h.ws.Grid.View("pca")), "--root") {
		t.Errorf("the command is %s", line)
	}

	h.Key("S", key.ModShortcut)
	again := newHarness(t, workspace.Launch{Pipeline: compute.FromFile(h.saveAs("times.unroll"))})
	if got := again.scene("pca").Colors; !slices.Equal(got.Colors, colors.Colors) {
		t.Errorf("the project came back with %+v", got.Legend)
	}
}

func TestAPathOfImagesIsAStrip(t *testing.T) {
	h := newHarness(t, workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "mnist-ones", N: 100}), Methods: []compute.Method{compute.Isomap}})
	h.ws.Look.Overlay = inspect.Path
	h.ws.Selection.Select(scene.Select(0, 5))
	h.settle()
	rows := h.w.inspect.Drawing().Value.Rows
	bounds := map[string]image.Rectangle{}
	for _, node := range h.Router.AppendSemantics(nil) {
		bounds[node.Desc.Description] = node.Desc.Bounds
	}
	var last image.Rectangle
	for _, row := range rows {
		picture := bounds["The image of row "+strconv.Itoa(row+1)]
		if picture.Min.X <= last.Min.X {
			t.Errorf("row %d is at %v, after %v", row+1, picture, last)
		}
		last = picture
	}
	if got := strings.Count(string(h.exported("path.svg", "Save strip…")), "<image"); got != len(rows) || got < 3 {
		t.Errorf("%d pictures for %d rows", got, len(rows))
	}
}

func TestColumnsCanBeFound(t *testing.T) {
	h := withBirds(t)
	h.choose("Columns…")
	h.Type("Type part of a column's name", "TAI")
	if _, ok := h.Lookup("The role of wing"); ok {
		t.Error("a column that does not match is listed")
	}
	h.choose("The role of tail", "Label", "Embed")
	h.wantFeatures("wing", "beak", "mass")
}
