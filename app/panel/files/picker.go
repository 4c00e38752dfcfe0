// Package files has the File menu, the preview of a table, and the dialogs by which any part opens or saves a file.
package files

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

// Picker asks for paths, which the user types or finds in a list of the folder.
// It needs no desktop service, and so works wherever the window does.
type Picker struct {
	// Folder is where the last file was opened or saved.
	Folder string

	ui *widget.UI
	ws *workspace.Workspace
}

// NewPicker returns a picker that starts in the working directory.
func NewPicker(u *widget.UI, ws *workspace.Workspace) *Picker { return &Picker{ui: u, ws: ws} }

// PathRequest asks for a path.
type PathRequest struct {
	Title, Verb string
	Name        string               // suggested
	Folders     bool                 // whether a folder can be the answer
	Extensions  []string             // to choose among, such as ".svg"; optional
	Options     func() layout.Widget // further controls; optional
	Accept      func(path string)    // called after the dialog has closed
	Back        func() widget.Dialog // the dialog to return to, if any
}

type pathDialog struct {
	PathRequest
	text    string
	listing workspace.Derived[string, []entry]
}

type entry struct {
	name   string
	folder bool
}

// Ask opens a dialog.
func (p *Picker) Ask(r PathRequest) {
	if p.Folder == "" {
		p.Folder, _ = os.Getwd() // Without it, the field starts at the root.
	}
	d := &pathDialog{PathRequest: r, text: inFolder(p.Folder, r.Name)}
	p.ui.Dialog = func() widget.Dialog { return p.pathDialog(d) }
}

// inFolder joins a folder and a name, and keeps the separator if the name is empty.
func inFolder(folder, name string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(filepath.Clean(folder), separator) + separator + name
}

// path returns what was typed, with ~ for the home folder and relative to the last folder used.
// A whole path typed after the suggested folder takes that folder's place.
func (p *Picker) path(text string) string {
	if rest, ok := strings.CutPrefix(text, inFolder(p.Folder, "")); ok && (filepath.IsAbs(rest) || strings.HasPrefix(rest, "~/")) {
		text = rest
	}
	if home, err := os.UserHomeDir(); err == nil && (text == "~" || strings.HasPrefix(text, "~/")) {
		return home + text[1:]
	} else if !filepath.IsAbs(text) {
		return inFolder(p.Folder, text)
	}
	return text
}

func (p *Picker) pathDialog(d *pathDialog) widget.Dialog {
	u := p.ui
	folder, name := filepath.Split(p.path(d.text))
	entries, _, err := d.listing.Get(p.ws.Scheduler, folder, func(context.Context) ([]entry, error) { return list(folder) })
	enter := func(folder string) {
		if d.text = inFolder(folder, ""); d.Name != "" {
			d.text += name // The name of a file to be saved goes along.
		}
	}
	cancel := func() { p.ui.Dialog = d.Back }
	accept := func(text string) {
		path := filepath.Clean(p.path(text))
		p.ui.Dialog, p.Folder = d.Back, filepath.Dir(path)
		p.ws.Notices.Message = workspace.Message{} // It was about an earlier file.
		d.Accept(path)
	}
	files := u.List("files/list/"+folder, len(entries), func(i int) layout.Widget {
		e := entries[i]
		icon, tip, do := icons.EditorInsertDriveFile, "Choose this file", func() { d.text = folder + e.name }
		if e.folder {
			icon, tip, do = icons.FileFolder, "Look in this folder", func() { enter(folder + e.name) }
		} else if e.name == name {
			do = func() { accept(d.text) }
		}
		line := widget.Middle(widget.Pad(6, 0, widget.Line(6, 1, u.Icon(icon, u.Muted), u.Label(e.name))))
		return u.Clickable("files/entry/"+e.name, e.name, tip, e.name == name, do, widget.Sized(0, theme.Row, line))
	})
	if err != nil {
		files = widget.Pad(6, 6, u.Note(widget.Sentence(err.Error())))
	}
	var options layout.Widget
	if d.Options != nil {
		options = d.Options()
	}
	format := u.Labelled("Format", u.Select("files/format", "The kind of file", d.Extensions, slices.Index(d.Extensions, strings.ToLower(filepath.Ext(name))),
		func(i int) { d.text = folder + strings.TrimSuffix(name, filepath.Ext(name)) + d.Extensions[i] }))
	answered := name != "" || d.Folders
	field := u.Field(widget.Field{
		ID: "files/path", Text: d.text, Tip: "Type a path, or choose from the list", Focus: true, Selected: utf8.RuneCountInString(d.Name),
		Change: func(text string) { d.text = text },
		Submit: func(text string) {
			if !os.IsPathSeparator(p.path(text)[len(p.path(text))-1]) || d.Folders {
				accept(text)
			}
		},
	})
	up := u.Button(widget.Button{ID: "files/up", Icon: icons.NavigationArrowUpward, Tip: "Go up one folder", Do: func() { enter(filepath.Join(folder, "..")) }})
	return widget.Dialog{
		Title: d.Title, Width: 560, Close: cancel,
		Body: widget.Stack(theme.Gap, -1, widget.Line(theme.Tight, 1, up, field),
			widget.Sized(0, 250, widget.Card(u.Control, u.Outline, widget.Pad(3, 3, files))), options, widget.If(len(d.Extensions) > 0, format)),
		Buttons: []widget.Button{
			{Text: "Cancel", Tip: "Close without choosing", Do: cancel},
			{Text: d.Verb, Tip: d.Verb + " this path (Enter)", Primary: true, Do: widget.When(answered, func() { accept(d.text) })},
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
