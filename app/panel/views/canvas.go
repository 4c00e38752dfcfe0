package views

import (
	"context"
	"image"
	"slices"
	"time"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

// pictureWait is how long a frame waits for its pictures. A slower one shows in a later frame.
const pictureWait = 4 * time.Millisecond

// canvas is what a view remembers between frames.
type canvas struct {
	shown   scene.Scene
	picture paint.ImageOp
	// front holds the pixels of picture. The next is drawn in back, and then they change places.
	front, back []byte
	pending     *painting // It is nil unless a picture is being made.
	gesture     gesture
}

type painting struct {
	scene   scene.Scene
	picture *image.RGBA
	err     error
	done    chan struct{}
}

// Scene describes a view that has a result, with all that other panels add to it.
func (g *Grid) Scene(v *workspace.View, size image.Point, scale float32) scene.Scene {
	return g.framed(g.inspect.Scene(v), size, scale)
}

func (g *Grid) framed(s scene.Scene, size image.Point, scale float32) scene.Scene {
	s.Size = size
	s.Scale = scale
	s.Background = g.ui.Canvas
	return s
}

// canvas draws a view's points, and lets the pointer move and select them.
func (g *Grid) canvas(gtx layout.Context, v *workspace.View) {
	c := widget.State[canvas](g.ui, v.ID)
	size := gtx.Constraints.Max
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	settling := v.Settling() && !g.ui.Still
	if v.Result == nil && !settling || size.X <= 0 || size.Y <= 0 {
		paint.Fill(gtx.Ops, g.ui.Canvas)
		return
	}
	var s scene.Scene
	switch scale := gtx.Metric.PxPerDp; {
	case g.ui.Still:
		g.reserve(gtx, g.Scene(v, size, scale))
		return
	case settling:
		s = g.framed(g.ws.Scenes.Settling(v), size, scale)
	default:
		s = g.Scene(v, size, scale)
		g.inspect.Shown(v, size)
	}
	g.handlePointer(gtx, v, &c.gesture, &s)
	if s.Moving = s.Moving || c.gesture.moving(gtx); s.Moving && s.Gliding() {
		gtx.Execute(op.InvalidateCmd{})
	}
	g.repaint(c, s)
	if have := c.picture.Size(); have == size {
		paintPicture(gtx, c.picture)
	} else if paint.Fill(gtx.Ops, g.ui.Canvas); have.X > 0 {
		centred := op.Affine(f32.AffineId().Offset(layout.FPt(size.Sub(have).Div(2)))).Push(gtx.Ops)
		paintPicture(gtx, c.picture)
		centred.Pop()
	}
	g.drawPointing(gtx, &c.gesture, s)
}

func paintPicture(gtx layout.Context, picture paint.ImageOp) {
	picture.Filter = paint.FilterNearest
	picture.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

// repaint brings a canvas's picture up to date, with at most one drawing under way.
func (g *Grid) repaint(c *canvas, s scene.Scene) {
	g.collect(c, 0)
	if c.pending != nil || c.shown.Equal(s) {
		return
	}
	bytes := 4 * s.Size.X * s.Size.Y
	c.back = slices.Grow(c.back[:0], bytes)[:bytes]
	p := &painting{scene: s, done: make(chan struct{})}
	p.picture = &image.RGBA{Pix: c.back, Stride: 4 * s.Size.X, Rect: image.Rectangle{Max: s.Size}}
	c.pending = p
	go func() {
		defer close(p.done)
		_, p.err = workspace.Guard(func() (struct{}, error) { return struct{}{}, g.graphics.Draw(p.picture, s) })
	}()
	if g.collect(c, time.Until(g.deadline)); c.pending != nil {
		// The end of this job brings the frame that shows the picture.
		workspace.Go(g.ws.Scheduler, "", func(context.Context) (struct{}, error) { return <-p.done, nil }, func(struct{}) {})
	}
}

// collect takes the picture that is being made, if it is ready within some time.
func (g *Grid) collect(c *canvas, wait time.Duration) {
	p := c.pending
	if p == nil {
		return
	}
	if wait > 0 {
		select {
		case <-p.done:
		case <-time.After(wait):
		}
	}
	select {
	case <-p.done:
	default:
		return
	}
	// A scene that failed counts as shown, so that it is not tried for ever.
	if c.shown, c.pending = p.scene, nil; p.err != nil {
		g.ws.Notices.Fail(p.err)
	} else {
		c.picture = paint.NewImageOp(p.picture)
		c.front, c.back = c.back, c.front
	}
}
