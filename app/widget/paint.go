package widget

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"
	gio "gioui.org/widget"

	"github.com/unroll-app/unroll/app/theme"
)

// Fill paints a rectangle.
func Fill(gtx layout.Context, r image.Rectangle, c color.NRGBA) {
	paint.FillShape(gtx.Ops, c, clip.Rect(r).Op())
}

// rounded paints a rectangle with round corners, and a hairline around it unless that is transparent.
func rounded(gtx layout.Context, r image.Rectangle, radius int, face, edge color.NRGBA) {
	if edge.A > 0 {
		paint.FillShape(gtx.Ops, edge, clip.UniformRRect(r, radius).Op(gtx.Ops))
		r = r.Inset(hairline(gtx))
		radius -= hairline(gtx)
	}
	if face.A > 0 {
		paint.FillShape(gtx.Ops, face, clip.UniformRRect(r, radius).Op(gtx.Ops))
	}
}

func hairline(gtx layout.Context) int { return max(1, int(gtx.Metric.PxPerDp)) }

// Polyline strokes a line through the points.
func Polyline(gtx layout.Context, points []f32.Point, width float32, c color.NRGBA) {
	if len(points) < 2 {
		return
	}
	var path clip.Path
	path.Begin(gtx.Ops)
	path.MoveTo(points[0])
	for _, p := range points[1:] {
		path.LineTo(p)
	}
	paint.FillShape(gtx.Ops, c, clip.Stroke{Path: path.End(), Width: width}.Op())
}

// On draws w on a background.
func On(background color.NRGBA, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := record(gtx, w)
		size = gtx.Constraints.Constrain(size)
		Fill(gtx, image.Rectangle{Max: size}, background)
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Card draws w on a face with round corners and an edge. Either colour may be transparent.
func Card(face, edge color.NRGBA, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := record(gtx, w)
		size = gtx.Constraints.Constrain(size)
		rounded(gtx, image.Rectangle{Max: size}, gtx.Dp(theme.Corner), face, edge)
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Floating is a card that casts a shadow, and keeps the pointer from what lies under it.
func (u *UI) Floating(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := record(gtx, Card(u.Panel, u.Outline, w))
		for _, spread := range []unit.Dp{4, 2} {
			shadow := image.Rectangle{Max: size}.Inset(-gtx.Dp(spread)).Add(image.Pt(0, gtx.Dp(2)))
			rounded(gtx, shadow, gtx.Dp(theme.Corner+spread), color.NRGBA{A: 20}, color.NRGBA{})
		}
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		shield := State[hover](u, "floating")
		shield.update(gtx)
		event.Op(gtx.Ops, shield)
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Rule is a horizontal hairline.
func (u *UI) Rule(gtx layout.Context) layout.Dimensions {
	size := image.Pt(gtx.Constraints.Max.X, hairline(gtx))
	Fill(gtx, image.Rectangle{Max: size}, u.Line)
	return layout.Dimensions{Size: size}
}

// Swatch is a dot of a colour, for legends.
func Swatch(c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		r := image.Rect(0, 0, gtx.Dp(8), gtx.Dp(8))
		rounded(gtx, r, r.Dx()/2, c, color.NRGBA{})
		return layout.Dimensions{Size: r.Max}
	}
}

// Progress is a thin bar of which a fraction is done.
func (u *UI) Progress(done float64) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(2))
		Fill(gtx, image.Rectangle{Max: size}, u.Line)
		Fill(gtx, image.Rect(0, 0, int(float64(size.X)*min(max(done, 0), 1)), size.Y), u.Accent)
		return layout.Dimensions{Size: size}
	}
}

// Picture scales an image to fit the space offered. Keep the op between frames: each new one is uploaded.
func Picture(picture paint.ImageOp) layout.Widget {
	return gio.Image{Src: picture, Fit: gio.Contain, Position: layout.Center}.Layout
}

// Icon is a drawing in the IconVG format, as in golang.org/x/exp/shiny/materialdesign/icons.
type Icon = []byte

type iconKey struct {
	data  *byte
	color color.NRGBA
}

// Icon draws an icon in a colour.
func (u *UI) Icon(icon Icon, c color.NRGBA) layout.Widget {
	key := iconKey{&icon[0], c}
	if u.icons[key] == nil {
		drawing, err := gio.NewIcon(icon)
		if err != nil {
			panic("widget: not an icon: " + err.Error())
		}
		u.icons[key] = Sized(theme.Icon, theme.Icon, func(gtx layout.Context) layout.Dimensions { return drawing.Layout(gtx, c) })
	}
	return u.icons[key]
}
