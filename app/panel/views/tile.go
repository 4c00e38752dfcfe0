package views

import (
	"cmp"
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// ProgressDelay is how long work runs before its stage and a Cancel button show, and the time between updates of them.
const ProgressDelay = 400 * time.Millisecond

// tile is a view between its heading and a legend, which may be nil.
func (g *Grid) tile(v *workspace.View, legend layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		u := g.ui
		size := gtx.Constraints.Max
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		widget.Stack(0, 1, widget.On(u.Canvas, g.heading(v)), func(gtx layout.Context) layout.Dimensions {
			g.canvas(gtx, v)
			g.tileStatus(gtx, v)
			return layout.Dimensions{Size: gtx.Constraints.Max}
		}, legend)(gtx)
		return layout.Dimensions{Size: size}
	}
}

func (g *Grid) heading(v *workspace.View) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		u := g.ui
		title := v.Title
		tip := "The data before embedding. Drag to rotate"
		detail := g.inputCaption()
		var swatch, settings layout.Widget
		if v != g.ws.Grid.Input {
			tip = "Coordinates read from " + cmp.Or(v.Path, "the data's own file")
			detail = g.scoreLine(v)
			swatch = widget.If(len(g.ws.Levels.All()) > 0, widget.Swatch(cmp.Or(describe.Color(v), u.Text)))
		}
		if v.Options.Method != "" {
			tip = workspace.MethodInfo(v.Options.Method).Summary
		}
		if gtx.Constraints.Max.X < gtx.Dp(300) {
			title = describe.Short(v.Title)
		}
		if r := v.Result; r != nil && r.Embedding != nil && v != g.ws.Grid.Input {
			settings = widget.IfFits(u.Tip("The parameters that were used", u.Label(describe.Parameters(r.Embedding.Options), widget.Muted|widget.Small)))
			elapsed := u.Tip(describe.TimeTip(g.ws), u.Label(widget.Duration(r.Embedding.Elapsed), widget.Muted|widget.Small))
			detail = widget.Line(theme.Tight, 1, detail, widget.Blank, widget.IfFits(elapsed))
		} else if v == g.ws.Grid.Input {
			settings = g.unrollControl
		} else {
			settings = widget.Blank
		}
		name := u.Clickable("views/title/"+v.ID, v.Title, tip, false, func() { g.inspect.Focus(v) }, widget.Line(6, -1, swatch, u.Label(title, widget.Strong)))
		top := widget.Sized(0, 22, widget.Middle(widget.Line(theme.Gap, 1, name, settings, g.outcome(v, gtx.Constraints.Max.X < gtx.Dp(280)), g.badge(v))))
		return layout.Inset{Left: 10, Right: theme.Gap, Top: 5}.Layout(gtx, widget.Stack(0, -1, top, widget.Sized(0, 16, detail)))
	}
}

// outcome says in a word or two how a view came out, or is nil.
func (g *Grid) outcome(v *workspace.View, narrow bool) layout.Widget {
	o := describe.OutcomeOf(v, g.ui.Palette)
	if narrow {
		o.Words = o.Short
	}
	return widget.If(o.Words != "", widget.IfFits(g.ui.Tip(o.Tip, g.ui.Colored(o.Words, o.Color, widget.Small|widget.Strong))))
}

func (g *Grid) inputCaption() layout.Widget {
	if g.ws.Grid.Input.Result == nil {
		return widget.Blank
	}
	return g.ui.Tip("Rows × columns", g.ui.Label(describe.Shape(g.ws.Grid.Input), widget.Muted|widget.Small))
}

// scoreLine shows the first two scores that the data allows.
func (g *Grid) scoreLine(v *workspace.View) layout.Widget {
	u := g.ui
	var parts []layout.Widget
	style := widget.Small
	if v.Stale {
		style |= widget.Muted
	}
	for _, m := range describe.Leading(v) {
		parts = append(parts, widget.IfFits(u.Tip(m.Tip, widget.Row(u.Label(m.Name, widget.Muted|widget.Small), u.Label(m.Text(v), style)))))
	}
	return widget.Line(theme.Gap, -1, parts...)
}

// tileStatus veils a stale picture unless its points are settling, and says what the view waits for or why it failed.
func (g *Grid) tileStatus(gtx layout.Context, v *workspace.View) {
	if !v.Stale {
		return
	}
	u := g.ui
	size := gtx.Constraints.Max
	veil := u.Canvas
	veil.A = 90
	if v.Err != nil {
		veil.A = 235
	}
	place := layout.Center
	if v.Settling() {
		place = layout.S
	} else {
		widget.Fill(gtx, image.Rectangle{Max: size}, veil)
	}
	var status layout.Widget
	switch {
	case v.Err != nil:
		status = widget.Stack(theme.Gap, -1,
			u.Colored(widget.Sentence(v.Err.Error()), u.Danger, widget.Wrap|widget.Small|widget.Center),
			widget.Align(layout.Center, describe.Offers(u, g.ws.Offers(v.Options.Method, workspace.RemediesOf(v.Err)...))),
			widget.Align(layout.Center, u.Button(widget.Button{ID: "views/retry/" + v.ID, Text: "Try again", Tip: "Compute this view again", Do: g.ws.Retry})))
	case v.Result == nil && !v.Settling() || gtx.Now.Sub(v.Current) >= ProgressDelay:
		stage := "waiting"
		done := 0.0
		if v.Job != nil {
			stage, done = v.Job.Progress()
		}
		status = widget.Card(u.Panel, u.Line, widget.Pad(theme.Gap, 6, widget.Column(
			widget.Spread(u.Label(widget.Sentence(cmp.Or(stage, "working")), widget.Small),
				u.Button(widget.Button{ID: "views/cancel/" + v.ID, Text: "Cancel", Tip: "Stop computing this view", Flat: true, Do: func() { g.ws.Cancel(v) }})),
			u.Progress(done))))
	}
	if status != nil {
		gtx.Constraints = layout.Exact(size)
		widget.Pad(12, theme.Gap, widget.Align(place, widget.Sized(240, 0, status)))(gtx)
	}
}
