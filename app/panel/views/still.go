package views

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

// reserve paints a placeholder, which is later filled with a scene at rest.
func (g *Grid) reserve(gtx layout.Context, sc scene.Scene) {
	if sc.Moving {
		sc.From = nil
		sc.Remaining = 0
		sc.Moving = false
	}
	placeholder := image.NewRGBA(image.Rectangle{Max: sc.Size})
	g.placeholders = append(g.placeholders, painting{scene: sc, picture: placeholder})
	paintPicture(gtx, paint.NewImageOp(placeholder))
}

// Still lays out content, which may hold the grid, at a size in pixels and a scale. That is quick,
// since the views are left blank. The function that it returns makes the picture, on any goroutine.
func (g *Grid) Still(size image.Point, scale float32, content layout.Widget) func(context.Context) (*image.RGBA, error) {
	gtx := layout.Context{
		Ops: new(op.Ops), Now: time.Now(), Source: new(input.Router).Source(),
		Metric: unit.Metric{PxPerDp: scale, PxPerSp: scale}, Constraints: layout.Exact(size),
	}
	g.ui.StillFrame(gtx, content)
	placeholders := g.placeholders
	g.placeholders = nil

	return func(ctx context.Context) (*image.RGBA, error) {
		for _, placeholder := range placeholders {
			if err := cmp.Or(g.graphics.Draw(placeholder.picture, placeholder.scene), ctx.Err()); err != nil {
				return nil, err
			}
		}
		return g.graphics.Rasterize(gtx.Ops, size)
	}
}
