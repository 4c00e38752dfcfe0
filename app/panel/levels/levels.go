// Package levels is the bar under the views, for data that has levels of difficulty.
package levels

import (
	"cmp"
	"math"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/chart"
)

// Bar steps through the levels, and plots both scores against them.
type Bar struct {
	ui *widget.UI
	ws *workspace.Workspace
}

// New returns the bar.
func New(u *widget.UI, ws *workspace.Workspace) *Bar { return &Bar{u, ws} }

// Commands lists the ways to move through the levels.
func (bar *Bar) Commands() []command.Command {
	ws := bar.ws
	stepped := len(ws.Levels.All()) > 0
	step := func(steps int) func() {
		_, ok := ws.Levels.Beside(steps)
		return widget.When(stepped && ok, func() {
			ws.Levels.Play(false)
			ws.Levels.Step(steps)
		})
	}
	playing, _ := ws.Levels.Playing()
	return []command.Command{
		{ID: "previous-level", Title: "Previous level", Tip: "Go to the previous level", Key: key.NameLeftArrow, Do: step(-1)},
		{ID: "next-level", Title: "Next level", Tip: "Go to the next level", Key: key.NameRightArrow, Do: step(1)},
		{ID: "play", Title: "Play through the levels", Tip: "Play through the levels, or pause", Key: key.NameSpace, Checked: playing,
			Do: widget.When(stepped, func() { ws.Levels.Play(!playing) })},
		{ID: "all-levels", Title: "Compute all levels", Tip: "Compute every level in the background, to complete the curves", Key: "A", Checked: ws.Levels.Sweeping(),
			Do: widget.When(stepped, func() { ws.Levels.Sweep(!ws.Levels.Sweeping()) })},
	}
}

// Layout draws the bar.
func (bar *Bar) Layout(gtx layout.Context) layout.Dimensions {
	height := unit.Dp(min(max(float32(bar.ui.Size.Y)/gtx.Metric.PxPerDp*0.19, 132), 200))
	m := describe.Measures()
	wide := gtx.Constraints.Max.X > gtx.Dp(700)
	charts := widget.Even(2*theme.Gap,
		bar.scoreChart(m[0], wide, func(c workspace.Curve) []float64 { return c.QClas }),
		bar.scoreChart(m[1], wide, func(c workspace.Curve) []float64 { return c.QReg }))
	inner := height - 2*theme.Gap
	return widget.Pad(12, theme.Gap, widget.Line(20, 1, widget.Sized(220, inner, bar.transport()), widget.Sized(0, inner, charts)))(gtx)
}

func (bar *Bar) transport() layout.Widget {
	u, ws, levels := bar.ui, bar.ws, bar.ws.Levels.All()
	commands := bar.Commands()
	button := func(id string, icon widget.Icon, text string) layout.Widget {
		return u.Button(command.Find(commands, id).Raised(icon, text))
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
		widget.Spread(u.Label(widget.Sentence(ws.Levels.Name()), widget.Muted), u.Label(widget.Format(ws.Levels.Current()), widget.Strong|widget.Large)),
		u.Slider(widget.Slider{
			ID: "levels/slider", Tip: "The level of difficulty", Value: float64(slices.Index(levels, ws.Levels.Current())), Max: float64(len(levels) - 1), Step: 1,
			Set: func(i float64) { bar.goToLevel(levels[int(i)]) },
		}),
		widget.Line(theme.Tight, 3, button("previous-level", icons.AVSkipPrevious, ""), button("play", play, ""),
			button("next-level", icons.AVSkipNext, ""), widget.Blank, button("all-levels", nil, "All levels")),
		u.Note(note),
	))
}

func (bar *Bar) goToLevel(level float64) {
	bar.ws.Levels.Play(false)
	bar.ws.Levels.Set(level)
}

func (bar *Bar) scoreChart(m describe.Measure, wide bool, of func(workspace.Curve) []float64) layout.Widget {
	ws, levels := bar.ws, bar.ws.Levels.All()
	series := []chart.Series{{Name: "Perfect unrolling", X: levels, Y: of(ws.Scores.Floor()), Kind: chart.Line, Dashed: true}}
	for i, v := range slices.Backward(ws.Grid.Views) {
		series = append(series, chart.Series{Name: v.Title, Color: describe.Color(v), Marker: i, X: levels, Y: of(ws.Scores.Curve(v))})
	}
	x := chart.Axis{Title: bar.ws.Levels.Name(), Ticks: levels, Log: levels[0] > 0 && levels[len(levels)-1] >= 32*levels[0]}
	c := chart.Chart{
		Title: m.Title + " against " + x.Title, Subject: describe.Data(bar.ws), Note: "Lower is better.",
		X: x, Y: chart.Axis{Title: m.Title, Zero: true, Max: ceiling(series)}, Series: series, Cursor: []float64{ws.Levels.Current()},
	}
	heading := m.Title
	if wide {
		heading = c.Title
	}
	return bar.ui.Chart(widget.Chart{
		Chart: c, ID: "levels/chart", Tip: m.Tip, Heading: heading, Compact: true,
		ClickX: func(at float64) {
			bar.goToLevel(slices.MinFunc(levels, func(a, b float64) int { return cmp.Compare(math.Abs(a-at), math.Abs(b-at)) }))
		},
	})
}

// ceiling returns a top for the axis that leaves wild values off the scale, or 0 if there are none.
func ceiling(series []chart.Series) float64 {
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
