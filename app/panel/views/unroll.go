package views

import (
	"gioui.org/layout"
	"gioui.org/op"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/widget"
)

// UnrollCommand plays the animation in which the input turns into the focused embedding.
func (g *Grid) UnrollCommand() command.Command {
	return command.Command{
		ID: "unroll", Menu: command.View, Title: "Unroll the input", Key: "U", Tip: "Watch the input turn into the chosen embedding, or back",
		Do: widget.When(g.inspect.Subject() != nil, func() {
			if g.ws.Look.Enlarged != "" {
				g.ws.Look.Enlarged = g.ws.Grid.Input.ID
			}
			g.inspect.Animation.Play()
		}),
	}
}

// unrollControl heads the input's view: a button that plays the animation and, once it has begun, a slider.
func (g *Grid) unrollControl(gtx layout.Context) layout.Dimensions {
	u := g.ui
	position, playing := g.inspect.Animation.Position()
	button := g.UnrollCommand().Button(icons.AVPlayArrow)
	button.Text = "Unroll"
	if playing {
		button.Icon = icons.AVPause
		button.Text = "Pause"
		gtx.Execute(op.InvalidateCmd{})
	} else if position == 1 {
		button.Icon = icons.AVReplay
		button.Text = "Roll up"
	}
	var slider layout.Widget = widget.Blank
	if position > 0 {
		slider = u.Slider(widget.Slider{ID: "views/unrolled", Tip: "How far the input is unrolled", Value: position, Max: 1, Set: g.inspect.Animation.StopAt})
	}
	return widget.Spread(slider, widget.If(!g.ui.Still, u.Button(button)))(gtx)
}
