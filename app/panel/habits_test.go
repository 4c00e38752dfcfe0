package panel

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/filedialog"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/compute"
)

// systemChooses makes the system's dialog answer with a name in the picker's folder. It returns the path and what will be asked.
func (h *harness) systemChooses(name string) (string, *filedialog.Request) {
	path, asked := filepath.Join(h.w.picker.Folder, name), new(filedialog.Request)
	h.w.UseFileDialogs(func(_ context.Context, r filedialog.Request) (string, error) {
		*asked = r
		return path, nil
	})
	return path, asked
}

func TestTheSystemsDialogOpensAndSaves(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	input, asked := h.systemChooses("birds.csv")
	if err := os.WriteFile(input, []byte(birds()), 0o600); err != nil {
		t.Fatal(err)
	}
	h.choose("File", "Open data…")
	h.wantFeatures("wing", "beak", "tail", "mass")
	for _, extension := range strings.Fields(".unroll .csv .tsv .xlsx .npy .npz .mtx .h5 .h5ad .loom .mat .parquet .zip .gz .ply .obj") {
		if !slices.Contains(asked.Types[0].Extensions, extension) {
			t.Errorf("%s files are not listed", extension)
		}
	}
	if h.choose("Export", "Data as CSV…"); h.contents(input) != birds() || !h.Shows("is an input") {
		t.Fatal("an export may replace the input")
	}

	path, asked := h.systemChooses("out.csv")
	h.choose("Export", "Embedding as CSV…", "Which view is meant", "PCA")
	h.Key(key.NameReturn, 0)
	h.settle()
	if !strings.HasPrefix(h.contents(path), "dim1,") || asked.Name != "birds-embedding.csv" || !slices.Equal(asked.Types[0].Extensions, []string{".csv"}) {
		t.Errorf("asked %+v, and wrote %q", asked, h.contents(path))
	}
	if h.choose("Export", "Data as CSV…"); !strings.HasPrefix(h.contents(path), "wing,") {
		t.Error("the file is not replaced, though the system has asked")
	}
	h.systemChooses("out")
	if h.choose("Export", "Scores as CSV…"); !h.Shows("Replace out.csv?") {
		t.Error("nobody asks about the name with its extension added")
	}
}

func TestUnrollsOwnDialogStandsIn(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.systemChooses("unused")
	if h.choose("File", "Open a folder…"); !h.Shows("Open a folder") || h.ws.Notices.Message.Err != nil {
		t.Error("the system was asked for a folder")
	}
	h.choose("Cancel")
	h.w.UseFileDialogs(func(ctx context.Context, _ filedialog.Request) (string, error) {
		<-ctx.Done()
		return "late.csv", nil
	})
	h.Click("File", "Open data…")
	h.choose("Type a path instead", "Go up one folder", "Cancel")

	h.w.UseFileDialogs(func(context.Context, filedialog.Request) (string, error) { return "", errors.New("no portal") })
	h.choose("File", "Open data…")
	h.answer("birds.csv", birds())
	h.wantFeatures("wing", "beak", "tail", "mass")
}

func TestPastedPathsAreUnderstood(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	start, home := h.w.picker.Folder, t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	path, odd := filepath.Join(home, "my table.csv"), filepath.Join(start, "'odd'")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.WriteFile(odd, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	enter := func(name, text string) (got string) {
		h.w.picker.Folder = start
		h.w.picker.Ask(files.PathRequest{Verb: "Take", Name: name, Accept: func(path string) { got = path }})
		h.settle()
		h.Enter("Type a path", text)
		return got
	}
	url := "file://" + strings.ReplaceAll(filepath.ToSlash(path), " ", "%20")
	for _, pasted := range []string{`"` + path + `"`, "'" + path + "' ", "“" + path + "”", "  " + path + " ", url, `"~/my table.csv"`} {
		for _, before := range []string{"", start + string(filepath.Separator)} {
			if got := enter("", before+pasted); got != path || h.w.picker.Folder != home {
				t.Errorf("%s gives %q, and leaves the folder %q", before+pasted, got, h.w.picker.Folder)
			}
		}
	}
	if got := enter("", odd); got != odd {
		t.Errorf("a file with quotes in its name gives %q", got)
	}
	for _, c := range []struct{ name, text, folder string }{
		{"", "~/absent.csv", start}, {"", `"` + path, start}, {"new.csv", "~/absent/new.csv", start}, {"new.csv", "~/new.csv", home},
	} {
		if enter(c.name, c.text); h.w.picker.Folder != c.folder {
			t.Errorf("%s leaves the folder %q, want %q", c.text, h.w.picker.Folder, c.folder)
		}
	}
}

func TestKeysSizeTheInterface(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	h.Size = image.Pt(1280, 720)
	for _, c := range []struct {
		key   key.Name
		shift key.Modifiers
		want  int
	}{{"=", 0, 110}, {"+", key.ModShift, 125}, {"+", 0, 125}, {"0", 0, 100}, {"-", 0, 90}} {
		h.Key(c.key, key.ModShortcut|c.shift)
		h.settle()
		if height := h.Find("File").Dy(); h.ws.Preferences.Zoom != c.want || height != (24*c.want+50)/100 {
			t.Errorf("%s gives %d%% and a button %d high, want %d%%", c.key, h.ws.Preferences.Zoom, height, c.want)
		}
		h.assertNothingClipped(string(c.key))
	}
	h.ws.Preferences.SetZoom(300)
	if h.settle(); h.Find("File").Dy() != 30 {
		t.Error("the interface outgrows the window")
	}
}

func TestTheHostQuitsAndFillsTheScreen(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	quits := 0
	h.w.Host = Host{Quit: func() { quits++ }, ToggleFullScreen: func() { h.w.Host.IsFullScreen = true }}
	h.choose("File", "Quit", "View", "Full screen", "File", "Open data…")
	if h.Key("Q", key.ModShortcut); quits != 2 || !h.w.Host.IsFullScreen {
		t.Errorf("it quit %d times, and full screen is %t", quits, h.w.Host.IsFullScreen)
	}
}
