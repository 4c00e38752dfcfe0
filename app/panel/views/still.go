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

// reserve paints a blank, which is later filled with a scene at rest.
func (g *Grid) reserve(gtx layout.Context, sc scene.Scene) {
	if sc.Moving {
		sc.From, sc.Remaining, sc.Moving = nil, 0, false
	}
	blank := image.NewRGBA(image.Rectangle{Max: sc.Size})
	g.blanks = append(g.blanks, painting{scene: sc, picture: blank})
	paintPicture(gtx, paint.NewImageOp(blank))
}

// Still lays out content, which may hold the grid, at a size in pixels and a scale. That is quick,
// since the views are left blank. The function that it returns makes the picture, on any goroutine.
func (g *Grid) Still(size image.Point, scale float32, content layout.Widget) func(context.Context) (*image.RGBA, error) {
	gtx := layout.Context{
		Ops: new(op.Ops), Now: time.Now(), Source: new(input.Router).Source(),
		Metric: unit.Metric{PxPerDp: scale, PxPerSp: scale}, Constraints: layout.Exact(size),
	}
	g.ui.StillFrame(gtx, content)
	blanks := g.blanks
	g.blanks = nil

	return func(ctx context.Context) (*image.RGBA, error) {
		for _, blank := range blanks {
			if err := cmp.Or(g.graphics.Draw(blank.picture, blank.scene), ctx.Err()); err != nil {
				return nil, err
			}
		}
		return g.graphics.Rasterize(gtx.Ops, size)
	}
}
