package widget

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/colormap"
)

// HeatMap shows a chart whose Heat is set, beside its colour scale.
type HeatMap struct {
	chart.Chart
	ID  ID
	Tip string
	// Stale says that the values are out of date, so that the map is not offered for export.
	Stale bool
	// Cross, if not nil, is a cell to mark.
	Cross *image.Point
	// Point is called in each frame in which the pointer is on a cell, and Click after a press on one.
	Point, Click func(cell image.Point)
}

type heatState struct {
	of      *chart.Heat
	picture paint.ImageOp
	pointer chartState
}

// HeatMap returns the control.
func (u *UI) HeatMap(m HeatMap) layout.Widget {
	const side = 192
	small := func(v float64) layout.Widget { return u.Label(Format(v), Small|Muted) }
	cells := func(gtx layout.Context) layout.Dimensions {
		if !m.Stale {
			u.Charts = append(u.Charts, m.Chart)
		}
		return m.layout(gtx, u, State[heatState](u, m.ID))
	}
	return Row(u.described(m.ID, "", m.Tip, Sized(side, side, cells)), Sized(theme.Gap, side, Ramp(m.Heat.Ramp)),
		Sized(0, side, Stack(0, 1, small(m.Heat.Max), Blank, small(m.Heat.Min))))
}

func (m HeatMap) layout(gtx layout.Context, u *UI, state *heatState) layout.Dimensions {
	size := gtx.Constraints.Max
	side := m.Heat.Side
	if state.of != m.Heat {
		picture := image.NewNRGBA(image.Rect(0, 0, side, side))
		for i, c := range m.Heat.Colors {
			picture.SetNRGBA(i%side, i/side, c)
		}
		state.of = m.Heat
		state.picture = paint.NewImageOp(picture)
		state.picture.Filter = paint.FilterNearest
	}
	index := func(at float32, length int) int { return min(max(int(at)*side/max(length, 1), 0), side-1) }
	cellAt := func(p f32.Point) image.Point { return image.Pt(index(p.X, size.X), index(p.Y, size.Y)) }
	for e := range Pointer(gtx, pointer.Filter{Target: state, Kinds: pointer.Move | pointer.Press | pointer.Leave}) {
		state.pointer = chartState{e.Position, e.Kind != pointer.Leave}
		if e.Kind == pointer.Press && !m.Stale {
			u.Later(func() { m.Click(cellAt(e.Position)) })
		}
	}
	if state.pointer.inside && !m.Stale {
		m.Point(cellAt(state.pointer.at))
	}
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, state)
	Picture(state.picture)(gtx)
	if m.Cross != nil {
		at := image.Pt((2*m.Cross.X+1)*size.X, (2*m.Cross.Y+1)*size.Y).Div(2 * side)
		ink := color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xb0}
		Fill(gtx, image.Rect(at.X, 0, at.X+gtx.Dp(1), size.Y), ink)
		Fill(gtx, image.Rect(0, at.Y, size.X, at.Y+gtx.Dp(1)), ink)
	}
	return layout.Dimensions{Size: size}
}

// Ramp fills the space offered with a colour scale, which rises to the right or, in a tall space, upwards.
func Ramp(r colormap.Ramp) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		const steps = 48
		size := gtx.Constraints.Max
		for i := range steps {
			step := image.Rect(size.X*i/steps, 0, size.X*(i+1)/steps, size.Y)
			if size.Y > size.X {
				step = image.Rect(0, size.Y-size.Y*i/steps, size.X, size.Y-size.Y*(i+1)/steps)
			}
			Fill(gtx, step, r.At(float64(i)/(steps-1)))
		}
		return layout.Dimensions{Size: size}
	}
}
