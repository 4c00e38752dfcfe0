package views

import (
	"image"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
)

// Strip shows every picture along the shortest path, beside a button that saves them. It is nil unless the rows are
// images and that overlay is on. Its height is fixed, so that the views keep still while the path follows the pointer.
func (g *Grid) Strip(save command.Command) layout.Widget {
	const height = 56
	u := g.ui
	if g.ws.Look.Overlay != inspect.Path || g.ws.Sample == nil || g.ws.Sample.Images == nil {
		return nil
	}
	content := u.Note("Click two images to see all that lie on the shortest path between them.")
	if path := g.inspect.PathOfImages(); path != nil {
		content = func(gtx layout.Context) layout.Dimensions {
			size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(height))
			side := squareSide(size, len(path.Rows))
			for i, row := range path.Rows {
				corner := image.Pt(i%(size.X/side), i/(size.X/side)).Mul(side)
				cell := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(side, side))}
				widget.Within(gtx, cell.Inset(side/32), describe.Picture(u, "views/strip", path.Sample, row, height))
			}
			return layout.Dimensions{Size: size}
		}
	} else if g.inspect.Drawing().Value != nil {
		content = u.Note("No path joins these two.")
	}
	line := widget.Line(theme.Gap, 0, content, widget.If(!u.Still, u.Button(save.Raised(nil, "Save strip…"))))
	return widget.Stack(0, -1, u.Rule, widget.Pad(10, theme.Tight, widget.Sized(0, height, widget.Middle(line))))
}

// squareSide is the side of the largest squares of which n fit in an area, line after line.
func squareSide(area image.Point, n int) int {
	side := min(area.X, area.Y)
	for side > 1 && area.X/side*(area.Y/side) < n {
		side--
	}
	return max(side, 1)
}
