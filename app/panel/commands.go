package panel

import (
	"slices"
	"strings"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/widget"
)

// commandTable gathers every part's commands. The menus list them in this order.
func (w *Window) commandTable() []command.Command {
	exploring := w.tab == exploreTab
	return slices.Concat(
		command.If(exploring, w.levels.Commands()),
		w.files.Commands(),
		w.export.PictureCommands(),
		w.export.TableCommands(),
		w.inspector.SelectionCommands(exploring),
		w.export.FigureCommands(),
		w.export.CopyCommands(),
		w.historyCommands(),
		command.If(exploring, w.grid.Commands()),
		w.appearanceCommands(exploring),
		command.If(exploring, append(w.inspector.OverlayCommands(), w.grid.UnrollCommand())),
		[]command.Command{{Menu: command.View}},
		w.zoom.commands(),
		w.Host.commands(),
		[]command.Command{
			{Menu: command.View},
			{ID: "help", Menu: command.View, Title: helpTitle, Tip: "List the shortcuts and what the mouse does", Key: key.NameF1, Do: w.showHelp},
		},
	)
}

func (w *Window) historyCommands() []command.Command {
	ws := w.ws
	return []command.Command{
		{ID: "undo", Title: "Undo", Tip: "Take back the last change of data or parameters", Key: "Z", Modifiers: key.ModShortcut,
			Do: widget.When(ws.History.CanUndo(), ws.History.Undo)},
		{ID: "redo", Title: "Redo", Tip: "Make that change again", Key: "Z", Modifiers: key.ModShortcut | key.ModShift,
			Do: widget.When(ws.History.CanRedo(), ws.History.Redo)},
	}
}

func (w *Window) appearanceCommands(exploring bool) []command.Command {
	ws := w.ws
	return []command.Command{
		{ID: "controls", Menu: command.View, Title: "Controls", Tip: "Show or hide the left panel", Key: "C", Checked: !w.controls.Hidden,
			Do: widget.When(exploring, command.Flip(&w.controls.Hidden))},
		{ID: "inspector", Menu: command.View, Title: "Inspector", Tip: "Show or hide the right panel", Key: "I", Checked: !w.inspector.Hidden,
			Do: widget.When(exploring, command.Flip(&w.inspector.Hidden))},
		{ID: "theme", Menu: command.View, Title: "Dark theme", Tip: "Switch between light and dark", Key: "D", Checked: ws.Preferences.Dark, Do: ws.Preferences.ToggleTheme},
		{Menu: command.View},
	}
}

const helpTitle = "Keys and mouse"

func (w *Window) showHelp() {
	rows := [][2]string{
		{"Drag", "Rotate a 3-D view, or pan a flat one"},
		{"Right drag", "Pan"},
		{"Wheel", "Zoom about the pointer"},
		{"Click", "Pin a point; with Shift, add it or take it out"},
		{"Shift+drag", "Select with a lasso"},
		{"Double click", "Enlarge a view, or show all again"},
	}
	for _, c := range w.commands() {
		if c.Key != "" {
			rows = append(rows, [2]string{c.Shortcut(), strings.TrimSuffix(c.Title, "…")})
		}
	}
	table := widget.Table{
		ID: "help", Columns: []widget.TableColumn{{Weight: 1}, {Weight: 3}}, Rows: len(rows),
		Cell: func(row, column int) string { return rows[row][column] },
	}
	w.ui.Dialog = func() widget.Dialog { return widget.Dialog{Title: helpTitle, Body: w.ui.Table(table)} }
}
