package panel

import (
	"image/color"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/quality"
)

const findingsTitle = "Findings"

func findingTitle(f compute.Finding) string {
	titles := map[string]string{
		quality.Disconnected:  "The graph is in pieces",
		quality.ShortCircuit:  "Short circuits",
		quality.Harmonic:      "A coordinate repeats another",
		quality.Localized:     "A few points dominate",
		quality.NonEuclidean:  "The shape cannot lie flat",
		quality.Duplicates:    "Repeated rows",
		quality.Missing:       "Missing values",
		quality.Scale:         "Columns on different scales",
		quality.NarrowKernel:  "The kernel is too narrow",
		quality.WideKernel:    "The kernel is too wide",
		quality.ClosedGroups:  "Closed groups of neighbours",
		quality.NoConvergence: "The solver did not converge",
		quality.Approximation: "An approximation was used",
		quality.Fallback:      "The CPU took over",
	}
	if title, ok := titles[f.Kind]; ok {
		return title
	}
	return sentence(f.Kind)
}

func (w *Window) findingsSection() layout.Widget {
	u, v := w.ui, w.ws.Focused()
	switch {
	case v.Err != nil:
		return u.Colored(sentence(v.Err.Error()), u.Danger, widget.Small|widget.Wrap)
	case v.Options.Method == "":
		return u.Note("Only Unroll's own embeddings are diagnosed.")
	case v.Stale || !v.Result.Detailed:
		return u.Note("Checking…")
	case len(v.Result.Findings) == 0:
		return u.Note("No known fault was found.")
	}
	var cards []layout.Widget
	for _, f := range v.Result.Findings {
		cards = append(cards, w.findingCard(v, f))
	}
	return widget.Stack(6, -1, cards...)
}

func (w *Window) findingCard(v *workspace.View, f compute.Finding) layout.Widget {
	u, ws := w.ui, w.ws
	shown := ws.Highlighted(v, f)
	toggle := func() {
		if shown {
			ws.Select(nil)
		} else {
			ws.Highlight(v, f)
		}
	}
	tip := "Show the points or edges concerned"
	if len(f.Rows)+len(f.Edges) == 0 {
		tip, toggle, shown = "This concerns the embedding as a whole", nil, false
	}
	text := widget.Pad(theme.Gap, 6, widget.Stack(2, -1,
		widget.Line(theme.Tight, 1, u.Icon(icons.AlertWarning, u.Warning), u.Label(findingTitle(f), widget.Strong)),
		u.Label(sentence(f.Message), widget.Small|widget.Wrap)))
	var remedy layout.Widget
	if f.Remedy != nil {
		button := u.Button(widget.Button{Text: f.Remedy.Label, Tip: "Apply this remedy. Undo takes it back", Color: u.Accent, Do: func() { ws.Remedy(v, f) }})
		remedy = func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Left: theme.Gap, Right: theme.Gap, Top: 2, Bottom: theme.Gap}.Layout(gtx, button)
		}
	}
	edge := map[bool]color.NRGBA{false: u.Line, true: u.Accent}[shown]
	return widget.Card(u.Control, edge, widget.Pad(1, 1, widget.Stack(0, -1, u.Clickable(findingTitle(f), tip, false, toggle, text), remedy)))
}
