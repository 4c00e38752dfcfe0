package views

import (
	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/panel/command"
)

// These commands have buttons in the top bar.
const (
	FitCommand   = "fit"
	LassoCommand = "lasso"
)

// Commands lists what can be done to the views.
func (g *Grid) Commands() []command.Command {
	ws := g.ws
	look := &g.ws.Look
	return []command.Command{
		{ID: FitCommand, Menu: command.View, Title: "Fit", Tip: "Show the whole of every view", Key: "F", Do: ws.Grid.Fit},
		{ID: "enlarge-one-view", Menu: command.View, Title: "Enlarge one view", Tip: "Fill the grid with the focused view, or show all again", Key: "E",
			Checked: ws.Grid.View(look.Enlarged) != nil, Do: g.toggleEnlarged},
		{ID: LassoCommand, Menu: command.View, Title: "Lasso", Tip: "Drag to select points. Shift and drag does so at any time", Key: "L",
			Checked: g.lasso, Do: command.Flip(&g.lasso)},
		{ID: "clear-selection", Menu: command.View, Title: "Clear the selection", Tip: "Select nothing; if nothing is selected, show all views", Key: key.NameEscape,
			Do: g.escape},
		{Menu: command.View},
		{ID: "input", Menu: command.View, Title: "Input", Tip: "Show the data beside its embeddings, or leave them more room", Checked: !look.NoInput,
			Do: command.Flip(&look.NoInput)},
	}
}

func (g *Grid) toggleEnlarged() {
	if look := &g.ws.Look; g.ws.Grid.View(look.Enlarged) == nil {
		look.Enlarged = g.ws.Grid.Focused().ID
	} else {
		look.Enlarged = ""
	}
}

func (g *Grid) escape() {
	if g.ws.Selection.Members == nil && !g.ws.Selection.Highlighting() {
		g.ws.Look.Enlarged = ""
	}
	g.ws.Selection.Select(nil)
}
