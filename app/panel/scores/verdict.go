package scores

import (
	"cmp"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Verdict is the line that says which picture to use. It is nil for data that gets none.
func (t *Table) Verdict() layout.Widget {
	u, ws := t.ui, t.ws
	if !ws.Verdict.Shown(ws.Sample) {
		return nil
	}
	ruling := ws.Verdict.Ruling(ws.Sample)
	var work layout.Widget
	if len(ruling.Pending) > 0 && ws.Grid.Ready() {
		b := widget.Button{ID: "scores/judge", Text: "Judge", Tip: "Test each picture on shuffled columns and on subsets of the rows", Flat: true,
			Do: func() { ws.Verdict.Judge(!ruling.Judging) }}
		if ruling.Judging {
			b.Text, b.Tip = "Stop", "Stop judging the pictures of this data"
		}
		work = u.Button(b)
	}
	search := u.Button(widget.Button{
		ID: "scores/search", Text: "Find the best parameters", Tip: "Search for the k or σ² with which each method keeps most neighbours, stably. Undo takes it back",
		Do: widget.When(ws.Loaded() && ws.Search.Possible() && !ws.Search.Running(), func() { ws.Search.Start(ws.Sample) }),
	})
	sentence, style := ruling.Sentence, widget.Wrap
	if sentence == "" {
		style |= widget.Muted
	}
	words := u.Label(strings.TrimSpace(sentence+" "+caveats(ruling)), style)
	line := widget.Middle(widget.Pad(12, 2, widget.Line(theme.Gap, 1, u.Label("Verdict", widget.Strong), words, work, search)))
	return widget.Stack(0, -1, u.Rule, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = gtx.Dp(38) // Two lines fit, so the views keep their size when the sentence comes.
		return line(gtx)
	})
}

// caveats says what a ruling leaves out.
func caveats(r workspace.Ruling) string {
	var notes, pending []string
	if r.Sampled > 0 {
		notes = append(notes, "Judged on a sample of "+widget.Count(r.Sampled)+" rows.")
	}
	for _, v := range r.Pending {
		pending = append(pending, v.Title)
	}
	if r.Sentence == "" {
		pending = nil
	}
	switch names := cmp.Or(strings.Join(pending, ", "), "the pictures"); {
	case r.Judging:
		notes = append(notes, "Judging "+names+"…")
	case len(r.Pending) > 0:
		notes = append(notes, "Press Judge to score "+names+".")
	case r.Err != nil:
		notes = append(notes, "Some pictures could not be judged: "+r.Err.Error()+".")
	}
	return strings.Join(notes, " ")
}
