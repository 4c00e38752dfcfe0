package inspector

import (
	"image/color"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

const findingsID = "inspector/findings"

func (ins *Panel) findingMark(fault bool) (widget.Icon, color.NRGBA) {
	if fault {
		return icons.AlertWarning, ins.ui.Warning
	}
	return icons.ActionInfoOutline, ins.ui.Muted
}

// Badge counts a view's findings. A click highlights the first fault.
func (ins *Panel) Badge(v *workspace.View) layout.Widget {
	if v.Stale || len(v.Result.Findings) == 0 {
		return nil
	}
	u := ins.ui
	findings := v.Result.Findings
	var titles []string
	for _, f := range findings {
		titles = append(titles, f.Title())
	}
	fault := slices.IndexFunc(findings, compute.Finding.IsFault)
	show := func() {
		ins.ws.Selection.Highlight(v, findings[max(fault, 0)])
		ins.Hidden = false
		ins.ws.Look.Page = ""
		u.Unfold(findingsID)
	}
	icon, ink := ins.findingMark(fault >= 0)
	content := widget.Line(2, -1, u.Icon(icon, ink), widget.IfFits(u.Colored(strconv.Itoa(len(findings)), ink, widget.Small|widget.Strong)))
	return u.Clickable("inspector/badge/"+v.ID, "Findings of "+v.Title, strings.Join(titles, "\n"), false, show, widget.Pad(3, 2, content))
}

func (ins *Panel) findingsSection() layout.Widget {
	u := ins.ui
	v := ins.ws.Grid.Focused()
	switch {
	case v.Err != nil:
		return u.Failure(v.Err)
	case v.Options.Method == "":
		return u.Note("Only Unroll's own embeddings are diagnosed.")
	case v.Stale || !v.Result.Detailed:
		return u.Note("Checking…")
	case len(v.Result.Findings) == 0:
		return u.Note("No known fault was found.")
	}
	var cards []layout.Widget
	for _, f := range v.Result.Findings {
		cards = append(cards, ins.findingCard(v, f))
	}
	return widget.Stack(6, -1, cards...)
}

func (ins *Panel) findingCard(v *workspace.View, f compute.Finding) layout.Widget {
	u, ws := ins.ui, ins.ws
	shown := ws.Selection.Highlighted(v, f)
	toggle := func() {
		if shown {
			ws.Selection.Select(nil)
		} else {
			ws.Selection.Highlight(v, f)
		}
	}
	tip := "Show the points or edges concerned"
	if len(f.Rows)+len(f.Edges) == 0 {
		tip = "This concerns the embedding as a whole"
		toggle = nil
		shown = false
	}
	var remedy layout.Widget
	if f.Remedy != nil {
		button := describe.Offers(u, ws.Offers(v.Options.Method, *f.Remedy))
		remedy = func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Left: theme.Gap, Right: theme.Gap, Top: 2, Bottom: theme.Gap}.Layout(gtx, widget.Stack(2, -1, button, u.Note(f.Remedy.Gain())))
		}
	}
	text := widget.Pad(theme.Gap, 6, widget.Stack(2, -1,
		widget.Line(theme.Tight, 1, u.Icon(ins.findingMark(f.IsFault())), u.Label(f.Title(), widget.Strong|widget.Wrap)),
		u.Label(widget.Sentence(f.Message), widget.Small|widget.Wrap)))
	edge := u.Line
	if shown {
		edge = u.Accent
	}
	return widget.Card(u.Control, edge, widget.Pad(1, 1, widget.Stack(0, -1, u.Clickable("inspector/finding", f.Title(), tip, false, toggle, text), remedy)))
}
