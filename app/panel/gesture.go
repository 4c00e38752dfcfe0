package panel

import (
	"image"
	"math"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

const (
	doubleClick = 400 * time.Millisecond
	// settle is how long after the last turn of the wheel a view counts as moving.
	settle = 150 * time.Millisecond
	// slop is how far, in dp, the pointer may stray during a click.
	slop = 4
)

// gesture is what the pointer is doing to a view.
type gesture struct {
	at, start f32.Point
	inside    bool
	pressed   pointer.Event // the press that is still held, if its Kind is set
	dragging  bool
	outline   []image.Point // of a lasso
	zoomed    time.Time

	clicks  bool             // whether a click may be the first of two
	clicked time.Duration    // when it was
	before  *scene.Selection // and what it replaced

	row     int           // under the pointer, counted from 1; 0 for none
	picture paint.ImageOp // of that row
}

func (g *gesture) moving(gtx layout.Context) bool {
	until := g.zoomed.Add(settle)
	if gtx.Now.Before(until) {
		gtx.Execute(op.InvalidateCmd{At: until})
		return true
	}
	return g.dragging && g.outline == nil
}

// steer applies the pointer's events to the scene's camera, the hover and the selection.
func (w *Window) steer(gtx layout.Context, v *workspace.View, g *gesture, s *scene.Scene) {
	filter := pointer.Filter{
		Target: g, ScrollY: widget.AnyScroll,
		Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Move | pointer.Leave | pointer.Scroll | pointer.Cancel,
	}
	stirred := false
	for e := range widget.Pointer(gtx, filter) {
		stirred = true
		switch e.Kind {
		case pointer.Press:
			g.pressed, g.start = e, e.Position
		case pointer.Drag:
			w.drag(g, s, e.Position)
		case pointer.Release:
			w.release(v, g, s, e)
		case pointer.Scroll:
			factor := math.Pow(1.25, -min(max(w.ui.Notches(e), -4), 4))
			s.Camera, g.zoomed = s.Camera.ZoomAt(factor, float64(e.Position.X), float64(e.Position.Y), s.Size), gtx.Now
		case pointer.Cancel:
			g.pressed, g.dragging, g.outline = pointer.Event{}, false, nil
		}
		if g.inside = e.Kind != pointer.Leave && e.Kind != pointer.Cancel; g.inside {
			g.at = e.Position
		}
	}
	if stirred {
		w.ws.Look.Cameras[v.ID] = s.Camera
		row := -1
		if g.inside && !g.dragging && !v.Stale && g.at.Round().In(image.Rectangle{Max: s.Size}) {
			row = s.Pick(g.at.X, g.at.Y)
		}
		if row != g.row-1 || row >= 0 && row != w.ws.Selection.Hover {
			w.ui.Later(func() { w.hover(g, row) })
		}
	}
	if g.inside && g.row > 0 && w.ws.Selection.Hover >= 0 {
		w.hovered = g
	}
	semantic.LabelOp("Points of " + v.Title).Add(gtx.Ops)
	event.Op(gtx.Ops, g)
	if w.lasso || g.outline != nil {
		pointer.CursorCrosshair.Add(gtx.Ops)
	}
}

// hover makes row, or none if it is −1, the one that a gesture points at.
func (w *Window) hover(g *gesture, row int) {
	// Another view may have taken over since the pointer left this one.
	if row >= 0 || w.ws.Selection.Hover == g.row-1 {
		w.ws.Selection.Hover = row
	}
	g.row, g.picture = row+1, paint.ImageOp{}
	if s := w.ws.Sample; row >= s.Data.Len() {
		w.ws.Selection.Hover, g.row = -1, 0
	} else if row >= 0 && s.Images != nil {
		g.picture = paint.NewImageOp(s.Images.At(row))
	}
}

func (w *Window) drag(g *gesture, s *scene.Scene, to f32.Point) {
	primary := g.pressed.Buttons == pointer.ButtonPrimary
	if offset := to.Sub(g.start); !g.dragging {
		if math.Hypot(float64(offset.X), float64(offset.Y)) < float64(slop*s.Dp()) {
			return
		}
		g.dragging, g.at = true, g.start
		if primary && (w.lasso || g.pressed.Modifiers.Contain(key.ModShift)) {
			g.outline = []image.Point{g.start.Round()}
		}
	}
	dx, dy := float64(to.X-g.at.X), float64(to.Y-g.at.Y)
	switch {
	case g.outline != nil:
		// A held pointer is followed far beyond the window, where a long stroke would only cost time.
		near := func(at, side int) int { return min(max(at, -2*side), 3*side) }
		g.outline = append(g.outline, image.Pt(near(to.Round().X, s.Size.X), near(to.Round().Y, s.Size.Y)))
	case s.Cloud.Dims == 3 && primary && !g.pressed.Modifiers.Contain(key.ModShortcut):
		s.Camera = s.Camera.Orbit(dx, dy, s.Size)
	default:
		s.Camera = s.Camera.Pan(dx, dy, s.Size)
	}
}

func (w *Window) release(v *workspace.View, g *gesture, s *scene.Scene, e pointer.Event) {
	ws, later := w.ws, w.ui.Later
	switch {
	case g.outline != nil:
		selection := s.Lasso(g.outline)
		later(func() { ws.Selection.Select(selection) })
	case g.dragging || g.pressed.Buttons != pointer.ButtonPrimary:
	case g.clicks && e.Time-g.clicked < doubleClick && g.pressed.Modifiers == 0:
		// The first click was not meant to change the selection.
		before := g.before
		g.clicks = false
		later(func() {
			w.focus(v)
			if ws.Selection.Members = before; ws.Look.Enlarged == v.ID {
				ws.Look.Enlarged = ""
			} else {
				ws.Look.Enlarged = v.ID
			}
		})
	default:
		row, adding := s.Pick(e.Position.X, e.Position.Y), g.pressed.Modifiers != 0
		g.clicks, g.clicked, g.before = true, e.Time, ws.Selection.Members
		later(func() { w.click(v, row, adding) })
	}
	g.pressed, g.dragging, g.outline = pointer.Event{}, false, nil
}

// click pins a row. On empty space it focuses the view or, if that is focused already, clears the selection.
func (w *Window) click(v *workspace.View, row int, adding bool) {
	switch ws := w.ws; {
	case row >= 0 && adding:
		ws.Selection.Toggle(row)
	case row >= 0:
		ws.Selection.Select(scene.Select(row))
	case !adding && (v == ws.Grid.Focused() || v == ws.Grid.Input):
		ws.Selection.Select(nil)
	}
	w.focus(v)
}
