package widget

import (
	"image"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/render/chart"
)

// Spark shows a chart with no axes or text, in all the space offered. Unless it is stale, it can be exported like any other.
func (u *UI) Spark(c chart.Chart, stale bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !stale {
			u.Charts = append(u.Charts, c)
		}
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
