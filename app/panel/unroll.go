package panel

import (
	"gioui.org/layout"
	"gioui.org/op"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/widget"
)

const unrollCommand = "Unroll the input"

func (w *Window) unrollCommands() []command {
	return []command{{
		menu: viewMenu, title: unrollCommand, key: "U", tip: "Watch the input turn into the chosen embedding, or back",
		do: when(w.tab == exploreTab && w.inspect.Subject() != nil, func() {
			if w.ws.Look.Enlarged != "" {
				w.ws.Look.Enlarged = w.ws.Grid.Input.ID
			}
			w.inspect.Unroll()
		}),
	}}
}

// unrollControl heads the input's view: a button that plays the animation and, once it has begun, a slider.
func (w *Window) unrollControl(gtx layout.Context) layout.Dimensions {
	u := w.ui
	position, playing := w.inspect.Unrolled()
	button := w.button(unrollCommand, icons.AVPlayArrow)
	button.Text = "Unroll"
	if playing {
		button.Icon, button.Text = icons.AVPause, "Pause"
		gtx.Execute(op.InvalidateCmd{})
	} else if position == 1 {
		button.Icon, button.Text = icons.AVReplay, "Roll up"
	}
	var slider layout.Widget = widget.Blank
	if position > 0 {
		slider = u.Slider(widget.Slider{Tip: "How far the input is unrolled", Value: position, Max: 1, Set: w.inspect.SetUnrolled})
	}
	return widget.Spread(slider, widget.If(w.still == nil, u.Button(button)))(gtx)
}
