package panel

import (
	"errors"
	"image"
	"slices"
	"strconv"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/scene"
)

// pixel returns where in the window a view draws a row.
func (h *harness) pixel(id string, row int) f32.Point {
	s := h.scene(id)
	projection := s.Projection()
	return f32.Pt(projection.Pixel(&s.Cloud.Points[row])).Add(layout.FPt(h.Find("Points of " + h.ws.Grid.View(id).Title).Min))
}

func near(a, b f32.Point) bool { return a.Sub(b).Round() == image.Point{} }

func TestDragRotatesASolidViewAndPansAFlatOne(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	shift := f32.Pt(40, 25)
	drag := func(button pointer.Buttons, title string) {
		from := h.Middle("Points of " + title)
		h.Drag(button, 0, from, from.Add(shift.Div(2)), from.Add(shift))
	}
	drag(pointer.ButtonPrimary, "Input")
	if c := h.ws.Look.Cameras[workspace.InputID]; c.Angles == (camera.Angles{}) || c.X != 0 {
		t.Errorf("a drag on the input gave %+v, want a turn alone", c)
	}
	for id, button := range map[string]pointer.Buttons{"pca": pointer.ButtonPrimary, workspace.InputID: pointer.ButtonSecondary} {
		before := h.pixel(id, 0)
		if drag(button, h.ws.Grid.View(id).Title); !near(h.pixel(id, 0), before.Add(shift)) {
			t.Errorf("%s: a point went from %v to %v, not with the pointer", id, before, h.pixel(id, 0))
		}
	}
	if h.ws.Selection.Members != nil {
		t.Error("a drag selected something")
	}
}

func TestTheWheelZoomsAboutThePointerAndFFits(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	fixed, other := h.pixel("pca", 0), h.pixel("pca", 1)
	h.Scroll(fixed, -200)
	if !near(h.pixel("pca", 0), fixed) || h.ws.Look.Cameras["pca"].Zoom <= 0 {
		t.Errorf("the point under the pointer went from %v to %v", fixed, h.pixel("pca", 0))
	}
	if h.Key("F", 0); !near(h.pixel("pca", 1), other) {
		t.Error("F did not restore the view")
	}
}

func TestHoverClickAndLassoShareOneSelection(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA, compute.Isomap))
	h.Hover(h.pixel("pca", 5))
	if h.ws.Selection.Hover != 5 || !h.Shows("Row 6") {
		t.Fatalf("row %d is hovered, want 5", h.ws.Selection.Hover)
	}
	if h.Hover(h.Middle("Unroll")); h.ws.Selection.Hover != -1 {
		t.Errorf("row %d is still hovered", h.ws.Selection.Hover)
	}
	h.Drag(pointer.ButtonPrimary, 0, h.pixel("pca", 5))
	h.Drag(pointer.ButtonPrimary, key.ModShift, h.pixel("isomap", 9))
	if got := h.scene(workspace.InputID).Selection.Rows(); !slices.Equal(got, []int{5, 9}) {
		t.Errorf("the input shows the selection %v, want 5 and 9", got)
	}
	if h.Key(key.NameEscape, 0); h.ws.Selection.Members != nil {
		t.Error("Escape kept the selection")
	}

	box := h.Find("Points of PCA").Inset(1)
	box.Max.X = (box.Min.X + box.Max.X) / 2
	var want []int
	for row := range h.ws.Sample.Data.Len() {
		if h.pixel("pca", row).X < float32(box.Max.X) {
			want = append(want, row)
		}
	}
	outline := []f32.Point{layout.FPt(box.Min), layout.FPt(image.Pt(box.Max.X, box.Min.Y)), layout.FPt(box.Max), layout.FPt(image.Pt(box.Min.X, box.Max.Y))}
	h.Drag(pointer.ButtonPrimary, key.ModShift, outline...)
	if got := h.scene("isomap").Selection.Rows(); !slices.Equal(got, want) {
		t.Errorf("Shift and drag selected %d rows, want the %d on the left", len(got), len(want))
	}
	h.Key(key.NameEscape, 0)
	h.Click("Drag to select")
	if h.Drag(pointer.ButtonPrimary, 0, outline...); h.ws.Selection.Len() != len(want) {
		t.Errorf("the lasso tool selected %d rows, want %d", h.ws.Selection.Len(), len(want))
	}
}

func TestDoubleClickEnlargesAndKeepsTheSelection(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA, compute.Isomap))
	at := h.pixel("isomap", 3)
	h.Drag(pointer.ButtonPrimary, 0, at)
	h.Drag(pointer.ButtonPrimary, 0, at)
	if h.Shows("Points of PCA") || !h.Shows("Points of Isomap") || h.ws.Selection.Members != nil {
		t.Errorf("%q is enlarged, with %d rows selected", h.ws.Look.Enlarged, h.ws.Selection.Len())
	}
	if h.Key("E", 0); !h.Shows("Points of PCA") {
		t.Error("E did not bring the grid back")
	}
}

func TestDigitsAreDrawnAsImagesAndHoverShowsOne(t *testing.T) {
	h := newHarness(t, workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "mnist-ones", N: 100}), Methods: []compute.Method{compute.PCA}})
	s := h.scene("pca")
	tiles := s.Thumbnails()
	if len(tiles) < 10 || !h.Shows("Neighbours kept") {
		t.Fatalf("%d images are drawn", len(tiles))
	}
	h.Hover(h.pixel("pca", tiles[0].Row))
	if _, ok := h.Lookup("The image of row"); !ok || !h.Shows("Row "+strconv.Itoa(tiles[0].Row+1)) {
		t.Error("hovering shows no image")
	}
	if h.Click("Draw rows as images"); h.scene("pca").Images != nil {
		t.Error("the images cannot be turned off")
	}
	before := h.ws.Grid.Views[0].Result
	h.Click("Time each alone")
	if h.settle(); h.ws.Grid.Views[0].Result == before {
		t.Error("the method was not timed afresh")
	}
}

func TestASlowPictureDoesNotHoldUpTheFrame(t *testing.T) {
	h := newHarness(t, smallRoll(compute.PCA))
	release := make(chan struct{})
	h.paint = func(picture *image.RGBA, s scene.Scene) error {
		<-release
		return h.draw(picture, s)
	}
	drawn := len(h.drawn)
	for range 5 {
		h.Scroll(h.Middle("Points of PCA"), -50)
	}
	close(release)
	h.settle()
	if more := h.drawn[drawn:]; len(more) > 3 || !more[len(more)-1].Equal(h.scene("pca")) {
		t.Errorf("%d pictures were drawn for five turns of the wheel, want the first and the last", len(more))
	}
}

func TestAFailureToDrawShowsInTheWindow(t *testing.T) {
	for want, draw := range map[string]func(*image.RGBA, scene.Scene) error{
		"No OpenGL":            func(*image.RGBA, scene.Scene) error { return errors.New("no OpenGL") },
		"Internal error: boom": func(*image.RGBA, scene.Scene) error { panic("boom") },
	} {
		h := newHarness(t, smallRoll(compute.PCA))
		h.paint = draw
		h.Key("D", 0)
		if h.settle(); !h.Shows(want) {
			t.Errorf("the window does not say %q", want)
		}
		if h.Click("Dismiss this message"); h.Shows(want) {
			t.Errorf("%q cannot be dismissed", want)
		}
	}
}
