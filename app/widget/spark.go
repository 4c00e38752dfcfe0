package widget

import (
	"image"
	"math"
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/render/chart"
)

// Spark shows a chart with no axes or text, in all the space offered. Unless it is stale, it can be exported like any other.
// Bars stand as high as the square roots of their values, since at this size one tall bar would flatten the rest.
func (u *UI) Spark(c chart.Chart, stale bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !stale {
			u.Charts = append(u.Charts, c)
		}
		c := withRootBars(c)
		size := gtx.Constraints.Max
		p := plot{area: image.Rect(0, 0, size.X, size.Y-hairline(gtx))}
		p.x, p.y = c.Scales()
		Fill(gtx, image.Rect(0, p.area.Max.Y, size.X, size.Y), u.Outline)
		for _, s := range c.Series {
			p.draw(gtx, s, seriesColor(u.Palette, s))
		}
		return layout.Dimensions{Size: size}
	}
}

func withRootBars(c chart.Chart) chart.Chart {
	c.Series = slices.Clone(c.Series)
	for i, s := range c.Series {
		if s.Kind == chart.Bars {
			c.Series[i].Y = make([]float64, len(s.Y))
			for j, y := range s.Y {
				c.Series[i].Y[j] = math.Sqrt(y)
			}
		}
	}
	return c
}
