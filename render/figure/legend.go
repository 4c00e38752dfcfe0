package figure

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unroll-app/unroll/render/colormap"
)

// legendRow lays a legend's parts along one line.
type legendRow struct {
	canvas draw.Canvas
	at     vg.Point
}

const (
	legendSize    = 8
	longestEntry  = 110
	rampLength    = 90
	rampSteps     = 45
	swatchRadius  = 3
	legendSpacing = 5
)

func paintLegend(c draw.Canvas, legend colormap.Legend) {
	row := legendRow{c, vg.Point{X: c.Min.X, Y: c.Center().Y}}
	row.text(legend.Title)
	row.at.X += legendSpacing
	if legend.Ramp != nil {
		row.text(strconv.FormatFloat(legend.Min, 'g', 4, 64))
		row.ramp(legend.Ramp)
		row.text(strconv.FormatFloat(legend.Max, 'g', 4, 64))
	}
	classes := legend.Classes
	if legend.Note != "" {
		row.text(legend.Note)
	} else if legend.HasMissing {
		classes = append(slices.Clip(classes), colormap.Class{Name: "no value", Color: colormap.Missing})
	}
	for i, class := range classes {
		const roomForRest = 50
		if row.at.X+min(Text(legendSize).Width(class.Name), longestEntry)+roomForRest > c.Max.X {
			row.text(fmt.Sprintf("and %d more", len(classes)-i))
			return
		}
		c.SetColor(class.Color)
		c.Fill(circle(row.at.Add(vg.Point{X: swatchRadius}), swatchRadius))
		row.at.X += 3 * swatchRadius
		row.text(class.Name)
	}
}

func (r *legendRow) text(text string) {
	label(r.canvas, r.at, longestEntry, legendSize, Ink, text)
	r.at.X += min(Text(legendSize).Width(text), longestEntry) + legendSpacing
}

// ramp lets each step run to the far end, so that no seam shows between them.
func (r *legendRow) ramp(ramp colormap.Ramp) {
	end := r.at.Add(vg.Point{X: rampLength, Y: swatchRadius})
	for step := range rampSteps {
		start := r.at.Add(vg.Point{X: vg.Length(step) * rampLength / rampSteps, Y: -swatchRadius})
		fillRectangle(r.canvas, vg.Rectangle{Min: start, Max: end}, ramp.At(float64(step)/(rampSteps-1)))
	}
	r.at.X = end.X + legendSpacing
}
