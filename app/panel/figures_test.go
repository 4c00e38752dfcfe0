package panel

import (
	"bytes"
	"fmt"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

func (h *harness) exported(name string, clicks ...string) []byte {
	h.t.Helper()
	h.Click(clicks...)
	file, err := os.ReadFile(h.saveAs(name))
	if err != nil {
		h.t.Fatal(err, h.ws.Notices.Message.Err)
	}
	return file
}

func TestFiguresHoldTheChosenViews(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap, compute.PCA))
	all := string(h.exported("all.svg", "Export", "Figure as SVG…", "Save…"))
	if points := strings.Count(all, "<path"); points < 3*300 || !strings.Contains(all, ">Isomap<") || !strings.Contains(all, "Target error") {
		t.Errorf("the figure has %d shapes, or lacks its labels", points)
	}
	one := string(h.exported("one.svg", "Export", "Figure as SVG…", "Which views the figure shows", "PCA", "Save…"))
	if strings.Contains(one, ">Isomap<") || !strings.Contains(one, ">PCA<") {
		t.Error("the figure is not of PCA alone")
	}
	if pdf := h.exported("all.pdf", "Export", "Figure as PDF…", "Save…"); !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Errorf("the PDF starts with %.8q", pdf)
	}
}

func TestGIFRestsOnEachLevelAndLeavesTheWindowAlone(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	film, err := gif.DecodeAll(bytes.NewReader(h.exported("levels.gif", "Export", "Levels as GIF…")))
	if err != nil {
		t.Fatal(err)
	}
	rests := slices.DeleteFunc(film.Delay, func(delay int) bool { return delay < 100 })
	if len(rests) != len(h.ws.Levels.All()) || h.ws.Levels.Current() != 0 {
		t.Errorf("%d rests for %d levels, and the window is at %v", len(rests), len(h.ws.Levels.All()), h.ws.Levels.Current())
	}
}

func TestLevelsSideBySideHaveAPanelEach(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	svg := string(h.exported("levels.svg", "Export", "Levels side by side…"))
	if got := strings.Count(svg, ">Noise variance = "); got != len(h.ws.Levels.All()) || strings.Count(svg, "<path") < 300*got {
		t.Errorf("%d panels for %d levels, or points are missing", got, len(h.ws.Levels.All()))
	}
}

func TestEveryChartOnShowIsExported(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap, compute.Diffusion))
	h.pin(1, 2, 3)
	for page, titles := range map[string][]string{
		inspect.FeaturesPage: {"x1 in Selection", "x1 along coordinate 1 of Isomap"},
		inspect.PlotsPage:    {"Target error (Q_reg) against noise variance", "Spectrum of Isomap", "Residual variance of Isomap", "Shepard diagram of Isomap", "Neighbourhoods kept"},
		inspect.MatricesPage: {"Distance matrix", "Geodesic matrix", "log₁₀ kernel matrix"},
	} {
		h.ws.Look.Page = page
		h.settle()
		for _, title := range titles {
			svg := string(h.exported(title+".svg", "Export", "Chart…", "Which chart is saved", title))
			if !strings.Contains(svg, ">"+title+"<") || strings.Contains(svg, "NaN") {
				t.Errorf("%s: the figure lacks its title, or has a NaN", title)
			}
			pdf := h.exported(title+".pdf", "Export", "Chart…", "Which chart is saved", title)
			table := h.exportedTable(title+".csv", "Export", "Chart…", "Which chart is saved", title)
			if !bytes.HasPrefix(pdf, []byte("%PDF")) || len(table) < 3 {
				t.Errorf("%s: the PDF starts with %.8q, and the CSV has %d lines", title, pdf, len(table))
			}
		}
	}
}

func TestAChartsFormatIsChosenAndItsNumbersAreExact(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap))
	h.ws.Look.Page = inspect.PlotsPage
	h.settle()
	if pdf := h.exported("chart.pdf", "Export", "Chart…"); !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Errorf("the PDF starts with %.8q", pdf)
	}
	h.Click("Export", "Chart…", "Which chart is saved", "Residual variance of Isomap", "The kind of file", ".csv", "Save")
	h.settle()
	want := "Dimension,Residual variance\n"
	for i, v := range h.w.inspect.ResidualVariance().Value {
		want += fmt.Sprintf("%d,%s\n", i+1, strconv.FormatFloat(v, 'f', -1, 64))
	}
	if got := h.contents(filepath.Join(h.w.picker.Folder, "noise-chart.csv")); got != want {
		t.Errorf("wrote\n%s\nwant\n%s", got, want)
	}
}

func TestTheLegendOnScreenNamesEveryClass(t *testing.T) {
	table := "a,b,label\n"
	for i := range 200 {
		table += fmt.Sprintf("%d.5,%d.25,kind %d\n", i*7%31, i*i%53, i%40)
	}
	path := filepath.Join(t.TempDir(), "kinds.csv")
	if err := os.WriteFile(path, []byte(table), 0o600); err != nil {
		t.Fatal(err)
	}
	h := newHarness(t, smallRoll(compute.PCA))
	h.Click("File", "Open data…")
	h.Enter("Type a path", path)
	h.settle()
	for k := range 40 {
		h.Find("kind " + strconv.Itoa(k))
	}
}

func TestAFigureIsStyledWithAPreview(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.choose("Export", "Figure as SVG…", "Axes", "Parameters and scores")
	h.Type("The title over", "Figure 2")
	h.Enter("The size of the points", "2")
	h.Enter("The value that gets the last colour", "9")
	h.settle()
	if h.Shows("Drawing…") || !slices.ContainsFunc(h.drawn, func(s scene.Scene) bool { return s.PointScale == 2 && s.Colors.Max == 9 }) {
		t.Error("the preview ignores the style")
	}
	svg := string(h.exported("styled.svg", "Save…"))
	for _, want := range []string{">Figure 2<", ">Coordinate 2<", ">x3<", ">≥ 9<"} {
		if !strings.Contains(svg, want) || strings.Contains(svg, "Q_reg") {
			t.Errorf("the figure lacks %s, or has its scores", want)
		}
	}
}

func TestResidualVarianceOfAllMethodsMatchesEachAlone(t *testing.T) {
	h := newHarness(t, smallRoll(compute.Isomap, compute.PCA, compute.LLE))
	h.do("Plots")
	h.do("All methods")
	together := h.w.inspect.ResidualVariances()
	if table := h.exportedTable("all.csv", "Export", "Chart…", "Which chart is saved", "Residual variance of all methods"); table[len(table)-1][2] != "LLE" {
		t.Errorf("wrote %q", table)
	}
	for i, v := range h.ws.Grid.Views {
		h.ws.Look.Focus = v.ID
		h.settle()
		if alone := h.w.inspect.ResidualVariance().Value; len(alone) == 0 || !slices.Equal(alone, together[i].Value) {
			t.Errorf("%s has %v alone and %v together", v.Title, alone, together[i].Value)
		}
	}
}
