package panel

import (
	"image"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// grid shows views side by side. The first carries the legend that all share, unless that is long enough to need the whole width.
func (w *Window) grid(views ...*workspace.View) layout.Widget {
	const mostInTile = 12
	legends := make([]layout.Widget, len(views))
	var footer layout.Widget
	keys, explained := w.keys(views...), false
	for i, v := range views {
		if v.Result == nil {
			continue
		}
		switch colors, shared := w.colors(v); {
		case shared && explained:
		case shared && colors != nil && len(colors.Classes) > mostInTile:
			footer = widget.Stack(0, -1, w.ui.Rule, w.legend(colors, keys))
		default:
			legends[i] = w.legend(colors, keys)
		}
		keys, explained = nil, true
	}
	return widget.Stack(0, 0, func(gtx layout.Context) layout.Dimensions { return w.tiles(gtx, views, legends) }, footer)
}

func (w *Window) tiles(gtx layout.Context, views []*workspace.View, legends []layout.Widget) layout.Dimensions {
	size, line := gtx.Constraints.Max, max(1, gtx.Dp(1))
	for i, cell := range cells(size, len(views), views[0] == w.ws.Grid.Input) {
		if cell.Min.X > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Min.X+line, cell.Max.Y), w.ui.Line)
			cell.Min.X += line
		}
		if cell.Min.Y > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Max.X, cell.Min.Y+line), w.ui.Line)
			cell.Min.Y += line
		}
		widget.Within(gtx, cell, w.tile(views[i], legends[i]))
		if views[i] == w.ws.Grid.Focused() && !w.hideInspector && len(views) > 2 {
			cell.Max.Y = cell.Min.Y + gtx.Dp(2)
			widget.Fill(gtx, cell, w.ui.Accent)
		}
	}
	return layout.Dimensions{Size: size}
}

// shownViews lists the views in the grid. There is at least one.
func (w *Window) shownViews() []*workspace.View {
	ws := w.ws
	if v := ws.Grid.View(ws.Look.Enlarged); v != nil {
		return []*workspace.View{v}
	} else if ws.Look.NoInput && len(ws.Grid.Views) > 0 {
		return ws.Grid.Views
	}
	return ws.Grid.All()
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
