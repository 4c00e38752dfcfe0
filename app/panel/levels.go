package panel

import (
	"cmp"
	"math"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

func (w *Window) levelCommands() []command {
	ws := w.ws
	stepped := w.tab == exploreTab && len(ws.Levels.All()) > 0
	step := func(steps int) func() {
		_, ok := ws.Levels.Beside(steps)
		return when(stepped && ok, func() {
			ws.Levels.Play(false)
			ws.Levels.Step(steps)
		})
	}
	playing, _ := ws.Levels.Playing()
	return []command{
		{title: previousCommand, tip: "Go to the previous level", key: key.NameLeftArrow, do: step(-1)},
		{title: nextCommand, tip: "Go to the next level", key: key.NameRightArrow, do: step(1)},
		{title: playCommand, tip: "Play through the levels, or pause", key: key.NameSpace, checked: playing,
			do: when(stepped, func() { ws.Levels.Play(!playing) })},
		{title: sweepCommand, tip: "Compute every level in the background, to complete the curves", key: "A", checked: ws.Levels.Sweeping(),
			do: when(stepped, func() { ws.Levels.Sweep(!ws.Levels.Sweeping()) })},
	}
}

// levelBar steps through the levels, and plots both scores against them.
func (w *Window) levelBar(gtx layout.Context) layout.Dimensions {
	height := unit.Dp(min(max(float32(w.size.Y)/gtx.Metric.PxPerDp*0.19, 132), 200))
	m := measures()
	if gtx.Constraints.Max.X > gtx.Dp(700) {
		for i := range m {
			m[i].title += " against " + w.ws.Levels.Name()
		}
	}
	charts := widget.Even(2*theme.Gap,
		w.scoreChart(m[0], func(c workspace.Curve) []float64 { return c.QClas }),
		w.scoreChart(m[1], func(c workspace.Curve) []float64 { return c.QReg }))
	inner := height - 2*theme.Gap
	return widget.Pad(12, theme.Gap, widget.Line(20, 1, widget.Sized(220, inner, w.transport()), widget.Sized(0, inner, charts)))(gtx)
}

func (w *Window) transport() layout.Widget {
	u, ws, levels := w.ui, w.ws, w.ws.Levels.All()
	button := func(command string, icon widget.Icon, text string) layout.Widget {
		b := w.button(command, icon)
		b.Flat, b.Text = false, text
		return u.Button(b)
	}
	play := icons.AVPlayArrow
	if playing, _ := ws.Levels.Playing(); playing {
		play = icons.AVPause
	}
	note := "Lower scores are better."
	if ws.Sample != nil && ws.Sample.HasFloor() {
		note += " Dashes mark a perfect unrolling."
	}
	return widget.Middle(widget.Stack(6, -1,
		widget.Spread(u.Label(sentence(ws.Levels.Name()), widget.Muted), u.Label(widget.Format(ws.Levels.Current()), widget.Strong|widget.Large)),
		u.Slider(widget.Slider{
			Tip: "The level of difficulty", Value: float64(slices.Index(levels, ws.Levels.Current())), Max: float64(len(levels) - 1), Step: 1,
			Set: func(i float64) { w.goToLevel(levels[int(i)]) },
		}),
		widget.Line(theme.Tight, 3, button(previousCommand, icons.AVSkipPrevious, ""), button(playCommand, play, ""),
			button(nextCommand, icons.AVSkipNext, ""), widget.Blank, button(sweepCommand, nil, "All levels")),
		u.Note(note),
	))
}

func (w *Window) goToLevel(level float64) {
	w.ws.Levels.Play(false)
	w.ws.Levels.Set(level)
}

func (w *Window) scoreChart(m measure, of func(workspace.Curve) []float64) layout.Widget {
	ws, levels := w.ws, w.ws.Levels.All()
	series := []widget.Series{{Name: "Perfect unrolling", Color: w.ui.Muted, X: levels, Y: of(ws.Scores.Floor()), Kind: widget.Dashed}}
	for _, v := range slices.Backward(ws.Grid.Views) {
		series = append(series, widget.Series{Name: v.Title, Color: w.curveColor(v), X: levels, Y: of(ws.Scores.Curve(v))})
	}
	x := widget.Axis{Ticks: levels, Log: levels[0] > 0 && levels[len(levels)-1] >= 32*levels[0]}
	return w.ui.Chart(widget.Chart{
		Tip: m.tip, X: x, Y: widget.Axis{Title: m.title, Zero: true, Max: ceiling(series)},
		Series: series, Cursor: []float64{ws.Levels.Current()},
		ClickX: func(at float64) {
			w.goToLevel(slices.MinFunc(levels, func(a, b float64) int { return cmp.Compare(math.Abs(a-at), math.Abs(b-at)) }))
		},
	})
}

// ceiling returns a top for the axis that leaves wild values off the scale, or 0 if there are none.
func ceiling(series []widget.Series) float64 {
	var values []float64
	for _, s := range series[1:] {
		values = append(values, s.Y...)
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	slices.Sort(values)
	for i := len(values) * 3 / 4; i+1 < len(values); i++ {
		if values[i+1] > 10*values[i] {
			return 1.3 * values[i]
		}
	}
	return 0
}
