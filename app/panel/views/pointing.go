package views

import (
	"image"
	"strconv"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/scene"
)

// drawPointing draws what changes too often to be worth a new picture: the lasso, and rings around the hovered and pinned rows.
func (g *Grid) drawPointing(gtx layout.Context, held *gesture, s scene.Scene) {
	const mostRings = 8
	dp := s.Dp()
	ring := func(row int, width float32) {
		x, y, visible := s.Locate(row)
		if !visible {
			return
		}
		centre := f32.Pt(x, y).Round()
		circle := clip.Ellipse(image.Rectangle{Min: centre, Max: centre}.Inset(-gtx.Dp(6)))
		paint.FillShape(gtx.Ops, g.ui.Canvas, clip.Stroke{Path: circle.Path(gtx.Ops), Width: (width + 2) * dp}.Op())
		paint.FillShape(gtx.Ops, g.ui.Text, clip.Stroke{Path: circle.Path(gtx.Ops), Width: width * dp}.Op())
	}
	if g.ws.Selection.Len() <= mostRings {
		for _, row := range g.ws.Selection.Rows() {
			ring(row, 2)
		}
	}
	ring(g.ws.Selection.Hover, 1.25)
	if len(held.outline) > 1 {
		points := make([]f32.Point, 0, len(held.outline)+1)
		for _, p := range append(held.outline, held.outline[0]) {
			points = append(points, layout.FPt(p))
		}
		widget.Polyline(gtx, points, 1.5*dp, g.ui.Accent)
	}
}

// HoverCard shows the hovered row's number, labels and image beside the pointer. Call it last, with the whole window's context.
func (g *Grid) HoverCard(gtx layout.Context) {
	const mostLabels = 4
	hovering := g.hovering
	u := g.ui
	row := g.ws.Selection.Hover
	g.hovering = false
	if !hovering || g.ui.Dialog != nil {
		return
	}
	lines := []layout.Widget{u.Label("Row "+strconv.Itoa(g.ws.Sample.Row(row)), widget.Small|widget.Strong)}
	labels := g.ws.Sample.Data.Labels
	for _, label := range labels[:min(len(labels), mostLabels)] {
		value := label.Cell(row)
		if label.Text == nil {
			value = widget.Format(label.Numbers[row])
		}
		lines = append(lines, widget.Row(u.Label(label.Name, widget.Small|widget.Muted), u.Label(value, widget.Small)))
	}
	lines = append(lines, describe.Picture(u, "views/picture", g.ws.Sample, row, 112))
	u.BesidePointer(gtx, widget.Stack(2, -1, lines...))
}
