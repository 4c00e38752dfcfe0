package panel

import (
	"context"
	"image"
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
const pictureWait = 50 * time.Millisecond

// canvas is what a view remembers between frames.
type canvas struct {
	shown   scene.Scene
	picture paint.ImageOp
	pending chan painting // nil unless a picture is being made
	gesture gesture
}

type painting struct {
	scene   scene.Scene
	picture *image.RGBA
}

// scene describes a view that has a result, with all that other panels add to it.
func (w *Window) scene(v *workspace.View, size image.Point, scale float32) scene.Scene {
	s := w.inspect.Scene(v)
	s.Size, s.Scale, s.Background = size, scale, w.ui.Canvas
	return s
}

// canvas draws a view's points, and lets the pointer move and select them.
func (w *Window) canvas(gtx layout.Context, v *workspace.View) {
	c, size := widget.State[canvas](w.ui, v.ID, ""), gtx.Constraints.Max
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	if v.Result == nil || size.X <= 0 || size.Y <= 0 {
		paint.Fill(gtx.Ops, w.ui.Canvas)
		return
	}
	s := w.scene(v, size, gtx.Metric.PxPerDp)
	if w.still != nil {
		w.still.reserve(gtx, s)
		return
	}
	w.steer(gtx, v, &c.gesture, &s)
	if s.Moving = s.Moving || c.gesture.moving(gtx); s.Moving && s.Gliding() {
		gtx.Execute(op.InvalidateCmd{})
	}
	w.repaint(c, s)
	if have := c.picture.Size(); have == size {
		paintPicture(gtx, c.picture)
	} else if paint.Fill(gtx.Ops, w.ui.Canvas); have.X > 0 {
		centred := op.Affine(f32.AffineId().Offset(layout.FPt(size.Sub(have).Div(2)))).Push(gtx.Ops)
		paintPicture(gtx, c.picture)
		centred.Pop()
	}
	w.overlay(gtx, &c.gesture, s)
}

func paintPicture(gtx layout.Context, picture paint.ImageOp) {
	picture.Filter = paint.FilterNearest
	picture.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

// repaint brings a canvas's picture up to date, with at most one drawing under way.
func (w *Window) repaint(c *canvas, s scene.Scene) {
	c.collect(nil)
	if c.pending != nil || c.shown.Equal(s) {
		return
	}
	pending := make(chan painting, 1)
	c.pending = pending
	workspace.Go(w.ws, "", func(context.Context) (_ struct{}, err error) {
		p := painting{scene: s}
		defer func() { pending <- p }()
		p.picture, err = w.graphics.Draw(s)
		return struct{}{}, err
	}, func(struct{}) {})
	c.collect(time.After(time.Until(w.deadline)))
}

// collect takes the picture that is being made, if it is ready or becomes so before the time is up.
func (c *canvas) collect(timeUp <-chan time.Time) {
	if len(c.pending) == 0 && timeUp == nil {
		return
	}
	select {
	case p := <-c.pending:
		// A scene that failed counts as shown, so that it is not tried for ever.
		if c.shown, c.pending = p.scene, nil; p.picture != nil {
			c.picture = paint.NewImageOp(p.picture)
		}
	case <-timeUp:
	}
}
