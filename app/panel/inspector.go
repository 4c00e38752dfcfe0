package panel

import (
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
)

// inspector is the right-hand panel. It describes the focused view.
func (w *Window) inspector() layout.Widget {
	u, ws, v := w.ui, w.ws, w.ws.Focused()
	var titles []string
	for _, v := range ws.Views {
		titles = append(titles, v.Title)
	}
	chooser := u.Select("The embedding that this panel describes. A click on a view chooses it too", titles, slices.Index(ws.Views, v),
		func(i int) { w.focus(ws.Views[i]) })
	sections := []layout.Widget{
		u.Section(findingsTitle, "What went wrong with this embedding, and what to do about it", true, w.findingsSection),
		u.Section("Result", "This embedding's scores, and how it was computed", true, w.resultSection),
	}
	return widget.Stack(0, 2, widget.Pad(10, 6, widget.Spread(chooser)), u.Rule, w.pages(sections))
}

func (w *Window) resultSection() layout.Widget {
	u, v := w.ui, w.ws.Focused()
	if v.Result == nil || v == w.ws.Input {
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
