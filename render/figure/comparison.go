package figure

import (
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Comparison is a row of charts that show the same series against the same levels.
type Comparison struct {
	Title, Note string // above the charts, and below their legend
	XLabel      string
	Levels      []float64 // ascending
	Logarithmic bool
	Series      []Series
	Charts      []Chart
}

// Series is how one curve looks in all charts.
type Series struct {
	Name   string
	Color  color.NRGBA
	Marker int // any number picks a shape; a negative one draws a line alone
	Dashed bool
}

// Chart is one panel of a comparison.
type Chart struct {
	Title, YLabel string
	// Ceiling is the top of the axis. A value beyond it is drawn as an arrow with its number.
	Ceiling float64
	// Values has a list for each series.
	Values [][]Value
}

// Value is a mean with its error bar.
type Value struct {
	X, Y, Error float64
	Hollow      bool
}

// The layout, in points: the width of a journal's two columns.
const (
	comparisonWidth, chartHeight = 520, 205
	legendSample, legendText     = 22, 8
)

// Write writes the charts above one legend.
func (f Comparison) Write(w io.Writer, format Format) error {
	columns := f.legendColumns()
	legendHeight := vg.Length((len(f.Series)+columns-1)/columns)*legendLine + gutter/2
	height := 2*margin + titleBand + chartHeight + legendHeight + legendLine
	return Write(w, format, comparisonWidth, height, func(page draw.Canvas) {
		page = draw.Crop(page, margin, -margin, margin, -margin)
		label(page, vg.Point{X: page.Min.X, Y: page.Max.Y - 6}, page.Size().X, 12, Ink, f.Title)
		page.Max.Y -= titleBand
		note := cutBottom(&page, legendLine)
		label(note, vg.Point{X: note.Min.X, Y: note.Min.Y + 3}, note.Size().X, 7, Muted, f.Note)
		f.paintLegend(cutBottom(&page, legendHeight), columns)

		tiles := draw.Tiles{Cols: len(f.Charts), Rows: 1, PadX: gutter}
		for i, chart := range f.Charts {
			f.paintChart(tiles.At(page, i, 0), chart)
		}
	})
}

// legendColumns is the most that leave room for the longest name.
func (f Comparison) legendColumns() int {
	var widest vg.Length
	for _, s := range f.Series {
		widest = max(widest, Text(legendText).Width(s.Name))
	}
	return max(1, int((comparisonWidth-2*margin)/(legendSample+widest+gutter)))
}

func (f Comparison) paintLegend(c draw.Canvas, columns int) {
	width := c.Size().X / vg.Length(columns)
	for i, s := range f.Series {
		at := vg.Point{X: c.Min.X + vg.Length(i%columns)*width, Y: c.Max.Y - gutter - vg.Length(i/columns)*legendLine}
		c.StrokeLine2(s.line(), at.X, at.Y, at.X+legendSample, at.Y)
		s.mark(c, at.Add(vg.Point{X: legendSample / 2}), false)
		label(c, at.Add(vg.Point{X: legendSample + 4}), width-legendSample-6, legendText, Ink, s.Name)
	}
}

func (f Comparison) paintChart(c draw.Canvas, chart Chart) {
	const heading = 14
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = f.XLabel, chart.YLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = Text(9).Font, Ink, 3
		axis.Tick.Label.Font, axis.Tick.Label.Color = Text(7.5).Font, Ink
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = Muted, Muted, 3, 0
	}

	p.X.Min, p.X.Max = f.span()
	if f.Logarithmic {
		p.X.Scale = plot.LogScale{}
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, chart.Ceiling, plot.TickerFunc(roundTicks)
	area := p.DataCanvas(c)
	p.X.Tick.Marker = levelTicks(p.X, f.Levels, area.Size().X)

	label(c, vg.Point{X: area.Min.X, Y: c.Max.Y - 4}, area.Size().X, 9, Ink, chart.Title)
	c.Max.Y -= heading + arrowLine*vg.Length(f.arrowRows())

	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: Rule, Width: 0.4}}, curves{f.Series, chart})
	p.Draw(c)
}

// arrowRows is the most values that are off the scale at one level of one chart.
func (f Comparison) arrowRows() (most int) {
	for _, chart := range f.Charts {
		count := map[float64]int{}
		for _, v := range slices.Concat(chart.Values...) {
			if v.Y > chart.Ceiling {
				count[v.X]++
				most = max(most, count[v.X])
			}
		}
	}
	return most
}

// levelTicks marks each level, and labels those that leave room for their neighbours' labels.
func levelTicks(axis plot.Axis, levels []float64, width vg.Length) (ticks plot.ConstantTicks) {
	free := vg.Length(math.Inf(-1))
	for _, level := range levels {
		text := strconv.FormatFloat(level, 'f', -1, 64)
		centre, half := vg.Length(axis.Norm(level))*width, axis.Tick.Label.Width(text)/2+2
		if centre-half < free {
			text = ""
		} else {
			free = centre + half
		}
		ticks = append(ticks, plot.Tick{Value: level, Label: text})
	}
	return ticks
}
