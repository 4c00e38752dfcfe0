package views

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

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

const (
	doubleClick = 400 * time.Millisecond
	// wheelRest is how long after the last turn of the wheel a view counts as moving.
	wheelRest = 150 * time.Millisecond
	// clickTolerance is how far, in dp, the pointer may stray during a click.
	clickTolerance = 4
)

// gesture is what the pointer is doing to a view.
type gesture struct {
	at, start f32.Point
	inside    bool
	// pressed is the press that is still held. Its Kind is zero while there is none.
	pressed  pointer.Event
	dragging bool
	// outline is the lasso that is being drawn.
	outline []image.Point
	zoomed  time.Time

	// clicks says that the last click may be the first of two. It came at the time clicked, and replaced the selection before.
	clicks  bool
	clicked time.Duration
	before  *scene.Selection

	// row is the one under the pointer, counted from 1 so that zero means none.
	row int
}

func (p *gesture) moving(gtx layout.Context) bool {
	until := p.zoomed.Add(wheelRest)
	if gtx.Now.Before(until) {
		gtx.Execute(op.InvalidateCmd{At: until})
		return true
	}
	return p.dragging && p.outline == nil
}

// handlePointer applies the pointer's events to the scene's camera, the hover and the selection.
func (g *Grid) handlePointer(gtx layout.Context, v *workspace.View, p *gesture, s *scene.Scene) {
	filter := pointer.Filter{
		Target: p, ScrollY: widget.AnyScroll,
		Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Move | pointer.Leave | pointer.Scroll | pointer.Cancel,
	}
	hadEvents := false
	for e := range widget.Pointer(gtx, filter) {
		hadEvents = true
		switch e.Kind {
		case pointer.Press:
			p.pressed = e
			p.start = e.Position
		case pointer.Drag:
			g.drag(p, s, e.Position)
		case pointer.Release:
			g.release(v, p, s, e)
		case pointer.Scroll:
			factor := math.Pow(1.25, -min(max(g.ui.Notches(e), -4), 4))
			s.Camera = s.Camera.ZoomAt(factor, float64(e.Position.X), float64(e.Position.Y), s.Size)
			p.zoomed = gtx.Now
		case pointer.Cancel:
			p.pressed = pointer.Event{}
			p.dragging = false
			p.outline = nil
		}
		if p.inside = e.Kind != pointer.Leave && e.Kind != pointer.Cancel; p.inside {
			p.at = e.Position
		}
	}
	if hadEvents {
		g.ws.Look.Cameras[v.ID] = s.Camera
		row := -1
		if p.inside && !p.dragging && !v.Stale && p.at.Round().In(image.Rectangle{Max: s.Size}) {
			row = s.Pick(p.at.X, p.at.Y)
		}
		if row != p.row-1 || row >= 0 && row != g.ws.Selection.Hover {
			g.ui.Later(func() { g.hover(p, row) })
		}
	}
	if p.inside && p.row > 0 && g.ws.Selection.Hover >= 0 {
		g.hovering = true
	}
	semantic.LabelOp("Points of " + v.Title).Add(gtx.Ops)
	event.Op(gtx.Ops, p)
	if g.lasso || p.outline != nil {
		pointer.CursorCrosshair.Add(gtx.Ops)
	}
}

// hover makes row, or none if it is −1, the one that a gesture points at.
func (g *Grid) hover(p *gesture, row int) {
	// Another view may have taken over since the pointer left this one.
	if row >= 0 || g.ws.Selection.Hover == p.row-1 {
		g.ws.Selection.Hover = row
	}
	p.row = row + 1
	if s := g.ws.Sample; row >= s.Data.Len() {
		g.ws.Selection.Hover = -1
		p.row = 0
	}
}

func (g *Grid) drag(p *gesture, s *scene.Scene, to f32.Point) {
	primary := p.pressed.Buttons == pointer.ButtonPrimary
	if offset := to.Sub(p.start); !p.dragging {
		if math.Hypot(float64(offset.X), float64(offset.Y)) < float64(clickTolerance*s.Dp()) {
			return
		}
		p.dragging = true
		p.at = p.start
		if primary && (g.lasso || p.pressed.Modifiers.Contain(key.ModShift)) {
			p.outline = []image.Point{p.start.Round()}
		}
	}
	dx, dy := float64(to.X-p.at.X), float64(to.Y-p.at.Y)
	switch {
	case p.outline != nil:
		// A held pointer is followed far beyond the window, where a long stroke would only cost time.
		near := func(at, side int) int { return min(max(at, -2*side), 3*side) }
		p.outline = append(p.outline, image.Pt(near(to.Round().X, s.Size.X), near(to.Round().Y, s.Size.Y)))
	case s.Cloud.Dims == 3 && primary && !p.pressed.Modifiers.Contain(key.ModShortcut):
		s.Camera = s.Camera.Orbit(dx, dy, s.Size)
	default:
		s.Camera = s.Camera.Pan(dx, dy, s.Size)
	}
}

func (g *Grid) release(v *workspace.View, p *gesture, s *scene.Scene, e pointer.Event) {
	ws := g.ws
	later := g.ui.Later
	switch {
	case p.outline != nil:
		selection := s.Lasso(p.outline)
		later(func() { ws.Selection.Select(selection) })
	case p.dragging || p.pressed.Buttons != pointer.ButtonPrimary:
	case p.clicks && e.Time-p.clicked < doubleClick && p.pressed.Modifiers == 0:
		// The first click was not meant to change the selection.
		before := p.before
		p.clicks = false
		later(func() {
			g.inspect.Focus(v)
			if ws.Selection.Members = before; ws.Look.Enlarged == v.ID {
				ws.Look.Enlarged = ""
			} else {
				ws.Look.Enlarged = v.ID
			}
		})
	default:
		row := s.Pick(e.Position.X, e.Position.Y)
		adding := p.pressed.Modifiers != 0
		p.clicks = true
		p.clicked = e.Time
		p.before = ws.Selection.Members
		later(func() { g.click(v, row, adding) })
	}
	p.pressed = pointer.Event{}
	p.dragging = false
	p.outline = nil
}

// click pins a row. On empty space it focuses the view or, if that is focused already, clears the selection.
func (g *Grid) click(v *workspace.View, row int, adding bool) {
	switch ws := g.ws; {
	case row >= 0 && adding:
		ws.Selection.Toggle(row)
	case row >= 0:
		ws.Selection.Select(scene.Select(row))
	case !adding && (v == ws.Grid.Focused() || v == ws.Grid.Input):
		ws.Selection.Select(nil)
	}
	g.inspect.Focus(v)
}
