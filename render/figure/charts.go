package figure

import (
	"io"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unroll-app/unroll/render/chart"
)

// Charts is one or more charts, two in a row. They share the first one's subject, legend and note.
type Charts []chart.Chart

// These lengths are in points. A row of charts is as wide as a journal's two columns.
const (
	chartsWidth, loneChartWidth = 492, 380
	chartHeight                 = 205
)

// Write writes the figure.
func (f Charts) Write(w io.Writer, format Format) error {
	columns, rows := min(2, len(f)), (len(f)+1)/2
	size := vg.Point{X: chartsWidth, Y: chartHeight * vg.Length(rows)}
	key := seriesLegend(f[0].Series)
	if len(f) == 1 {
		size.X = loneChartWidth
	}
	if heat := f[0].Heat; heat != nil {
		size.Y = size.X / vg.Length(columns) * vg.Length(rows)
		key = colorLegend(heat.Legend)
	}
	return Write(w, format, size.X+2*margin, size.Y+2*margin+titleBand+key.height(size.X)+legendLine, func(page draw.Canvas) {
		page = draw.Crop(page, margin, -margin, margin, -margin)
		label(page, vg.Point{X: page.Min.X, Y: page.Max.Y - 6}, size.X, 12, Ink, f[0].Subject)
		page.Max.Y -= titleBand
		note := cutBottom(&page, legendLine)
		label(note, vg.Point{X: note.Min.X, Y: note.Min.Y + 3}, size.X, 7, Muted, f[0].Note)
		key.paint(cutBottom(&page, key.height(size.X)))

		tiles := draw.Tiles{Cols: columns, Rows: rows, PadX: gutter, PadY: gutter / 2}
		for i, c := range f {
			paintChart(tiles.At(page, i%columns, i/columns), c, f.arrowRows())
		}
	})
}

// paintChart lets gonum draw the axes, from 0 to 1, and places all values by the chart's own scales.
func paintChart(canvas draw.Canvas, c chart.Chart, arrowRows int) {
	const heading = 14
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = c.X.Title, c.Y.Title
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min = 0
		axis.Max = 1
		axis.Tick.Marker = plot.ConstantTicks{}
		axis.Label.TextStyle.Font = Text(9).Font
		axis.Label.TextStyle.Color = Ink
		axis.Label.Padding = 3
		axis.Tick.Label.Font = Text(7.5).Font
		axis.Tick.Label.Color = Ink
		axis.Color = Muted
		axis.Tick.Color = Muted
		axis.Tick.Length = 3
		axis.Padding = 0
	}
	if c.Heat != nil {
		p.Add(cells{c.Heat})
	} else {
		x, y := c.Scales()
		p.Y.Tick.Marker = ticks(y, func(string) float64 { return 0 })
		width := p.DataCanvas(canvas).Size().X
		p.X.Tick.Marker = ticks(x, func(text string) float64 { return float64((p.X.Tick.Label.Width(text) + 4) / width) })
		p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: Rule, Width: 0.4}}, curves{c.Series, x, y})
	}
	area := p.DataCanvas(canvas)
	label(canvas, vg.Point{X: area.Min.X, Y: canvas.Max.Y - 4}, area.Size().X, 9, Ink, c.Title)
	canvas.Max.Y -= heading + arrowLine*vg.Length(arrowRows)
	p.Draw(canvas)
}

// arrowRows is the most values that are off the scale at one place in one chart.
func (f Charts) arrowRows() (most int) {
	for _, c := range f {
		_, y := c.Scales()
		count := map[float64]int{}
		for _, s := range c.Series {
			for i, x := range s.X {
				if y.Unit(s.Y[i]) > 1 {
					count[x]++
					most = max(most, count[x])
				}
			}
		}
	}
	return most
}

// ticks labels those of a scale's marks that leave room for each other. A label's width is a share of the axis.
func ticks(scale chart.Scale, widthOf func(label string) float64) (ticks plot.ConstantTicks) {
	free := math.Inf(-1)
	for _, value := range scale.Marks(7) {
		text := strconv.FormatFloat(value, 'g', 6, 64)
		at := scale.Unit(value)
		half := widthOf(text) / 2
		if at-half < free {
			text = ""
		} else {
			free = at + half
		}
		ticks = append(ticks, plot.Tick{Value: at, Label: text})
	}
	return ticks
}

// cells draws a heat map.
type cells struct{ *chart.Heat }

// Plot implements plot.Plotter. Each cell runs on under the later ones, so that no seam shows between them.
func (h cells) Plot(c draw.Canvas, _ *plot.Plot) {
	corner := func(column, line int) vg.Point {
		side := float64(h.Side)
		return vg.Point{X: c.X(min(float64(column)/side, 1)), Y: c.Y(1 - min(float64(line)/side, 1))}
	}
	for i, fill := range h.Colors {
		column, line := i%h.Side, i/h.Side
		fillRectangle(c, vg.Rectangle{Min: corner(column, line+2), Max: corner(column+2, line)}, fill)
	}
}
