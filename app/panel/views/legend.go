package views

import (
	"image"

	"gioui.org/f32"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// colors returns the colours of a view that has a result, and whether all views have the same.
func (g *Grid) colors(v *workspace.View) (colors *colormap.Coloring, shared bool) {
	if overlaid := g.inspect.Coloring(); overlaid != nil {
		return overlaid, true
	}
	return g.ws.Colors.Of(v), g.ws.Sample.Palette.Source(g.ws.Look.Color).OfResult == nil
}

// keys explains the lines and marks in some views.
func (g *Grid) keys(views ...*workspace.View) []scene.Key {
	var scenes []scene.Scene
	for _, v := range views {
		if v.Result != nil {
			scenes = append(scenes, g.Scene(v, image.Point{}, 1))
		}
	}
	return scene.Keys(scenes...)
}

// legend explains every colour and key. On screen, one that would take more than a third of the height scrolls.
func (g *Grid) legend(c *colormap.Coloring, keys []scene.Key) layout.Widget {
	u := g.ui
	small := func(s string) layout.Widget { return u.Label(s, widget.Small|widget.Muted) }
	entries := []layout.Widget{small("No values to colour by")}
	if c != nil {
		entries[0] = u.Label(c.Title, widget.Small)
		if c.Ramp != nil {
			bar := widget.Line(theme.Tight, 1, small(widget.Format(c.Min)), widget.Sized(0, 8, widget.Ramp(c.Ramp)), small(widget.Format(c.Max)))
			entries = append(entries, widget.Sized(144, 0, bar))
		}
		for _, class := range c.Entries() {
			entries = append(entries, g.classEntry(c, class))
		}
		if c.Note != "" {
			entries = append(entries, small(c.Note))
		}
	}
	for _, key := range keys {
		entries = append(entries, widget.Row(keySample(key), small(key.Name)))
	}
	whole := widget.Pad(10, 6, widget.Wrapped(theme.Gap, entries...))
	return widget.On(u.Canvas, func(gtx layout.Context) layout.Dimensions {
		if g.ui.Still {
			return whole(gtx)
		}
		gtx.Constraints.Max.Y /= 3
		return u.Scroll("legend", whole)(gtx)
	})
}

// classEntry names a colour. A click selects the rows that have it, and another lets go of them.
func (g *Grid) classEntry(c *colormap.Coloring, class colormap.Class) layout.Widget {
	group := inspect.Class(c.Title, class.Name, func(row int) bool { return row < len(c.Colors) && c.Colors[row] == class.Color })
	selected := g.inspect.GroupName() == group.Name && group.Has(g.ws.Selection.Rows()[0])
	toggle := func() {
		if selected {
			g.ws.Selection.Select(nil)
		} else {
			g.inspect.SelectGroup(group)
		}
	}
	entry := widget.Row(widget.Swatch(class.Color), g.ui.Label(class.Name, widget.Small|widget.Muted))
	return g.ui.Clickable("views/class", class.Name, "Select the rows of "+group.Name, selected, toggle, entry)
}

func keySample(key scene.Key) layout.Widget {
	if key.Shape.Outline() == nil {
		return widget.Swatch(key.Color)
	}
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(12), gtx.Dp(9))
		centre := layout.FPt(size).Div(2)
		for _, stroke := range key.Shape.Outline() {
			var points []f32.Point
			for _, p := range stroke {
				points = append(points, centre.Add(f32.Pt(p[0], p[1]).Mul(centre.Y)))
			}
			widget.Polyline(gtx, points, 1.5*gtx.Metric.PxPerDp, key.Color)
		}
		return layout.Dimensions{Size: size}
	}
}
