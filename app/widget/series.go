package widget

import (
	"image"
	"image/color"
	"math"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/render/chart"
)

// draw paints one series. A value above the range becomes an arrowhead at the top.
func (p plot) draw(gtx layout.Context, s chart.Series, ink color.NRGBA) {
	if s.Kind == chart.Bars {
		ink.A = chart.BarOpacity
		for i, y := range s.Y {
			left, right := s.Bar(i)
			Fill(gtx, image.Rectangle{Min: p.point(left, y).Round(), Max: p.point(right, 0).Round()}, ink)
		}
		return
	}
	dp := gtx.Metric.PxPerDp
	var run, inside, beyond []f32.Point
	stroke := func() {
		if s.Dashed {
			dashes(gtx, run, ink)
		} else if s.Kind != chart.Scatter {
			Polyline(gtx, run, 1.4*dp, ink)
		}
		run = nil
	}
	for i, x := range s.X {
		if !p.has(s, i) {
			stroke()
			continue
		}
		at := p.point(x, s.Y[i])
		if run = append(run, at); p.y.Unit(s.Y[i]) > 1 {
			beyond = append(beyond, at)
			continue
		}
		inside = append(inside, at)
		if s.Error != nil && s.Error[i] > 0 {
			top, bottom := p.point(x, s.Y[i]+s.Error[i]).Round(), p.point(x, max(s.Y[i]-s.Error[i], 0)).Round()
			Fill(gtx, image.Rect(int(at.X), top.Y, int(at.X)+hairline(gtx), bottom.Y), ink)
		}
	}
	stroke()
	switch s.Kind {
	case chart.Dotted:
		dots(gtx, inside, 2.6, ink)
	case chart.Scatter:
		stamp(gtx, inside, 4, min(1.3, float32(p.area.Dy())/dp/20), ink)
	}
	stamp(gtx, beyond, 3, 5, ink)
}

func dots(gtx layout.Context, centres []f32.Point, radius float32, c color.NRGBA) {
	stamp(gtx, centres, 12, radius, c)
}

// stamp fills, as one path, a regular polygon with a corner on top around each centre. The radius is in dp.
func stamp(gtx layout.Context, centres []f32.Point, corners int, radius float32, c color.NRGBA) {
	if len(centres) == 0 {
		return
	}
	shape := make([]f32.Point, corners)
	for i := range shape {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		shape[i] = f32.Pt(float32(sin), float32(-cos)).Mul(radius * gtx.Metric.PxPerDp)
	}
	var path clip.Path
	path.Begin(gtx.Ops)
	for _, centre := range centres {
		path.MoveTo(centre.Add(shape[0]))
		for _, corner := range shape[1:] {
			path.LineTo(centre.Add(corner))
		}
		path.Close()
	}
	paint.FillShape(gtx.Ops, c, clip.Outline{Path: path.End()}.Op())
}

func dashes(gtx layout.Context, points []f32.Point, c color.NRGBA) {
	dp := gtx.Metric.PxPerDp
	var path clip.Path
	path.Begin(gtx.Ops)
	for i := 1; i < len(points); i++ {
		span := points[i].Sub(points[i-1])
		count := max(1, float32(math.Round(math.Hypot(float64(span.X), float64(span.Y))/float64(7*dp))))
		for j := float32(0); j < count; j++ {
			path.MoveTo(points[i-1].Add(span.Mul(j / count)))
			path.Line(span.Mul(0.5 / count))
		}
	}
	paint.FillShape(gtx.Ops, c, clip.Stroke{Path: path.End(), Width: dp}.Op())
}
