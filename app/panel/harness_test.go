package panel

import (
	"image"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"gioui.org/op"

	"github.com/unroll-app/unroll/app/widget/widgettest"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// harness is a window with no display and no OpenGL: its pictures are blank.
type harness struct {
	*widgettest.Driver
	t  *testing.T
	w  *Window
	ws *workspace.Workspace

	paint func(*image.RGBA, scene.Scene) error
	mu    sync.Mutex
	drawn []scene.Scene
}

// smallRoll is quick to embed.
func smallRoll(methods ...compute.Method) workspace.Launch {
	return workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "noise", N: 300, Seed: 1}), Methods: methods}
}

// newHarness returns a settled window, tall enough that no panel scrolls, whose dialogs start in a new folder.
func newHarness(t *testing.T, l workspace.Launch) *harness {
	t.Helper()
	ws, err := workspace.New(l, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ws.Close)
	h := &harness{t: t, ws: ws}
	h.paint = h.draw
	h.w = New(ws, Graphics{Draw: func(picture *image.RGBA, s scene.Scene) error { return h.paint(picture, s) },
		Rasterize: func(_ *op.Ops, size image.Point) (*image.RGBA, error) {
			return image.NewRGBA(image.Rectangle{Max: size}), nil
		}})
	h.w.picker.Folder = t.TempDir()
	h.Driver = widgettest.New(t, image.Pt(1600, 1400), h.w.Layout)
	h.settle()
	return h
}

func (h *harness) draw(_ *image.RGBA, s scene.Scene) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drawn = append(h.drawn, s)
	return nil
}

// settle draws frames until all work is done and all points are at rest.
func (h *harness) settle() {
	h.t.Helper()
	for quiet := 0; quiet < 2; quiet++ {
		if err := h.ws.Await(h.t.Context(), h.ws.Scheduler.Idle); err != nil {
			h.t.Fatal(err)
		}
		if h.Wait(time.Second); !h.ws.Scheduler.Idle() {
			quiet = -1
		}
	}
}

// scene returns what a view shows.
func (h *harness) scene(id string) scene.Scene {
	h.t.Helper()
	v := h.ws.Grid.View(id)
	return h.w.grid.Scene(v, h.Find("Points of "+v.Title).Size(), 1)
}

// saveAs answers the open dialog with a name in its folder, and returns the path.
func (h *harness) saveAs(name string) string {
	h.t.Helper()
	path := filepath.Join(h.w.picker.Folder, name)
	h.Enter("Type a path", path)
	h.settle()
	return path
}
