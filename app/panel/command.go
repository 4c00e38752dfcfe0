package panel

import (
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
)

// command is one row of the table from which menus, buttons, shortcuts and help are made.
type command struct {
	menu       string // the menu that lists it, if any
	title, tip string // no title makes a divider
	key        key.Name
	modifiers  key.Modifiers
	checked    bool
	do         func() // nil while it cannot be done
}

// The menus.
const (
	fileMenu   = "File"
	exportMenu = "Export"
	viewMenu   = "View"
)

// The commands that have buttons of their own.
const (
	undoCommand      = "Undo"
	redoCommand      = "Redo"
	previousCommand  = "Previous level"
	nextCommand      = "Next level"
	playCommand      = "Play through the levels"
	sweepCommand     = "Compute all levels"
	lassoCommand     = "Lasso"
	fitCommand       = "Fit"
	controlsCommand  = "Controls"
	inspectorCommand = "Inspector"
	themeCommand     = "Dark theme"
	helpCommand      = "Keys and mouse"
)

// commands returns the table as it stands now.
func (w *Window) commands() []command {
	return slices.Concat(
		w.levelCommands(),
		w.openCommands(),
		w.exportCommands(),
		w.placedCommands(),
		w.selectionCommands(),
		w.figureCommands(),
		w.copyCommands(),
		w.viewCommands(),
		w.overlayCommands(),
		w.unrollCommands(),
		[]command{{menu: viewMenu}, {menu: viewMenu, title: helpCommand, tip: "List the shortcuts and what the mouse does", key: key.NameF1, do: w.showHelp}},
	)
}

func (w *Window) viewCommands() []command {
	ws, look := w.ws, &w.ws.Look
	flip := func(b *bool) func() { return func() { *b = !*b } }
	exploring := w.tab == exploreTab
	return []command{
		{title: undoCommand, tip: "Take back the last change of data or parameters", key: "Z", modifiers: key.ModShortcut,
			do: when(ws.History.CanUndo(), ws.History.Undo)},
		{title: redoCommand, tip: "Make that change again", key: "Z", modifiers: key.ModShortcut | key.ModShift,
			do: when(ws.History.CanRedo(), ws.History.Redo)},
		{menu: viewMenu, title: fitCommand, tip: "Show the whole of every view", key: "F", do: when(exploring, ws.Grid.Fit)},
		{menu: viewMenu, title: "Enlarge one view", tip: "Fill the grid with the focused view, or show all again", key: "E",
			checked: ws.Grid.View(look.Enlarged) != nil, do: when(exploring, w.toggleEnlarged)},
		{menu: viewMenu, title: lassoCommand, tip: "Drag to select points. Shift and drag does so at any time", key: "L",
			checked: w.lasso, do: when(exploring, flip(&w.lasso))},
		{menu: viewMenu, title: "Clear the selection", tip: "Select nothing; if nothing is selected, show all views", key: key.NameEscape,
			do: when(exploring, w.escape)},
		{menu: viewMenu},
		{menu: viewMenu, title: "Input", tip: "Show the data beside its embeddings, or leave them more room", checked: !look.NoInput,
			do: when(exploring, flip(&look.NoInput))},
		{menu: viewMenu, title: controlsCommand, tip: "Show or hide the left panel", key: "C", checked: !w.hideControls,
			do: when(exploring, flip(&w.hideControls))},
		{menu: viewMenu, title: inspectorCommand, tip: "Show or hide the right panel", key: "I", checked: !w.hideInspector,
			do: when(exploring, flip(&w.hideInspector))},
		{menu: viewMenu, title: themeCommand, tip: "Switch between light and dark", key: "D", checked: ws.Preferences.Dark, do: ws.Preferences.ToggleTheme},
		{menu: viewMenu},
	}
}

func (w *Window) toggleEnlarged() {
	if look := &w.ws.Look; w.ws.Grid.View(look.Enlarged) == nil {
		look.Enlarged = w.ws.Grid.Focused().ID
	} else {
		look.Enlarged = ""
	}
}

func (w *Window) escape() {
	if w.ws.Selection.Members == nil && !w.ws.Selection.Highlighting() {
		w.ws.Look.Enlarged = ""
	}
	w.ws.Selection.Select(nil)
}

// shortcut spells a command's key.
func (c command) shortcut() string {
	name := string(c.key)
	if c.key == key.NameEscape {
		name = "Esc"
	}
	if c.modifiers == 0 {
		return name
	}
	return strings.NewReplacer("-", "+", string(key.NameCommand), "Cmd").Replace(c.modifiers.String()) + "+" + name
}

// shortcuts runs the commands whose keys were pressed, and reports whether there were any.
func (w *Window) shortcuts(gtx layout.Context) (ran bool) {
	if w.covered() || w.ui.Typing() {
		return false
	}
	var filters []event.Filter
	for _, c := range w.commands() {
		if c.key != "" {
			filters = append(filters, key.Filter{Name: c.key, Required: c.modifiers})
		}
	}
	for e := range widget.Keys(gtx, filters...) {
		for _, c := range w.commands() {
			if c.key == e.Name && c.modifiers == e.Modifiers && c.do != nil && !w.covered() {
				c.do()
				ran = true
				break
			}
		}
	}
	return ran
}

func (w *Window) menu(title, tip string) layout.Widget {
	return w.ui.Menu(widget.Button{Text: title, Tip: tip, Flat: true}, func() (items []widget.Item) {
		for _, c := range w.commands() {
			if c.menu == title {
				items = append(items, widget.Item{Text: c.title, Tip: c.tip, Key: c.shortcut(), Checked: c.checked, Do: c.do})
			}
		}
		return items
	})
}

// button returns the look and the action of the button for the command with a title.
func (w *Window) button(title string, icon widget.Icon) widget.Button {
	commands := w.commands()
	c := commands[slices.IndexFunc(commands, func(c command) bool { return c.title == title })]
	tip := c.tip
	if c.key != "" {
		tip += " (" + c.shortcut() + ")"
	}
	return widget.Button{Icon: icon, Tip: tip, Do: c.do, On: c.checked, Flat: true}
}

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
		if c.key != "" {
			rows = append(rows, [2]string{c.shortcut(), strings.TrimSuffix(c.title, "…")})
		}
	}
	table := widget.Table{
		Name: "help", Columns: []widget.TableColumn{{Weight: 1}, {Weight: 3}}, Rows: len(rows),
		Cell: func(row, column int) string { return rows[row][column] },
	}
	w.dialog = func() widget.Dialog { return widget.Dialog{Title: helpCommand, Body: w.ui.Table(table)} }
}
