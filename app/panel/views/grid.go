// Package views is the grid of pictures in the middle of the Explore tab.
package views

import (
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

// Grid lays out the views, draws their points, and lets the pointer move and select them.
type Grid struct {
	ui       *widget.UI
	ws       *workspace.Workspace
	inspect  *inspect.Inspector
	graphics Graphics
	badge    func(*workspace.View) layout.Widget

	// lasso makes a plain drag select.
	lasso bool
	// hovering says that the pointer is on a row in this frame.
	hovering bool
	// deadline is when this frame stops waiting for pictures.
	deadline time.Time
	// placeholders are the pictures that an export, while it is laid out, leaves to be drawn later.
	placeholders []painting
}

// Graphics is what the panels need of OpenGL. Both functions are called off the frame loop.
type Graphics struct {
	// Draw overwrites a picture of a scene's size with the scene.
	Draw func(*image.RGBA, scene.Scene) error
	// Rasterize makes the picture of a frame.
	Rasterize func(*op.Ops, image.Point) (*image.RGBA, error)
}

// New returns a grid. Each view's heading ends in what badge returns, which may be nil.
func New(u *widget.UI, ws *workspace.Workspace, in *inspect.Inspector, graphics Graphics, badge func(*workspace.View) layout.Widget) *Grid {
	return &Grid{ui: u, ws: ws, inspect: in, graphics: graphics, badge: badge}
}

// BeginFrame starts the time for which a frame waits for its pictures.
func (g *Grid) BeginFrame() { g.deadline = time.Now().Add(pictureWait) }

// Layout shows the input beside the embeddings, or one enlarged view. It can mark the view that the inspector describes.
func (g *Grid) Layout(markFocus bool) layout.Widget { return g.layout(g.shownViews(), markFocus) }

// Alone shows one view with its legend.
func (g *Grid) Alone(v *workspace.View) layout.Widget { return g.layout([]*workspace.View{v}, false) }

// layout shows views side by side. The first carries the legend that all share, unless that is long enough to need the whole width.
func (g *Grid) layout(views []*workspace.View, markFocus bool) layout.Widget {
	const mostInTile = 12
	legends := make([]layout.Widget, len(views))
	var footer layout.Widget
	keys := g.keys(views...)
	explained := false
	for i, v := range views {
		if v.Result == nil {
			continue
		}
		switch colors, shared := g.colors(v); {
		case shared && explained:
		case shared && colors != nil && len(colors.Classes) > mostInTile:
			footer = widget.Stack(0, -1, g.ui.Rule, g.legend(colors, keys))
		default:
			legends[i] = g.legend(colors, keys)
		}
		keys = nil
		explained = true
	}
	return widget.Stack(0, 0, func(gtx layout.Context) layout.Dimensions { return g.tiles(gtx, views, legends, markFocus) }, footer)
}

func (g *Grid) tiles(gtx layout.Context, views []*workspace.View, legends []layout.Widget, markFocus bool) layout.Dimensions {
	size := gtx.Constraints.Max
	line := max(1, gtx.Dp(1))
	for i, cell := range cells(size, len(views), views[0] == g.ws.Grid.Input) {
		if cell.Min.X > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Min.X+line, cell.Max.Y), g.ui.Line)
			cell.Min.X += line
		}
		if cell.Min.Y > 0 {
			widget.Fill(gtx, image.Rect(cell.Min.X, cell.Min.Y, cell.Max.X, cell.Min.Y+line), g.ui.Line)
			cell.Min.Y += line
		}
		widget.Within(gtx, cell, g.tile(views[i], legends[i]))
		if views[i] == g.ws.Grid.Focused() && markFocus && len(views) > 2 {
			cell.Max.Y = cell.Min.Y + gtx.Dp(2)
			widget.Fill(gtx, cell, g.ui.Accent)
		}
	}
	return layout.Dimensions{Size: size}
}

// shownViews lists the views in the grid. There is at least one.
func (g *Grid) shownViews() []*workspace.View {
	ws := g.ws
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
		n--
		widest = 1.3
	}
	var rows, left, best int
	for r := 1; r <= n; r++ {
		// Beside several rows the leading cell is wider than the others.
		share := min(float64(r), widest)
		columns := (n + r - 1) / r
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
