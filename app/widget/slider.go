package widget

import (
	"image"
	"image/color"
	"math"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/theme"
)

// Slider chooses a value from Min to Max.
type Slider struct {
	ID              ID
	Tip             string
	Value, Min, Max float64
	Step            float64 // Stops lie this far apart. Zero means none.
	Set             func(float64)
}

// Slider returns the control, which takes all the width offered.
func (u *UI) Slider(s Slider) layout.Widget {
	return u.described(s.ID, "", s.Tip, func(gtx layout.Context) layout.Dimensions {
		const mostTicks = 30
		size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(theme.Row))
		radius := gtx.Dp(7)
		length := float64(max(1, size.X-2*radius))
		span := s.Max - s.Min
		tag := State[byte](u, s.ID)
		value := s.Value
		for e := range Pointer(gtx, pointer.Filter{Target: tag, Kinds: pointer.Press | pointer.Drag}) {
			along := min(max((float64(e.Position.X)-float64(radius))/length, 0), 1) * span
			if s.Step > 0 {
				along = math.Round(along/s.Step) * s.Step
			}
			value = s.Min + along
		}
		if value != s.Value {
			u.Later(func() { s.Set(value) })
		}
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, tag)

		at := func(v float64) int { return radius + int(length*min(max((v-s.Min)/max(span, 1e-300), 0), 1)) }
		y := size.Y / 2
		x := at(value)
		bar := func(from, to, half int, reached bool) {
			c := u.Outline
			if reached {
				c = u.Accent
			}
			Fill(gtx, image.Rect(from, y-half, to, y+half), c)
		}
		bar(radius, x, gtx.Dp(1), true)
		bar(x, size.X-radius, gtx.Dp(1), false)
		for i := 0.0; s.Step > 0 && span/s.Step <= mostTicks && i <= span/s.Step; i++ {
			tick := at(s.Min + i*s.Step)
			bar(tick-gtx.Dp(1), tick+gtx.Dp(1), gtx.Dp(4), tick <= x)
		}
		rounded(gtx, image.Rect(x-radius, y-radius, x+radius, y+radius), radius, u.Accent, color.NRGBA{})
		return layout.Dimensions{Size: size}
	})
}
