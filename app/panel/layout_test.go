package panel

import (
	"image"
	"testing"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func (h *harness) assertNothingClipped(where string) {
	h.t.Helper()
	for _, node := range h.Router.AppendSemantics(nil) {
		if node.Desc.Label == widget.Clipped {
			h.t.Errorf("%s: %q is cut short", where, node.Desc.Description)
		}
	}
}

func TestNoTextIsClipped(t *testing.T) {
	for _, name := range []string{"noise", "classic"} {
		h := newHarness(t, workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: name, N: 200, Seed: 1})})
		h.Size = image.Pt(1280, 720)
		for _, page := range []string{"", inspect.PointsPage, inspect.FeaturesPage, inspect.PlotsPage, inspect.MatricesPage} {
			h.ws.Look.Page = page
			h.settle()
			h.assertNothingClipped(name + " " + page)
		}
		h.Size = image.Pt(1024, 600)
		h.settle()
		h.assertNothingClipped(name + " in the smallest window")
	}
	h := newHarness(t, smallRoll(compute.PCA))
	for _, info := range compute.Methods() {
		h.ws.History.Show(info.Method, true)
		h.w.controls.Expanded = string(info.Method)
		h.settle()
		h.assertNothingClipped(info.Title)
	}
}
