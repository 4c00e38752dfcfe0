package panel

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

func (w *Window) choosePlaced() {
	w.askPath(pathRequest{title: "Place new rows in the embeddings", verb: "Place", folders: true, accept: func(path string) {
		w.ws.Place(path)
		w.tab = exploreTab
	}})
}

// placedControls name the second file, and say what became of its rows.
func (w *Window) placedControls() layout.Widget {
	u, ws, path := w.ui, w.ws, w.ws.History.Setup().Placed
	if path == "" {
		return nil
	}
	status := "Placing its rows…"
	if p := ws.Grid.Input.Placement; p != nil {
		status = widget.Count(p.Data.Len()) + " new rows, drawn as diamonds."
	}
	rows := []layout.Widget{
		widget.Spread(u.Tip(path, u.Label(filepath.Base(path))),
			u.IconButton(icons.NavigationClose, "Take the new rows out", func() { ws.Place("") })),
		u.Note(status),
	}
	for _, v := range ws.Grid.Views {
		if p := v.Placement; p != nil && p.Err != nil {
			rows = append(rows, u.Colored(p.Err.Error(), u.Danger, widget.Wrap|widget.Small))
		}
	}
	return widget.Column(rows...)
}

func (w *Window) placedCommands() []command {
	views := slices.DeleteFunc(w.finished(), func(v *workspace.View) bool {
		p := v.Placement
		return v == w.ws.Grid.Input || p == nil || p.Err != nil
	})
	return []command{{menu: exportMenu, title: "New rows as CSV…", tip: "Save where one method placed the second file's rows",
		do: when(len(views) > 0, func() { w.exportPlaced(views) })}}
}

func (w *Window) exportPlaced(views []*workspace.View) {
	placements := map[*workspace.View]*workspace.Placement{}
	for _, v := range views {
		placements[v] = v.Placement
	}
	choice, chosen := w.viewChoice(views)
	w.save(saveRequest{title: "Export the new rows as CSV", suffix: "-placed.csv", options: choice, prepare: func(string) writer {
		p := placements[chosen()]
		return func(_ context.Context, out io.Writer) error { return p.Data.WriteEmbedding(out, p.Coords) }
	}})
}
