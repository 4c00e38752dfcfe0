package panel

import (
	"image"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// grid shows the input beside the embeddings, or one enlarged view.
func (w *Window) grid(gtx layout.Context) layout.Dimensions {
	size, views, line := gtx.Constraints.Max, w.shownViews(), max(1, gtx.Dp(1))
	for i, cell := range cells(size, len(views), views[0] == w.ws.Input) {
		if cell.Min.X > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Min.X+line, cell.Max.Y), w.ui.Line)
			cell.Min.X += line
		}
		if cell.Min.Y > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Max.X, cell.Min.Y+line), w.ui.Line)
			cell.Min.Y += line
		}
		widget.Within(gtx, cell, w.tile(views[i], i == 0))
		if views[i] == w.ws.Focused() && !w.hideInspector && len(views) > 2 {
			cell.Max.Y = cell.Min.Y + gtx.Dp(2)
			widget.Fill(gtx, cell, w.ui.Accent)
		}
	}
	return layout.Dimensions{Size: size}
}

// shownViews lists the views in the grid. There is at least one.
func (w *Window) shownViews() []*workspace.View {
	ws := w.ws
	if v := ws.View(ws.Look.Enlarged); v != nil {
		return []*workspace.View{v}
	} else if ws.Look.NoInput && len(ws.Views) > 0 {
		return ws.Views
	}
	return ws.All()
}

// cells divides an area into n cells, as large and as square as they can be. A leading one has the full height.
func cells(size image.Point, n int, leading bool) (all []image.Rectangle) {
	if n == 1 {
		return []image.Rectangle{{Max: size}}
	}
	widest := 0.0
	if leading {
		n, widest = n-1, 1.3
	}
	var rows, left, best int
	for r := 1; r <= n; r++ {
		// Beside several rows the leading cell is wider than the others.
		share, columns := min(float64(r), widest), (n+r-1)/r
		width := float64(size.X) / (share + float64(columns))
		if side := min(int(width), size.Y/r*9/10); side > best || r == 1 {
			rows, left, best = r, int(width*share), side
		}
	}
	if leading {
		all = append(all, image.Rect(0, 0, left, size.Y))
	}
	for r := range rows {
		columns := (n + rows - 1 - r) / rows
		x := func(c int) int { return left + (size.X-left)*c/columns }
		for c := range columns {
			all = append(all, image.Rect(x(c), size.Y*r/rows, x(c+1), size.Y*(r+1)/rows))
		}
	}
	return all
}
