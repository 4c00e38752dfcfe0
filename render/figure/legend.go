package figure

import (
	"image/color"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// legend is a list of entries that takes as many lines as it needs.
type legend []legendEntry

// legendEntry is a sample of what is drawn, if it has a width, and then its name.
type legendEntry struct {
	width  vg.Length
	sample func(c draw.Canvas, left vg.Point)
	name   string
}

// These lay out a legend, in points.
const (
	legendSize, legendLine = 8, 12
	legendPad, legendGap   = 6, 9
	sampleGap              = 3
	swatchRadius           = 3
	rampLength, rampSteps  = 90, 45
)

// colorLegend explains the rows' colours.
func colorLegend(colors colormap.Legend) legend {
	l := legend{{name: colors.Title}}
	if colors.Ramp != nil {
		l = append(l, rampEntry(colors))
	}
	for _, class := range colors.Entries() {
		l = append(l, keyEntry(scene.Key{Name: class.Name, Color: class.Color, Shape: scene.Dot}))
	}
	if colors.Note != "" {
		l = append(l, legendEntry{name: colors.Note})
	}
	return l
}

func keyEntry(key scene.Key) legendEntry {
	const radius = 4.5
	return legendEntry{2 * radius, func(c draw.Canvas, left vg.Point) {
		paintShape(c, left.Add(vg.Point{X: radius}), radius, key.Shape, key.Color)
	}, key.Name}
}

// rampEntry lets each step run to the far end, so that no seam shows between them.
func rampEntry(colors colormap.Legend) legendEntry {
	least, greatest := strconv.FormatFloat(colors.Min, 'g', 4, 64), strconv.FormatFloat(colors.Max, 'g', 4, 64)
	if colors.Below {
		least = "≤ " + least
	}
	if colors.Above {
		greatest = "≥ " + greatest
	}
	start := Text(legendSize).Width(least) + sampleGap
	return legendEntry{start + rampLength, func(c draw.Canvas, left vg.Point) {
		label(c, left, start, legendSize, Ink, least)
		end := left.Add(vg.Point{X: start + rampLength, Y: swatchRadius})
		for step := range rampSteps {
			corner := left.Add(vg.Point{X: start + vg.Length(step)*rampLength/rampSteps, Y: -swatchRadius})
			fillRectangle(c, vg.Rectangle{Min: corner, Max: end}, colors.Ramp.At(float64(step)/(rampSteps-1)))
		}
	}, greatest}
}

// arrange returns each entry's left end, measured from the top left corner, and the height of the whole.
func (l legend) arrange(width vg.Length) (places []vg.Point, height vg.Length) {
	if len(l) == 0 {
		return nil, 0
	}
	at := vg.Point{Y: -legendPad - legendLine/2}
	for _, entry := range l {
		length := entry.indent() + Text(legendSize).Width(printable(entry.name))
		if at.X > 0 && at.X+length > width {
			at = vg.Point{Y: at.Y - legendLine}
		}
		places = append(places, at)
		at.X += length + legendGap
	}
	return places, legendLine/2 - at.Y
}

func (e legendEntry) indent() vg.Length {
	if e.width == 0 {
		return 0
	}
	return e.width + sampleGap
}

func (l legend) height(width vg.Length) vg.Length {
	_, height := l.arrange(width)
	return height
}

func (l legend) paint(c draw.Canvas) {
	places, _ := l.arrange(c.Size().X)
	for i, entry := range l {
		at := places[i].Add(vg.Point{X: c.Min.X, Y: c.Max.Y})
		if entry.sample != nil {
			entry.sample(c, at)
		}
		label(c, at.Add(vg.Point{X: entry.indent()}), c.Size().X-entry.indent(), legendSize, Ink, entry.name)
	}
}

// paintShape draws a mark of a scene.
func paintShape(c draw.Canvas, at vg.Point, radius vg.Length, shape scene.Shape, ink color.Color) {
	style := draw.LineStyle{Color: ink, Width: radius * scene.MarkStroke / scene.MarkRadius}
	c.SetLineStyle(style)
	switch shape {
	case scene.Ring:
		c.Stroke(circle(at, radius))
	case scene.Dot:
		c.Fill(circle(at, 0.65*radius))
	}
	for _, stroke := range shape.Outline() {
		var points []vg.Point
		for _, p := range stroke {
			points = append(points, at.Add(vg.Point{X: vg.Length(p[0]), Y: vg.Length(p[1])}.Scale(radius)))
		}
		c.StrokeLines(style, points)
	}
}
