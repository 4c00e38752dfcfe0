package panel

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// patience is how long work runs before its stage and a Cancel button show, and the time between updates of them.
const patience = 400 * time.Millisecond

// tile is a view between its heading and a legend, which may be nil.
func (w *Window) tile(v *workspace.View, legend layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		u, size := w.ui, gtx.Constraints.Max
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		widget.Stack(0, 1, widget.On(u.Canvas, w.heading(v)), func(gtx layout.Context) layout.Dimensions {
			w.canvas(gtx, v)
			w.tileStatus(gtx, v)
			return layout.Dimensions{Size: gtx.Constraints.Max}
		}, legend)(gtx)
		return layout.Dimensions{Size: size}
	}
}

func (w *Window) heading(v *workspace.View) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		u := w.ui
		title, tip, detail := v.Title, "The data before embedding. Drag to rotate", w.inputCaption()
		var swatch, settings layout.Widget
		if v != w.ws.Grid.Input {
			tip, detail = "Coordinates read from "+v.Path, w.scoreLine(v)
			swatch = widget.If(len(w.ws.Levels.All()) > 0, widget.Swatch(w.curveColor(v)))
		}
		if v.Options.Method != "" {
			tip = workspace.MethodInfo(v.Options.Method).Summary
		}
		if gtx.Constraints.Max.X < gtx.Dp(300) {
			title = shortTitle(v)
		}
		if r := v.Result; r != nil && r.Embedding != nil && v != w.ws.Grid.Input {
			settings = widget.IfFits(u.Tip("The parameters that were used", u.Label(usedParameters(r.Embedding.Options), widget.Muted|widget.Small)))
			elapsed := u.Tip(w.timeTip(), u.Label(widget.Duration(r.Embedding.Elapsed), widget.Muted|widget.Small))
			detail = widget.Line(theme.Tight, 1, detail, widget.Blank, widget.IfFits(elapsed))
		} else if v == w.ws.Grid.Input {
			settings = w.unrollControl
		} else {
			settings = widget.Blank
		}
		name := u.Clickable(v.Title, tip, false, func() { w.focus(v) }, widget.Line(6, -1, swatch, u.Label(title, widget.Strong)))
		top := widget.Sized(0, 22, widget.Middle(widget.Line(theme.Gap, 1, name, settings, w.badge(v))))
		return layout.Inset{Left: 10, Right: theme.Gap, Top: 5}.Layout(gtx, widget.Stack(0, -1, top, widget.Sized(0, 16, detail)))
	}
}

func (w *Window) focus(v *workspace.View) {
	if v != w.ws.Grid.Input {
		w.ws.Look.Focus = v.ID
	}
}

func (w *Window) curveColor(v *workspace.View) color.NRGBA {
	if v.Options.Method == "" {
		return w.ui.Text
	}
	return methodColor(v.Options.Method)
}

func (w *Window) timeTip() string {
	if w.ws.History.Setup().Timed {
		return "The time that this method took alone, with its own neighbour search"
	}
	return "The time until this embedding was ready. The methods run at once and share their neighbour search"
}

func (w *Window) inputCaption() layout.Widget {
	if w.ws.Grid.Input.Result == nil {
		return widget.Blank
	}
	return w.ui.Tip("Rows × columns", w.ui.Label(inputShape(w.ws.Grid.Input), widget.Muted|widget.Small))
}

func inputShape(input *workspace.View) string {
	r := input.Result
	rows, columns := r.Sample.Data.X.Dims()
	caption := fmt.Sprintf("%s × %s", widget.Count(rows), widget.Count(columns))
	switch axes := input.Axes(); {
	case len(axes) > 0:
		var names []string
		for _, column := range axes {
			names = append(names, r.Sample.Data.Features[column])
		}
		caption += ", on " + strings.Join(names, ", ")
	case r.Embedding != nil:
		caption += ", on its principal axes"
	}
	return caption
}

// usedParameters lists the few that shape an embedding.
func usedParameters(o compute.Options) string {
	var parts []string
	for _, name := range []string{"k", "radius", "sigma2", "t", "alpha", "perplexity"} {
		if value := o.Get(name); value != 0 && (name != "t" || value != 1) {
			parts = append(parts, parameter(name).Title+" "+widget.Format(value))
		}
	}
	if o.Repair {
		parts = append(parts, "repaired")
	}
	return strings.Join(parts, "  ")
}

// scoreLine shows the first two scores that the data allows.
func (w *Window) scoreLine(v *workspace.View) layout.Widget {
	u := w.ui
	var parts []layout.Widget
	style := widget.Small
	if v.Stale {
		style |= widget.Muted
	}
	for _, m := range measures() {
		if text := m.text(v); text != "" && len(parts) < 2 {
			parts = append(parts, widget.IfFits(u.Tip(m.tip, widget.Row(u.Label(m.short, widget.Muted|widget.Small), u.Label(text, style)))))
		}
	}
	return widget.Line(theme.Gap, -1, parts...)
}

// tileStatus veils a stale picture, and says what the view waits for or why it failed.
func (w *Window) tileStatus(gtx layout.Context, v *workspace.View) {
	if !v.Stale {
		return
	}
	u, size := w.ui, gtx.Constraints.Max
	veil := u.Canvas
	veil.A = 90
	if v.Err != nil {
		veil.A = 235
	}
	widget.Fill(gtx, image.Rectangle{Max: size}, veil)
	var status layout.Widget
	switch {
	case v.Err != nil:
		status = widget.Stack(theme.Gap, -1,
			u.Colored(sentence(v.Err.Error()), u.Danger, widget.Wrap|widget.Small|widget.Center),
			widget.Align(layout.Center, u.Button(widget.Button{Text: "Try again", Tip: "Compute this view again", Do: w.ws.Retry})))
	case v.Result == nil || gtx.Now.Sub(v.Current) >= patience:
		stage, done := "waiting", 0.0
		if v.Job != nil {
			stage, done = v.Job.Progress()
		}
		status = widget.Card(u.Panel, u.Line, widget.Pad(theme.Gap, 6, widget.Column(
			widget.Spread(u.Label(sentence(cmp.Or(stage, "working")), widget.Small),
				u.Button(widget.Button{Text: "Cancel", Tip: "Stop computing this view", Flat: true, Do: func() { w.ws.Cancel(v) }})),
			u.Progress(done))))
	}
	if status != nil {
		gtx.Constraints = layout.Exact(size)
		widget.Pad(12, 0, widget.Align(layout.Center, widget.Sized(240, 0, status)))(gtx)
	}
}
