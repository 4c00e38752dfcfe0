package widget

import (
	"image"
	"image/color"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
)

// Dialog is a question or a form that covers the window until it is closed.
type Dialog struct {
	Title   string
	Width   unit.Dp // Zero means 440.
	Body    layout.Widget
	Buttons []Button // They run from left to right.
	Close   func()   // Escape and the close button call it. Nil means CloseDialog.
	Submit  func()   // An Enter that no control takes calls it, unless it is nil.
}

// CloseDialog closes the dialog, if there is one.
func (u *UI) CloseDialog() { u.Dialog = nil }

func (d Dialog) layout(gtx layout.Context, u *UI) {
	if d.Close == nil {
		d.Close = u.CloseDialog
	}
	window := image.Rectangle{Max: gtx.Constraints.Max}
	scrim := State[byte](u, "dialog")
	for range Pointer(gtx, pointer.Filter{Target: scrim, Kinds: pointer.Press}) {
		// The scrim only keeps the pointer from what lies under it.
	}
	if u.popup == nil {
		for range Keys(gtx, key.Filter{Name: key.NameEscape}) {
			u.Later(d.Close)
		}
	}
	defer clip.Rect(window).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, scrim)
	Fill(gtx, window, color.NRGBA{A: 130})

	buttons := []layout.Widget{Blank}
	for _, b := range d.Buttons {
		b.ID = "dialog/button"
		buttons = append(buttons, u.Button(b))
	}
	if d.Width == 0 {
		d.Width = 440
	}
	// The body is last in turn, so that it gets the height which the title and the buttons leave.
	content := func(gtx layout.Context) layout.Dimensions {
		body := func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min.Y = 0
			return d.Body(gtx)
		}
		title := Spread(u.Label(d.Title, Strong|Large), u.IconButton("dialog/close", icons.NavigationClose, "Close (Esc)", d.Close))
		return Stack(12, 1, title, body, If(len(d.Buttons) > 0, Line(theme.Gap, 0, buttons...)))(gtx)
	}
	gtx.Constraints = layout.Exact(window.Max)
	Pad(16, 16, Align(layout.Center, Sized(d.Width, 0, u.Floating(Pad(16, 14, content)))))(gtx)
	if d.Submit != nil {
		for range Keys(gtx, key.Filter{Name: key.NameReturn}) {
			u.Later(d.Submit)
		}
	}
}
