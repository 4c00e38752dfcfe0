package levels

import (
	"cmp"
	"math"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/chart"
)

// curves plots as many of the scores against the level as there is room for.
func (bar *Bar) curves(gtx layout.Context) layout.Dimensions {
	const leastWidth = 120
	ws, width := bar.ws, gtx.Metric.PxToDp(gtx.Constraints.Max.X)
	measures := describe.Curves(ws.Sample)
	measures = measures[:min(len(measures), max(2, int(width/leastWidth)))]
	var (
		series []chart.Series
		scores [][]workspace.Score
	)
	if ws.Sample != nil && ws.Sample.HasFloor() {
		series = append(series, chart.Series{Name: "Perfect unrolling", Kind: chart.Line, Dashed: true})
		scores = append(scores, ws.Scores.Floor())
	}
	for i, v := range slices.Backward(ws.Grid.Views) {
		series = append(series, chart.Series{Name: v.Title, Color: describe.Color(v), Marker: i})
		scores = append(scores, ws.Scores.Curve(v))
	}
	var charts []layout.Widget
	for _, m := range measures {
		charts = append(charts, bar.chart(m, width/unit.Dp(len(measures)), slices.Clone(series), scores))
	}
	return widget.Even(2*theme.Gap, charts...)(gtx)
}

// chart fills in each series with one measure of its scores.
func (bar *Bar) chart(m describe.Measure, width unit.Dp, series []chart.Series, scores [][]workspace.Score) layout.Widget {
	ws, levels := bar.ws, bar.ws.Levels.All()
	for i := range series {
		series[i].X = levels
		for _, score := range scores[i] {
			series[i].Y = append(series[i].Y, m.Of(score))
		}
	}
	x := chart.Axis{Title: ws.Levels.Name(), Ticks: levels, Log: bar.variant().Logarithmic || levels[0] > 0 && levels[len(levels)-1] >= 32*levels[0]}
	c := chart.Chart{
		Title: m.Title() + " against " + x.Title, Subject: describe.Data(ws), Note: widget.Sentence(m.Direction()) + ".",
		X: x, Y: chart.Axis{Title: m.Title(), Zero: true}, Series: series, Cursor: []float64{ws.Levels.Current()},
	}
	if m.Better < 0 {
		c.Y.Max = ceiling(series)
	}
	heading := m.Title() + ": " + m.Direction()
	switch {
	case width < 150:
		heading = m.Name + m.Arrow()
	case width < 230:
		heading = m.Title() + m.Arrow()
	case width > 380 && len(series) > 0 && series[0].Dashed:
		heading += ". Dashes: a perfect unrolling"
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
	for _, s := range series {
		if !s.Dashed {
			values = append(values, s.Y...)
		}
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
