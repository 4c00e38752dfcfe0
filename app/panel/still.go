package panel

import (
	"cmp"
	"context"
	"image"
	"time"

	"gioui.org/io/input"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/render/scene"
)

// MaxSide is the most pixels on a side of an exported picture.
const MaxSide = 8192

// still is a frame that is laid out on the frame loop, with blanks for its views, and finished off it.
type still struct{ blanks []painting }

// reserve paints a blank, which develop fills with a scene at rest.
func (s *still) reserve(gtx layout.Context, sc scene.Scene) {
	if sc.Moving {
		sc.From, sc.Remaining, sc.Moving = nil, 0, false
	}
	blank := image.NewRGBA(image.Rectangle{Max: sc.Size})
	s.blanks = append(s.blanks, painting{scene: sc, picture: blank})
	paintPicture(gtx, paint.NewImageOp(blank))
}

// Still lays out the window at a size in pixels. The function that it returns
// makes the picture, on any goroutine. Text grows with sizes above 1920 × 1200.
func (w *Window) Still(size image.Point) func(context.Context) (*image.RGBA, error) {
	fit := func(width, height float32) float32 { return min(float32(size.X)/width, float32(size.Y)/height) }
	scale := min(fit(1280, 720), 1)
	if size.X > 1920 && size.Y > 1200 {
		scale = fit(1600, 1000)
	}
	return w.freeze(size, scale, w.root)
}

func (w *Window) freeze(size image.Point, scale float32, content layout.Widget) func(context.Context) (*image.RGBA, error) {
	gtx := layout.Context{
		Ops: new(op.Ops), Now: time.Now(), Source: new(input.Router).Source(),
		Metric: unit.Metric{PxPerDp: scale, PxPerSp: scale}, Constraints: layout.Exact(size),
	}
	s, ui, onScreen := new(still), w.ui, w.size
	w.still, w.ui = s, ui.Twin()
	w.resize(gtx)
	w.ui.Frame(gtx, content)
	w.still, w.ui, w.size = nil, ui, onScreen

	return func(ctx context.Context) (*image.RGBA, error) {
		for _, blank := range s.blanks {
			if err := cmp.Or(w.graphics.Draw(blank.picture, blank.scene), ctx.Err()); err != nil {
				return nil, err
			}
		}
		return w.graphics.Rasterize(gtx.Ops, size)
	}
}
