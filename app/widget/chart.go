package widget

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/render/chart"
)

// Chart shows a chart, and reads out the point under the pointer.
type Chart struct {
	chart.Chart
	ID  ID
	Tip string
	// Heading, if set, stands above the plot in place of the Y axis's title.
	Heading string
	// Compact leaves out the X axis's title, and Legend names the series under the plot.
	Compact, Legend bool
	// Stale says that the values are out of date, so that the chart is not offered for export.
	Stale bool

	// Click, if set, is called for a click on a point. ClickX takes its place, and is called for a click anywhere.
	Click  func(series, index int)
	ClickX func(x float64)
}

type chartState struct {
	at     f32.Point
	inside bool
}

// plot is a chart's frame in pixels.
type plot struct {
	x, y chart.Scale
	area image.Rectangle
}

// Chart returns the control. It takes all the width offered, and the least height if that is given, or else 130 dp.
func (u *UI) Chart(c Chart) layout.Widget {
	c.Heading = cmp.Or(c.Heading, c.Y.Title)
	canvas := u.described(c.ID, c.Heading, c.Tip, func(gtx layout.Context) layout.Dimensions {
		size := gtx.Constraints.Max
		p := c.axes(gtx, u, size)
		for _, x := range c.Cursor {
			at := int(p.point(x, 1).X)
			Fill(gtx, image.Rect(at-gtx.Dp(5), p.area.Min.Y, at+gtx.Dp(5), p.area.Max.Y), u.Shade())
		}
		for _, s := range c.Series {
			p.draw(gtx, s, seriesColor(u.Palette, s))
		}
		c.handlePointer(gtx, u, p, size)
		return layout.Dimensions{Size: size}
	})
	return func(gtx layout.Context) layout.Dimensions {
		if !c.Stale {
			u.Charts = append(u.Charts, c.Chart)
		}
		legend := If(c.Legend, u.SeriesLegend(c.Series))
		if gtx.Constraints.Min.Y == 0 {
			return Column(Sized(0, 130, canvas), legend)(gtx)
		}
		gtx.Constraints.Max.Y = gtx.Constraints.Min.Y
		return Stack(theme.Tight, 0, canvas, legend)(gtx)
	}
}

// seriesColor gives a series with no colour of its own the theme's ink, muted for a dashed reference line.
func seriesColor(p theme.Palette, s chart.Series) color.NRGBA {
	if s.Dashed {
		return cmp.Or(s.Color, p.Muted)
	}
	return cmp.Or(s.Color, p.Text)
}

// SeriesLegend names the series that have names, beside their colours.
func (u *UI) SeriesLegend(series []chart.Series) layout.Widget {
	var entries []layout.Widget
	for _, s := range series {
		ink := seriesColor(u.Palette, s)
		sample := Swatch(ink)
		if s.Dashed {
			dash := Sized(4, 2, On(ink, Blank))
			sample = Line(2, -1, dash, dash)
		}
		if s.Name != "" {
			entries = append(entries, Row(sample, u.Label(s.Name, Small|Muted)))
		}
	}
	return Wrapped(10, entries...)
}

