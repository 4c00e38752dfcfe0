package panel

import (
	"image"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// grid shows the input beside the embeddings, or one enlarged view.
func (w *Window) grid(gtx layout.Context) layout.Dimensions {
	size, views := gtx.Constraints.Max, w.ws.All()
	if v := w.ws.View(w.ws.Look.Enlarged); v != nil {
		views = []*workspace.View{v}
	}
	line := max(1, gtx.Dp(1))
	for i, cell := range cells(size, len(views)-1) {
		if cell.Min.X > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Min.X+line, cell.Max.Y), w.ui.Line)
			cell.Min.X += line
		}
		if cell.Min.Y > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Max.X, cell.Min.Y+line), w.ui.Line)
			cell.Min.Y += line
		}
		widget.Within(gtx, cell, w.tile(views[i], i == 0))
	}
	return layout.Dimensions{Size: size}
}

// cells divides an area into one cell of full height and n more, as large and as square as they can be.
func cells(size image.Point, n int) []image.Rectangle {
	if n == 0 {
		return []image.Rectangle{{Max: size}}
	}
	var rows, left, best int
	for r := 1; r <= n; r++ {
		// Beside several rows the first cell is wider than the others.
		share, columns := min(float64(r), 1.3), (n+r-1)/r
		width := float64(size.X) / (share + float64(columns))
		if side := min(int(width), size.Y/r*9/10); side > best || r == 1 {
			rows, left, best = r, int(width*share), side
		}
	}
	all := []image.Rectangle{image.Rect(0, 0, left, size.Y)}
	for r := range rows {
		columns := (n + rows - 1 - r) / rows
		for c := range columns {
			x := func(c int) int { return left + (size.X-left)*c/columns }
			all = append(all, image.Rect(x(c), size.Y*r/rows, x(c+1), size.Y*(r+1)/rows))
		}
	}
	return all
}
