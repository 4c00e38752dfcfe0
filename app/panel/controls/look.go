package controls

import (
	"slices"
	"strconv"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

func (c *Panel) lookSection() layout.Widget {
	u, ws := c.ui, c.ws
	if ws.Sample == nil {
		return widget.Blank
	}
	current := ws.Sample.Palette.Source(ws.Look.Color)
	colors := u.Menu(widget.Button{ID: "controls/color", Text: current.Title, Tip: "What the points are coloured by"}, func() (items []widget.Item) {
		for _, source := range ws.Sample.Palette.Sources {
			items = append(items, widget.Item{Text: source.Title, Checked: source.ID == current.ID, Do: func() { ws.Look.Color = source.ID }})
		}
		return items
	})
	return widget.Column(
		colors,
		widget.If(ws.Sample.Images != nil, u.Toggle("controls/images", "Draw rows as images", "Zoom in to see more of them", !ws.Look.Points,
			func(on bool) { ws.Look.Points = !on })),
		c.inputAxes(),
		c.embeddingAxes(),
	)
}

// inputAxes chooses between the principal axes of wide data and three of its columns.
func (c *Panel) inputAxes() layout.Widget {
	v := c.ws.Grid.Input
	if v.Result == nil || v.Result.Embedding == nil || v.Result.Sample.Data.Distances {
		return nil
	}
	chosen := len(v.Axes()) > 0
	return widget.Column(
		c.ui.Toggle("controls/input-axes", "Input on chosen columns", "Show three columns of the input in place of its principal axes", chosen, func(on bool) {
			c.ws.Grid.SetAxes(v, nil)
			if on {
				c.ws.Grid.SetAxes(v, []int{0, 1, 2})
			}
		}),
		widget.If(chosen, c.axisChoices(v, v.Result.Sample.AtLevel.Features)),
	)
}

// embeddingAxes chooses which coordinates the focused embedding is drawn on.
func (c *Panel) embeddingAxes() layout.Widget {
	u, ws, v := c.ui, c.ws, c.ws.Grid.Focused()
	if v == ws.Grid.Input || v.Result == nil {
		return nil
	}
	count := v.Result.Coords.RawMatrix().Cols
	axes := ws.Look.Axes[v.ID]
	if len(axes) > 0 {
		if e, _ := ws.Grid.Extended(v); e != nil { // If that fails, the embedding's own coordinates remain.
			count = e.Coords.RawMatrix().Cols
		}
	}
	names := make([]string, count)
	for j := range names {
		names[j] = "Coordinate " + strconv.Itoa(j+1)
	}
	leading := func(n int) []int { return []int{0, 1, 2}[:min(n, count, 3)] }
	choose := u.Toggle("controls/axes", describe.Short(v.Title)+" on chosen axes", "Draw the chosen embedding on any of its first "+strconv.Itoa(workspace.Eigenvectors)+" coordinates",
		len(axes) > 0, func(on bool) {
			if ws.Grid.SetAxes(v, nil); on {
				ws.Grid.SetAxes(v, leading(v.Result.Coords.RawMatrix().Cols))
			}
		})
	if len(axes) == 0 {
		return choose
	}
	return widget.Column(choose, c.axisChoices(v, names), widget.If(count >= 3,
		u.Toggle("controls/third-axis", "Third axis", "Draw this embedding in 3-D", len(axes) == 3, func(on bool) {
			if on {
				ws.Grid.SetAxes(v, append(slices.Clone(axes), leading(3)[len(axes):]...))
			} else {
				ws.Grid.SetAxes(v, axes[:2])
			}
		})))
}

// axisChoices has a list of the named columns for each axis of a view.
func (c *Panel) axisChoices(v *workspace.View, names []string) layout.Widget {
	var rows []layout.Widget
	for axis, column := range v.Axes() {
		name := "Axis " + strconv.Itoa(axis+1)
		choice := c.ui.Select("controls/axis/"+v.ID, "The column on "+name, names, column, func(column int) {
			axes := slices.Clone(v.Axes())
			axes[axis] = column
			c.ws.Grid.SetAxes(v, axes)
		})
		rows = append(rows, widget.Line(theme.Gap, 1, c.ui.Label(name, widget.Muted), choice))
	}
	return widget.Column(rows...)
}
