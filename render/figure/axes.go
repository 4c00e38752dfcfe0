package figure

import (
	"math"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/scene"
)

// These lay out a scene's axes, in points.
const (
	axisBand, tickLength = 30, 3
	tickText, axisText   = 6.5, 8
	tickPitch            = 42
)

// withinAxes returns the part of a panel that its axes leave for the scene.
func withinAxes(c draw.Canvas, s scene.Scene) draw.Canvas {
	if s.Cloud.Dims == 3 {
		return draw.Crop(c, 0.7*axisBand, -0.7*axisBand, axisBand, 0)
	}
	return draw.Crop(c, axisBand+4, -6, axisBand-2, -6)
}

// ruler is a stretch of one axis on paper. It runs between two places in a cloud, and its labels lie to the side that outward points to.
type ruler struct {
	from, to, outward vg.Point
	lo, hi            float32
}

// paintAxes draws a scene's axes in the units of its coordinates: around a flat view, and along the box of a solid one.
func paintAxes(c draw.Canvas, s scene.Scene, titles []string) {
	p := newCloudPainter(c, s)
	for axis, title := range titles[:min(len(titles), s.Cloud.Dims)] {
		r := p.flatRuler(axis)
		if s.Cloud.Dims == 3 {
			r = p.solidRuler(axis)
		}
		// A box that is zoomed beyond the panel would run into its neighbours.
		if panel := draw.Crop(c, -1, 1, -1, 1); panel.Contains(r.from) && panel.Contains(r.to) {
			r.paint(c, title, chart.Axis{Min: s.Cloud.Value(axis, r.lo), Max: s.Cloud.Value(axis, r.hi)})
		}
	}
}

func (p *cloudPainter) flatRuler(axis int) ruler {
	c := p.canvas
	to := p.projection
	if axis == 0 {
		return ruler{c.Min, vg.Point{X: c.Max.X, Y: c.Min.Y}, vg.Point{Y: -1}, -to.X / to.Right[0], (float32(p.Size.X) - to.X) / to.Right[0]}
	}
	return ruler{c.Min, vg.Point{X: c.Min.X, Y: c.Max.Y}, vg.Point{X: -1}, (float32(p.Size.Y) - to.Y) / to.Down[1], -to.Y / to.Down[1]}
}

// solidRuler takes the lowest of the box's four edges along a level axis, and the leftmost along the upright one.
func (p *cloudPainter) solidRuler(axis int) (best ruler) {
	half := p.Box().Half
	centre := p.place(camera.Vec{})
	side := vg.Point{Y: -1}
	farthest := vg.Length(math.Inf(-1))
	if axis == 2 {
		side = vg.Point{X: -1}
	}
	for edge := range 4 {
		from := half
		from[(axis+1)%3] *= float32(edge&1*2 - 1)
		from[(axis+2)%3] *= float32(edge&2 - 1)
		to := from
		from[axis] = -half[axis]
		r := ruler{from: p.place(from), to: p.place(to), lo: -half[axis], hi: half[axis]}
		along := r.to.Sub(r.from)
		r.outward = vg.Point{X: along.Y, Y: -along.X}.Scale(1 / length(along))
		if r.outward.Dot(side) < 0 {
			r.outward = r.outward.Scale(-1)
		}
		if reach := r.outward.Dot(r.from.Sub(centre)); reach > farthest {
			best, farthest = r, reach
		}
	}
	return best
}

func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(p.X.Points(), p.Y.Points())) }

func (r ruler) paint(c draw.Canvas, title string, axis chart.Axis) {
	along := r.to.Sub(r.from)
	if length(along) < axisText || axis.Min == axis.Max {
		return // It is seen end on.
	}
	line := draw.LineStyle{Color: Muted, Width: 0.5}
	c.StrokeLines(line, []vg.Point{r.from, r.to})
	text := Text(tickText)
	text.XAlign = draw.XAlignment(r.outward.X/2 - 0.5)
	text.YAlign = draw.YAlignment(r.outward.Y/2 - 0.5)
	scale, _ := chart.Chart{X: axis}.Scales()
	// The title goes beyond the reach of the widest label.
	var reach vg.Length
	marks := scale.Marks(max(3, int(length(along)/tickPitch)))
	// On a short axis only some marks have room for their labels.
	stride := 1 + int(2*tickText*vg.Length(len(marks))/length(along))
	for i := 0; i < len(marks); i += stride {
		value := marks[i]
		at := r.from.Add(along.Scale(vg.Length(scale.Unit(value))))
		number := strconv.FormatFloat(value, 'g', 6, 64)
		c.StrokeLines(line, []vg.Point{at, at.Add(r.outward.Scale(tickLength))})
		c.FillText(text, at.Add(r.outward.Scale(tickLength+1.5)), number)
		reach = max(reach, max(r.outward.X, -r.outward.X)*text.Width(number), tickText)
	}
	text = Text(axisText)
	text.XAlign, text.YAlign = draw.XCenter, draw.YCenter
	if text.Rotation = math.Atan(float64(along.Y / along.X)); math.Abs(along.X.Points()) < 1 {
		text.Rotation = math.Pi / 2
	}
	middle := r.from.Add(along.Scale(0.5))
	c.FillText(text, middle.Add(r.outward.Scale(tickLength+reach+axisText+1)), shorten(text, title, length(along)+2*axisBand))
}
