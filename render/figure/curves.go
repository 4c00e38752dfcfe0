package figure

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// curves draws the series of one chart, each a little to the side so that no error bar hides another.
type curves struct {
	series []Series
	Chart
}

const (
	markerRadius = 2.1
	// All series together spread over this many points.
	displacement = 9
	// Values that are off the scale stand above the chart, in lines this high.
	arrowLine = 9
)

// Plot implements plot.Plotter.
func (cs curves) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	arrows := map[float64]int{}
	for i, s := range cs.series {
		shift := displacement * ((vg.Length(i)+0.5)/vg.Length(len(cs.series)) - 0.5)
		place := func(x, y float64) vg.Point { return vg.Point{X: toX(x) + shift, Y: toY(min(max(y, 0), cs.Ceiling))} }

		// The line breaks at a value that is off the scale, since its slope would be false.
		var run []vg.Point
		for _, v := range cs.Values[i] {
			if v.Y <= cs.Ceiling {
				run = append(run, place(v.X, v.Y))
				continue
			}
			c.StrokeLines(s.line(), run)
			run = nil
			arrows[v.X]++
			s.arrow(c, vg.Point{X: toX(v.X), Y: c.Max.Y + arrowLine*vg.Length(arrows[v.X])}, v.Y)
		}
		c.StrokeLines(s.line(), run)

		for _, v := range cs.Values[i] {
			if v.Y > cs.Ceiling {
				continue
			}
			if v.Error > 0 {
				s.errorBar(c, place(v.X, v.Y-v.Error), place(v.X, v.Y+v.Error))
			}
			s.mark(c, place(v.X, v.Y), v.Hollow)
		}
	}
}

func (s Series) line() draw.LineStyle {
	style := draw.LineStyle{Color: s.Color, Width: 1}
	if s.Dashed {
		style.Dashes = []vg.Length{3, 2}
	}
	return style
}

// errorBar leaves open an end that the chart cuts off.
func (s Series) errorBar(c draw.Canvas, low, high vg.Point) {
	style := draw.LineStyle{Color: s.Color, Width: 0.6}
	c.StrokeLine2(style, low.X, low.Y, high.X, high.Y)
	for _, end := range []vg.Point{low, high} {
		if end.Y > c.Min.Y && end.Y < c.Max.Y {
			c.StrokeLine2(style, end.X-1.5, end.Y, end.X+1.5, end.Y)
		}
	}
}

// mark draws a shape by which the series can be told apart in grey too.
func (s Series) mark(c draw.Canvas, at vg.Point, hollow bool) {
	if s.Marker < 0 {
		return
	}
	shapes := []struct {
		corners int
		turn    float64
		radius  vg.Length
	}{{16, 0, 1}, {4, 0.125, 1.25}, {3, 0, 1.3}, {4, 0, 1.3}, {3, 0.5, 1.3}, {5, 0, 1.15}, {3, 0.25, 1.3}, {3, 0.75, 1.3}, {6, 0, 1.1}}
	shape := shapes[s.Marker%len(shapes)]
	var path vg.Path
	for i := range shape.corners {
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/float64(shape.corners)))
		corner := at.Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(markerRadius * shape.radius))
		if i == 0 {
			path.Move(corner)
		} else {
			path.Line(corner)
		}
	}
	path.Close()
	c.SetColor(s.Color)
	if hollow {
		c.SetColor(Paper)
	}
	c.Fill(path)
	c.SetLineStyle(draw.LineStyle{Color: s.Color, Width: 0.7})
	c.Stroke(path)
}

// arrow points up from a value that is off the scale, and gives its number.
func (s Series) arrow(c draw.Canvas, tip vg.Point, value float64) {
	at := func(x, y vg.Length) vg.Point { return tip.Add(vg.Point{X: x, Y: y}) }
	c.StrokeLines(draw.LineStyle{Color: s.Color, Width: 1}, []vg.Point{at(0, -7), tip}, []vg.Point{at(-2.2, -2.8), tip, at(2.2, -2.8)})
	style, text := Text(6.5), strconv.FormatFloat(value, 'g', 3, 64)
	if value >= 1000 {
		text = strings.NewReplacer("+0", "", "+", "").Replace(strconv.FormatFloat(value, 'e', 0, 64))
	}
	style.YAlign = draw.YCenter
	c.FillText(style, at(3.5, -3.5), text)
}

// span is the range of the horizontal axis, with room for the displaced markers.
func (f Comparison) span() (lo, hi float64) {
	const room = 0.05
	lo, hi = f.Levels[0], f.Levels[len(f.Levels)-1]
	if f.Logarithmic {
		factor := math.Pow(max(hi/lo, 2), room)
		return lo / factor, hi * factor
	}
	if lo == hi {
		return lo - 1, hi + 1
	}
	return lo - room*(hi-lo), hi + room*(hi-lo)
}

// roundTicks steps from zero by 1, 2 or 5 times a power of ten, at most seven times.
func roundTicks(_, top float64) (ticks []plot.Tick) {
	power := math.Pow(10, math.Floor(math.Log10(top/7)))
	step := power
	for _, factor := range []float64{2, 5, 10} {
		if top/step > 7.5 {
			step = factor * power
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for i := 0.0; i*step <= top; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: strconv.FormatFloat(i*step, 'f', decimals, 64)})
	}
	return ticks
}
