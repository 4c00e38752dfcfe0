package panel

import (
	"encoding/csv"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"gioui.org/io/key"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func (h *harness) contents(path string) string {
	h.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		h.t.Fatalf("%v; the window says %q", err, h.ws.Notices.Message.Text)
	}
	return string(data)
}

func TestPicturesAreExportedAtTheChosenSize(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	for item, views := range map[string]int{"Window as PNG…": 2, "One view as PNG…": 1} {
		h.Click("Export", item)
		h.Enter("The width in pixels", "1300")
		h.Enter("The height in pixels", "800")
		drawn := len(h.drawn)
		config, err := png.DecodeConfig(strings.NewReader(h.contents(h.saveAs(item + ".png"))))
		if err != nil || image.Pt(config.Width, config.Height) != image.Pt(1300, 800) || len(h.drawn)-drawn != views {
			t.Errorf("%s wrote %+v with %d views: %v", item, config, len(h.drawn)-drawn, err)
		}
	}
}

func TestTablesAreExported(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA, compute.Isomap))
	h.Click("Export", "Data as CSV…")
	data, err := dataset.Read(t.Context(), h.saveAs("data.csv"), dataset.ReadOptions{})
	if err != nil || !mat.Equal(data.X, h.ws.Sample.Data.X) {
		t.Errorf("the data does not read back: %v", err)
	}
	h.Click("Export", "Embedding as CSV…", "Which view", "Isomap")
	isomap := h.ws.Grid.View("isomap").Result
	exported, err := dataset.ReadEmbedding(t.Context(), h.saveAs("isomap")+".csv")
	if err != nil || !mat.Equal(exported.X, isomap.Coords) {
		t.Errorf("the embedding does not read back: %v", err)
	}
	h.Click("Export", "Scores as CSV…")
	table, err := csv.NewReader(strings.NewReader(h.contents(h.saveAs("scores.csv")))).ReadAll()
	// The next level was computed while idle.
	if err != nil || len(table) != 5 {
		t.Fatalf("the scores are %v: %v", table, err)
	}
	if row := table[2]; row[0] != "0" || row[1] != "isomap" || row[9] != strconv.FormatFloat(isomap.Scores.QReg, 'g', -1, 64) || row[10] == "" {
		t.Errorf("Isomap's scores are %v under %v", row, table[0])
	}
}

func TestExportAsksBeforeReplacingAndNeverReplacesTheInput(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Click("Export", "Data as CSV…")
	path := h.saveAs("roll.csv")
	original := h.contents(path)
	for _, answer := range []string{"Cancel", "Replace"} {
		h.Click("Export", "Scores as CSV…")
		h.saveAs("roll.csv")
		h.Click(answer)
		if h.settle(); (h.contents(path) == original) != (answer == "Cancel") {
			t.Errorf("%s had the wrong effect", answer)
		}
	}
	if err := os.WriteFile(path, []byte(original), 0o600); err != nil {
		t.Fatal(err)
	}
	h.ws.Open(compute.Source{Path: path})
	h.settle()
	h.Click("Export", "Scores as CSV…")
	if h.saveAs("roll.csv"); h.ws.Notices.Message.Err == nil || h.w.ui.Dialog != nil || h.contents(path) != original {
		t.Errorf("the input was not protected; the window says %q", h.ws.Notices.Message.Text)
	}
}

func TestThePathDialogBrowses(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	want := filepath.Join(h.w.picker.Folder, "inner", "table.csv")
	if err := os.CopyFS(h.w.picker.Folder, fstest.MapFS{"inner/table.csv": {}, "outer.csv": {}}); err != nil {
		t.Fatal(err)
	}
	var got string
	h.w.picker.Ask(files.PathRequest{Title: "Choose", Verb: "Take", Accept: func(path string) { got = path }})
	for _, name := range []string{"inner", "Go up one folder", "outer.csv", "inner", "table.csv", "Take"} {
		h.settle()
		h.Click(name)
	}
	if got != want {
		t.Errorf("chose %q, want %q", got, want)
	}

	// What is typed replaces the suggested name, and a whole path the folder too.
	for typed, want := range map[string]string{"other.csv": filepath.Join(h.w.picker.Folder, "other.csv"), want: want} {
		h.w.picker.Ask(files.PathRequest{Verb: "Take", Name: "suggested.csv", Accept: func(path string) { got = path }})
		h.settle()
		h.Send(key.EditEvent{Range: h.Router.EditorState().Selection.Range, Text: typed})
		if h.Key(key.NameReturn, 0); got != want {
			t.Errorf("typing %q chose %q, want %q", typed, got, want)
		}
	}
}
