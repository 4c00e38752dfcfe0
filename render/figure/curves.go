package figure

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unroll-app/unroll/render/chart"
)

// curves draws the series of one chart.
type curves struct {
	all  []chart.Series
	x, y chart.Scale
}

// series is one of them, in its colour on paper.
type series struct{ chart.Series }

func onPaper(s chart.Series) series {
	s.Color = cmp.Or(s.Color, Ink)
	if s.Kind == chart.Bars {
		s.Color.A = chart.BarOpacity
	}
	return series{s}
}

func seriesLegend(all []chart.Series) (l legend) {
	const length = 22
	for _, one := range all {
		if s := onPaper(one); s.Name != "" {
			l = append(l, legendEntry{length, func(c draw.Canvas, left vg.Point) {
				c.StrokeLine2(s.line(), left.X, left.Y, left.X+length, left.Y)
				s.mark(c, left.Add(vg.Point{X: length / 2}), false)
			}, s.Name})
		}
	}
	return l
}

const (
	markerRadius = 2.1
	// Series with error bars are spread sideways over this many points, so that no bar hides another.
	displacement = 9
	// Values that are off the scale stand above the chart, in lines this high.
	arrowLine = 9
)

// Plot implements plot.Plotter.
func (cs curves) Plot(c draw.Canvas, _ *plot.Plot) {
	arrows := map[float64]int{}
	for i, one := range cs.all {
		s := onPaper(one)
		if s.Kind == chart.Bars {
			cs.bars(c, s)
			continue
		}
		var shift vg.Length
		if s.Error != nil {
			shift = displacement * ((vg.Length(i)+0.5)/vg.Length(len(cs.all)) - 0.5)
		}
		place := func(x, y float64) vg.Point { return vg.Point{X: c.X(cs.x.Clamped(x)) + shift, Y: c.Y(cs.y.Clamped(y))} }

		// The line breaks at a value that is off the scale, since its slope would be false.
		runs := [][]vg.Point{nil}
		shown := []int(nil)
		for j, x := range s.X {
			y := s.Y[j]
			if cs.x.Shows(x) && cs.y.Shows(y) && cs.y.Unit(y) <= 1 {
				runs[len(runs)-1] = append(runs[len(runs)-1], place(x, y))
				shown = append(shown, j)
				continue
			}
			runs = append(runs, nil)
			if cs.y.Unit(y) > 1 {
				arrows[x]++
				s.arrow(c, vg.Point{X: c.X(cs.x.Clamped(x)), Y: c.Max.Y + arrowLine*vg.Length(arrows[x])}, y)
			}
		}
		c.StrokeLines(s.line(), runs...)
		for _, j := range shown {
			x, y := s.X[j], s.Y[j]
			if s.Error != nil && s.Error[j] > 0 {
				s.errorBar(c, place(x, max(y-s.Error[j], 0)), place(x, y+s.Error[j]))
			}
			s.mark(c, place(x, y), s.Hollow != nil && s.Hollow[j])
		}
	}
}

func (cs curves) bars(c draw.Canvas, s series) {
	corner := func(x, y float64) vg.Point { return vg.Point{X: c.X(cs.x.Clamped(x)), Y: c.Y(cs.y.Clamped(y))} }
	for i, y := range s.Y {
		left, right := s.Bar(i)
		fillRectangle(c, vg.Rectangle{Min: corner(left, 0), Max: corner(right, y)}, s.Color)
	}
}

func (s series) line() draw.LineStyle {
	style := draw.LineStyle{Color: s.Color, Width: 1}
	if s.Kind == chart.Scatter {
		style.Width = 0
	} else if s.Kind == chart.Bars {
		style.Width = 2 * swatchRadius // Only a legend draws them as a line.
	} else if s.Dashed {
		style.Dashes = []vg.Length{3, 2}
	}
	return style
}

// errorBar leaves open an end that the chart cuts off.
func (s series) errorBar(c draw.Canvas, low, high vg.Point) {
	style := draw.LineStyle{Color: s.Color, Width: 0.6}
	c.StrokeLine2(style, low.X, low.Y, high.X, high.Y)
	for _, end := range []vg.Point{low, high} {
		if end.Y > c.Min.Y && end.Y < c.Max.Y {
			c.StrokeLine2(style, end.X-1.5, end.Y, end.X+1.5, end.Y)
		}
	}
}

// mark draws a shape by which the series can be told apart in grey too.
func (s series) mark(c draw.Canvas, at vg.Point, hollow bool) {
	if s.Kind == chart.Scatter {
		c.SetColor(s.Color)
		c.Fill(circle(at, 0.9))
	}
	if s.Kind != chart.Dotted {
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
func (s series) arrow(c draw.Canvas, tip vg.Point, value float64) {
	at := func(x, y vg.Length) vg.Point { return tip.Add(vg.Point{X: x, Y: y}) }
	c.StrokeLines(draw.LineStyle{Color: s.Color, Width: 1}, []vg.Point{at(0, -7), tip}, []vg.Point{at(-2.2, -2.8), tip, at(2.2, -2.8)})
	style := Text(6.5)
	text := strconv.FormatFloat(value, 'g', 3, 64)
	if value >= 1000 {
		text = strings.NewReplacer("+0", "", "+", "").Replace(strconv.FormatFloat(value, 'e', 0, 64))
	}
	style.YAlign = draw.YCenter
	c.FillText(style, at(3.5, -3.5), text)
}