// axes draws the titles, the grid and the tick labels.
func (c Chart) axes(gtx layout.Context, u *UI, size image.Point) plot {
	line := gtx.Sp(theme.Small + 4)
	gap := gtx.Dp(theme.Tight)
	p := plot{area: image.Rectangle{Min: image.Pt(0, line/2), Max: size.Sub(image.Pt(2*gap, line))}}
	p.x, p.y = c.Scales()
	if c.Heading != "" {
		Within(gtx, image.Rect(0, 0, size.X, line), u.Label(c.Heading, Small))
		p.area.Min.Y += line
	}
	if c.X.Title != "" && !c.Compact {
		Within(gtx, image.Rect(0, size.Y-line, p.area.Max.X, size.Y), u.Label(c.X.Title, Small|End))
		p.area.Max.Y -= line
	}
	ticks := p.y.Marks(p.area.Dy() / gtx.Dp(28))
	for _, y := range ticks {
		_, extent := Measure(gtx, u.Label(Format(y), Small))
		p.area.Min.X = max(p.area.Min.X, extent.X+gap+1, gtx.Dp(22))
	}
	for _, y := range ticks {
		at := int(p.point(1, y).Y)
		Fill(gtx, image.Rect(p.area.Min.X, at, p.area.Max.X, at+hairline(gtx)), u.Line)
		Within(gtx, image.Rect(0, at-line/2, p.area.Min.X-gap, at-line/2+line), u.Label(Format(y), Small|Muted|End))
	}
	Fill(gtx, image.Rect(p.area.Min.X, p.area.Max.Y, p.area.Max.X, p.area.Max.Y+hairline(gtx)), u.Outline)
	free := 0
	for _, x := range p.x.Marks(p.area.Dx() / gtx.Dp(56)) {
		at := int(p.point(x, 1).X)
		Fill(gtx, image.Rect(at, p.area.Max.Y, at+hairline(gtx), p.area.Max.Y+gap-1), u.Outline)
		label, extent := Measure(gtx, u.Label(Format(x), Small|Muted))
		if left := min(at-extent.X/2, size.X-extent.X); left >= free {
			Place(gtx, image.Pt(left, p.area.Max.Y+gap/2), label)
			free = left + extent.X + gap
		}
	}
	return p
}

// point returns the pixel of a value, moved to the edge if it lies beyond.
func (p plot) point(x, y float64) f32.Point {
	return f32.Pt(
		float32(p.area.Min.X)+float32(p.x.Clamped(x))*float32(p.area.Dx()),
		float32(p.area.Max.Y)-float32(p.y.Clamped(y))*float32(p.area.Dy()))
}

func (p plot) has(s chart.Series, i int) bool { return p.x.Shows(s.X[i]) && p.y.Shows(s.Y[i]) }

// nearest finds the point closest to a pixel. The series is −1 if none is within reach.
func (p plot) nearest(all []chart.Series, at f32.Point, reach float64) (series, index int) {
	series = -1
	for j, s := range all {
		for i := range s.X {
			offset := p.point(s.X[i], s.Y[i]).Sub(at)
			if d := math.Hypot(float64(offset.X), float64(offset.Y)); p.has(s, i) && s.Kind != chart.Scatter && d <= reach {
				series, index, reach = j, i, d
			}
		}
	}
	return series, index
}

// handlePointer reads out the point under the pointer, and reports clicks.
func (c Chart) handlePointer(gtx layout.Context, u *UI, p plot, size image.Point) {
	state := State[chartState](u, c.ID)
	reach := float64(gtx.Dp(10))
	for e := range Pointer(gtx, pointer.Filter{Target: state, Kinds: pointer.Move | pointer.Leave | pointer.Press}) {
		state.at = e.Position
		state.inside = e.Kind != pointer.Leave
		if e.Kind != pointer.Press {
			continue
		}
		if c.ClickX != nil {
			x := p.x.Value((float64(e.Position.X) - float64(p.area.Min.X)) / float64(max(1, p.area.Dx())))
			u.Later(func() { c.ClickX(x) })
		} else if series, i := p.nearest(c.Series, e.Position, reach); series >= 0 && c.Click != nil {
			u.Later(func() { c.Click(series, i) })
		}
	}
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, state)
	if !state.inside {
		return
	}
	if series, i := p.nearest(c.Series, state.at, reach); series >= 0 {
		s := c.Series[series]
		dots(gtx, []f32.Point{p.point(s.X[i], s.Y[i])}, 4.5, seriesColor(u.Palette, s))
		text := Format(s.Y[i])
		if s.Error != nil {
			text += " ± " + Format(s.Error[i])
		}
		if s.Name != "" {
			text = s.Name + ": " + text
		}
		u.Readout(text + " at " + Format(s.X[i]))
		if c.Click != nil {
			pointer.CursorPointer.Add(gtx.Ops)
		}
	}
}
