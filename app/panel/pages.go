package panel

import (
	"slices"
	"strconv"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// pages puts the inspector's summary and its other pages under a row of tabs.
func (w *Window) pages(summary []layout.Widget) layout.Widget {
	type page struct {
		id, title, tip string
		sections       func() []layout.Widget
	}
	pages := []page{
		{"", "Summary", "Findings and scores", func() []layout.Widget { return summary }},
		{inspect.PointsPage, "Points", "Rows, their neighbours, and overlays", w.pointsPage},
		{inspect.PlotsPage, "Plots", "The spectrum, the dimension, and how well distances are kept", w.plotsPage},
		{inspect.MatricesPage, "Matrices", "Heat maps of the distances, the geodesics and the kernel", w.matricesPage},
	}
	u, look := w.ui, &w.ws.Look
	current := pages[max(0, slices.IndexFunc(pages, func(p page) bool { return p.id == look.Page }))]
	var tabs []layout.Widget
	for _, p := range pages {
		tabs = append(tabs, u.Button(widget.Button{Text: p.title, Tip: p.tip, Flat: true, On: p.id == current.id, Do: func() { look.Page = p.id }}))
	}
	return widget.Stack(0, 2, widget.Pad(4, 4, widget.Line(0, -1, tabs...)), u.Rule, u.Scroll("inspector "+current.id, current.sections()...))
}

// embeddingAxes chooses which coordinates the focused embedding is drawn on.
func (w *Window) embeddingAxes() layout.Widget {
	u, ws, v := w.ui, w.ws, w.ws.Focused()
	if v == ws.Input || v.Result == nil {
		return nil
	}
	count := v.Result.Coords.RawMatrix().Cols
	axes := ws.Look.Axes[v.ID]
	if len(axes) > 0 {
		if e, _ := ws.Extended(v); e != nil { // If that fails, the embedding's own coordinates remain.
			count = e.Coords.RawMatrix().Cols
		}
	}
	names := make([]string, count)
	for j := range names {
		names[j] = "Coordinate " + strconv.Itoa(j+1)
	}
	leading := func(n int) []int { return []int{0, 1, 2}[:min(n, count, 3)] }
	choose := u.Toggle(shortTitle(v)+" on chosen axes", "Draw the chosen embedding on any of its first "+strconv.Itoa(workspace.Eigenvectors)+" coordinates",
		len(axes) > 0, func(on bool) {
			if ws.SetAxes(v, nil); on {
				ws.SetAxes(v, leading(v.Result.Coords.RawMatrix().Cols))
			}
		})
	if len(axes) == 0 {
		return choose
	}
	return widget.Column(choose, w.axisChoices(v, names), widget.If(count >= 3,
		u.Toggle("Third axis", "Draw this embedding in 3-D", len(axes) == 3, func(on bool) {
			if on {
				ws.SetAxes(v, append(slices.Clone(axes), leading(3)[len(axes):]...))
			} else {
				ws.SetAxes(v, axes[:2])
			}
		})))
}
