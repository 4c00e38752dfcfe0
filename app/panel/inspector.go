package panel

import (
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/widget"
)

// inspector is the right-hand panel. It describes the focused view.
func (w *Window) inspector() layout.Widget {
	u, ws, v := w.ui, w.ws, w.ws.Grid.Focused()
	var titles []string
	for _, v := range ws.Grid.Views {
		titles = append(titles, v.Title)
	}
	chooser := u.Select("The embedding that this panel describes. A click on a view chooses it too", titles, slices.Index(ws.Grid.Views, v),
		func(i int) { w.focus(ws.Grid.Views[i]) })
	return widget.Stack(0, 2, widget.Pad(10, 6, widget.Spread(chooser)), u.Rule, w.pages())
}

// pages puts the inspector's pages under a row of tabs.
func (w *Window) pages() layout.Widget {
	type page struct {
		id, title, tip string
		sections       func() []layout.Widget
	}
	pages := []page{
		{"", "Summary", "Findings and scores", w.summaryPage},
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

func (w *Window) summaryPage() []layout.Widget {
	return []layout.Widget{
		w.ui.Section(findingsTitle, "What went wrong with this embedding, and what to do about it", true, w.findingsSection),
		w.ui.Section("Result", "This embedding's scores, and how it was computed", true, w.resultSection),
	}
}

func (w *Window) resultSection() layout.Widget {
	u, v := w.ui, w.ws.Grid.Focused()
	if v.Result == nil || v == w.ws.Grid.Input {
		return u.Note("There is no embedding yet.")
	}
	var rows []layout.Widget
	pair := func(name, value, tip string) {
		rows = append(rows, widget.If(value != "", u.Tip(tip, u.Pair(name, value))))
	}
	for i, m := range measures() {
		text := m.text(v)
		if text == "" && i >= 2 {
			text = "…"
		}
		pair(m.title, text, m.tip)
	}
	if sampled := v.Result.Scores.Sampled; sampled > 0 {
		rows = append(rows, u.Note("Trustworthiness and continuity are of "+widget.Count(sampled)+" sampled rows."))
	}
	if e := v.Result.Embedding; e != nil {
		pair("Parameters", usedParameters(e.Options), "The parameters that were used")
		pair("Time", widget.Duration(e.Elapsed)+" on the "+strings.ToUpper(e.Backend), w.timeTip())
		pair("Residual", widget.Format(e.Residual), "The largest error of an eigenpair")
		if e.Options.Repair {
			pair("Edges removed", strconv.Itoa(len(e.Removed)), "Short circuits that repair cut. They are drawn in orange")
		}
		rows = append(rows, widget.If(e.Approximation != "", u.Note(sentence(e.Approximation))))
	}
	return widget.Column(rows...)
}
