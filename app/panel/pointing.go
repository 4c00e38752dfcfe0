package panel

import (
	"image"
	"strconv"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/scene"
)

// drawPointing draws what changes too often to be worth a new picture: the lasso, and rings around the hovered and pinned rows.
func (w *Window) drawPointing(gtx layout.Context, g *gesture, s scene.Scene) {
	const mostRings = 8
	dp := s.Dp()
	ring := func(row int, width float32) {
		x, y, visible := s.Locate(row)
		if !visible {
			return
		}
		centre := f32.Pt(x, y).Round()
		circle := clip.Ellipse(image.Rectangle{Min: centre, Max: centre}.Inset(-gtx.Dp(6)))
		paint.FillShape(gtx.Ops, w.ui.Canvas, clip.Stroke{Path: circle.Path(gtx.Ops), Width: (width + 2) * dp}.Op())
		paint.FillShape(gtx.Ops, w.ui.Text, clip.Stroke{Path: circle.Path(gtx.Ops), Width: width * dp}.Op())
	}
	if w.ws.Selection.Len() <= mostRings {
		for _, row := range w.ws.Selection.Rows() {
			ring(row, 2)
		}
	}
	ring(w.ws.Selection.Hover, 1.25)
	if len(g.outline) > 1 {
		points := make([]f32.Point, 0, len(g.outline)+1)
		for _, p := range append(g.outline, g.outline[0]) {
			points = append(points, layout.FPt(p))
		}
		widget.Polyline(gtx, points, 1.5*dp, w.ui.Accent)
	}
}

// hoverCard shows the hovered row's number, labels and image beside the pointer.
func (w *Window) hoverCard(gtx layout.Context) {
	const mostLabels = 4
	g, u, row := w.hovered, w.ui, w.ws.Selection.Hover
	if g == nil || w.dialog != nil {
		return
	}
	lines := []layout.Widget{u.Label("Row "+strconv.Itoa(w.ws.Sample.Row(row)), widget.Small|widget.Strong)}
	labels := w.ws.Sample.Data.Labels
	for _, label := range labels[:min(len(labels), mostLabels)] {
		value := label.Cell(row)
		if label.Text == nil {
			value = widget.Format(label.Numbers[row])
		}
		lines = append(lines, widget.Row(u.Label(label.Name, widget.Small|widget.Muted), u.Label(value, widget.Small)))
	}
	if g.picture.Size().X > 0 {
		lines = append(lines, widget.Sized(112, 112, widget.Picture(g.picture)))
	}
	u.BesidePointer(gtx, widget.Stack(2, -1, lines...))
}
