package panel

import (
	"image"
	"strconv"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/colormap"
)

// legend explains a view's colours.
func (w *Window) legend(c *colormap.Coloring) layout.Widget {
	const mostClasses = 12
	u := w.ui
	small := func(s string) layout.Widget { return u.Label(s, widget.Small|widget.Muted) }
	var entries []layout.Widget
	switch {
	case c == nil:
		entries = append(entries, small("No values to colour by"))
	case c.Ramp != nil:
		entries = append(entries, u.Label(c.Title, widget.Small),
			widget.Sized(144, 0, widget.Line(theme.Tight, 1, small(widget.Format(c.Min)), widget.Sized(0, 8, ramp(c.Ramp)), small(widget.Format(c.Max)))))
	default:
		entries = append(entries, u.Label(c.Title, widget.Small))
		for _, class := range c.Classes[:min(len(c.Classes), mostClasses)] {
			entries = append(entries, widget.Row(widget.Swatch(class.Color), small(class.Name)))
		}
		if more := len(c.Classes) - mostClasses; more > 0 {
			entries = append(entries, small("and "+strconv.Itoa(more)+" more"))
		}
	}
	if c != nil && c.Note != "" {
		entries = append(entries, small(c.Note))
	} else if c != nil && c.HasMissing {
		entries = append(entries, widget.Row(widget.Swatch(colormap.Missing), small("missing")))
	}
	for _, edge := range w.ws.EdgeLegend() {
		entries = append(entries, widget.Row(widget.Sized(12, 2, widget.On(edge.Color, widget.Blank)), small(edge.Name)))
	}
	if placed := w.placedLegend(); placed != nil {
		entries = append(entries, placed)
	}
	return widget.Pad(10, 6, widget.Wrapped(theme.Gap, entries...))
}

func ramp(r colormap.Ramp) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		const steps = 28
		size := gtx.Constraints.Max
		for i := range steps {
			widget.Fill(gtx, image.Rect(size.X*i/steps, 0, size.X*(i+1)/steps, size.Y), r.At(float64(i)/(steps-1)))
		}
		return layout.Dimensions{Size: size}
	}
}
