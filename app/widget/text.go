package widget

import (
	"image"
	"image/color"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/text"
	gio "gioui.org/widget"

	"github.com/unroll-app/unroll/app/theme"
)

// Style is a set of departures from one line of body text, which ends in "…" if it is too long.
type Style uint

// Clipped names the area of a line that is too long. Its tooltip is the whole line.
const Clipped = "…"

const (
	Muted Style = 1 << iota
	Strong
	Small
	Large
	Wrap // The text takes as many lines as it needs.
	End  // The text is set flush right.
	Center
)

// Label shows text.
func (u *UI) Label(s string, styles ...Style) layout.Widget {
	var style Style
	for _, one := range styles {
		style |= one
	}
	if style&Muted != 0 {
		return u.Colored(s, u.Muted, style)
	}
	return u.Colored(s, u.Text, style)
}

// Note is a paragraph of small, muted text.
func (u *UI) Note(s string) layout.Widget { return u.Label(s, Small|Muted|Wrap) }

// Colored shows text in a colour.
func (u *UI) Colored(s string, c color.NRGBA, style Style) layout.Widget {
	label := gio.Label{MaxLines: 1, LineHeightScale: 1.3, WrapPolicy: text.WrapGraphemes}
	face := u.Font(style&Strong != 0)
	size := theme.Body
	if style&Small != 0 {
		size = theme.Small
	} else if style&Large != 0 {
		size = theme.Large
	}
	if style&Wrap != 0 {
		label.MaxLines = 0
		label.WrapPolicy = text.WrapHeuristically
	}
	if style&End != 0 {
		label.Alignment = text.End
	} else if style&Center != 0 {
		label.Alignment = text.Middle
	}
	return Middle(func(gtx layout.Context) layout.Dimensions {
		dims, info := label.LayoutDetailed(gtx, u.text.Shaper(s), face, size, s, material(gtx, c))
		if info.Truncated > 0 {
			defer pointer.PassOp{}.Push(gtx.Ops).Pop()
			Within(gtx, image.Rectangle{Max: dims.Size}, u.described("clipped", Clipped, s, Blank))
		}
		return dims
	})
}

func material(gtx layout.Context, c color.NRGBA) op.CallOp {
	recording := op.Record(gtx.Ops)
	paint.ColorOp{Color: c}.Add(gtx.Ops)
	return recording.Stop()
}

// Labelled is a row of a form: a name, and a control that takes the rest of the width.
func (u *UI) Labelled(name string, control layout.Widget) layout.Widget {
	return Line(theme.Tight, 1, Sized(78, theme.Row, u.Label(name, Muted)), control)
}

// Pair is a line of a read-out: a name at the left and its value at the right.
func (u *UI) Pair(name, value string) layout.Widget {
	return Spread(u.Label(name, Muted), u.Label(value))
}

// Failure is a paragraph that says what went wrong.
func (u *UI) Failure(err error) layout.Widget {
	return u.Colored(Sentence(err.Error()), u.Danger, Small|Wrap)
}
