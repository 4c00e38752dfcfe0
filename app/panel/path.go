package panel

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// pathRequest asks for a path, which the user types or finds in a list of the
// folder. It needs no desktop service, and so works wherever the window does.
type pathRequest struct {
	title, verb string
	name        string               // suggested
	folders     bool                 // whether a folder can be the answer
	options     func() layout.Widget // further controls; optional
	accept      func(path string)    // called after the dialog has closed
	back        func() widget.Dialog // the dialog to return to, if any
}

type pathDialog struct {
	pathRequest
	text    string
	listing workspace.Derived[string, []entry]
}

type entry struct {
	name   string
	folder bool
}

// askPath opens a dialog.
func (w *Window) askPath(r pathRequest) {
	if w.folder == "" {
		w.folder, _ = os.Getwd() // Without it, the field starts at the root.
	}
	d := &pathDialog{pathRequest: r, text: inFolder(w.folder, r.name)}
	w.dialog = func() widget.Dialog { return w.pathDialog(d) }
}

// inFolder joins a folder and a name, and keeps the separator if the name is empty.
func inFolder(folder, name string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(filepath.Clean(folder), separator) + separator + name
}

// path returns what was typed, with ~ for the home folder and relative to the last folder used.
// A whole path typed after the suggested folder takes that folder's place.
func (w *Window) path(text string) string {
	if rest, ok := strings.CutPrefix(text, inFolder(w.folder, "")); ok && (filepath.IsAbs(rest) || strings.HasPrefix(rest, "~/")) {
		text = rest
	}
	if home, err := os.UserHomeDir(); err == nil && (text == "~" || strings.HasPrefix(text, "~/")) {
		return home + text[1:]
	} else if !filepath.IsAbs(text) {
		return inFolder(w.folder, text)
	}
	return text
}

func (w *Window) pathDialog(d *pathDialog) widget.Dialog {
	u := w.ui
	folder, name := filepath.Split(w.path(d.text))
	entries, _, err := d.listing.Get(w.ws.Scheduler, folder, func(context.Context) ([]entry, error) { return list(folder) })
	enter := func(folder string) {
		if d.text = inFolder(folder, ""); d.name != "" {
			d.text += name // The name of a file to be saved goes along.
		}
	}
	cancel := func() { w.dialog = d.back }
	accept := func(text string) {
		path := filepath.Clean(w.path(text))
		w.dialog, w.folder = d.back, filepath.Dir(path)
		w.ws.Notices.Message = workspace.Message{} // It was about an earlier file.
		d.accept(path)
	}
	files := u.List(folder, len(entries), func(i int) layout.Widget {
		e := entries[i]
		icon, tip, do := icons.EditorInsertDriveFile, "Choose this file", func() { d.text = folder + e.name }
		if e.folder {
			icon, tip, do = icons.FileFolder, "Look in this folder", func() { enter(folder + e.name) }
		} else if e.name == name {
			do = func() { accept(d.text) }
		}
		line := widget.Middle(widget.Pad(6, 0, widget.Line(6, 1, u.Icon(icon, u.Muted), u.Label(e.name))))
		return u.Clickable(e.name, tip, e.name == name, do, widget.Sized(0, theme.Row, line))
	})
	if err != nil {
		files = widget.Pad(6, 6, u.Note(sentence(err.Error())))
	}
	var options layout.Widget
	if d.options != nil {
		options = d.options()
	}
	answered := name != "" || d.folders
	field := u.Field(widget.Field{
		Text: d.text, Tip: "Type a path, or choose from the list", Focus: true, Selected: utf8.RuneCountInString(d.name),
		Change: func(text string) { d.text = text },
		Submit: func(text string) {
			if !os.IsPathSeparator(w.path(text)[len(w.path(text))-1]) || d.folders {
				accept(text)
			}
		},
	})
	up := u.Button(widget.Button{Icon: icons.NavigationArrowUpward, Tip: "Go up one folder", Do: func() { enter(filepath.Join(folder, "..")) }})
	return widget.Dialog{
		Title: d.title, Width: 560, Close: cancel,
		Body: widget.Stack(theme.Gap, -1, widget.Line(theme.Tight, 1, up, field),
			widget.Sized(0, 250, widget.Card(u.Control, u.Outline, widget.Pad(3, 3, files))), options),
		Buttons: []widget.Button{
			{Text: "Cancel", Tip: "Close without choosing", Do: cancel},
			{Text: d.verb, Tip: d.verb + " this path (Enter)", Primary: true, Do: when(answered, func() { accept(d.text) })},
		},
	}
}

// list returns a folder's visible entries, folders first.
func list(folder string) ([]entry, error) {
	found, err := os.ReadDir(folder)
	var folders, files []entry
	for _, f := range found {
		if strings.HasPrefix(f.Name(), ".") {
			continue
		}
		isFolder := f.IsDir()
		if f.Type()&os.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(folder, f.Name()))
			isFolder = err == nil && target.IsDir()
		}
		if isFolder {
			folders = append(folders, entry{f.Name(), true})
		} else {
			files = append(files, entry{f.Name(), false})
		}
	}
	return slices.Concat(folders, files), err
}
