package panel

import (
	"bytes"
	"image/gif"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute"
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
	all := string(h.exported("all.svg", "Export", "Figure as SVG…"))
	if points := strings.Count(all, "<path"); points < 3*300 || !strings.Contains(all, ">Isomap<") || !strings.Contains(all, "Q_reg") {
		t.Errorf("the figure has %d shapes, or lacks its labels", points)
	}
	one := string(h.exported("one.svg", "Export", "Figure as SVG…", "Which views the figure shows", "PCA"))
	if strings.Contains(one, ">Isomap<") || !strings.Contains(one, ">PCA<") {
		t.Error("the figure is not of PCA alone")
	}
	if pdf := h.exported("all.pdf", "Export", "Figure as PDF…"); !bytes.HasPrefix(pdf, []byte("%PDF")) {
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
	if got := strings.Count(svg, ">Noise σ² = "); got != len(h.ws.Levels.All()) || strings.Count(svg, "<path") < 300*got {
		t.Errorf("%d panels for %d levels, or points are missing", got, len(h.ws.Levels.All()))
	}
}
