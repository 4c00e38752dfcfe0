package inspector

import (
	"strconv"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/widget"
)

func (ins *Panel) summaryPage() []layout.Widget {
	return []layout.Widget{
		ins.ui.Section(findingsID, "Findings", "What went wrong with this embedding, and what to do about it", ins.findingsSection),
		ins.ui.Section("inspector/result", "Result", "This embedding's scores, and how it was computed", ins.resultSection),
	}
}

func (ins *Panel) resultSection() layout.Widget {
	u := ins.ui
	v := ins.ws.Grid.Focused()
	if v.Result == nil || v == ins.ws.Grid.Input {
		return u.Note("There is no embedding yet.")
	}
	var rows []layout.Widget
	pair := func(name, value, tip string) {
		rows = append(rows, widget.If(value != "", u.Tip(tip, u.Pair(name, value))))
	}
	for _, m := range describe.Measures(v.Result.Sample) {
		text := m.Text(v)
		if text == "" && !v.Result.Detailed {
			text = "…"
		}
		pair(m.Title(), text, m.Tip)
	}
	pair(describe.Stability.Name, describe.Stability.Text(v), describe.Stability.Tip)
	if sampled := v.Result.Scores.Sampled; sampled > 0 {
		rows = append(rows, u.Note("Trustworthiness and continuity are of "+widget.Count(sampled)+" sampled rows."))
	}
	if e := v.Result.Embedding; e != nil {
		pair("Parameters", describe.Parameters(e.Options), "The parameters that were used")
		pair("Time", widget.Duration(e.Elapsed)+" on the "+strings.ToUpper(e.Backend), describe.TimeTip(ins.ws))
		if e.Eigenvalues != nil {
			pair("Residual", widget.Format(e.Residual), "The largest error of an eigenpair")
		}
		if e.Options.Repair {
			pair("Edges removed", strconv.Itoa(len(e.Removed)), "Short circuits that repair cut. They are drawn in orange")
		}
		rows = append(rows, widget.If(e.Approximation != "", u.Note(widget.Sentence(e.Approximation))))
	}
	return widget.Column(rows...)
}
