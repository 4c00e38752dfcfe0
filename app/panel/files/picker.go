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

	"github.com/unroll-app/unroll/app/filedialog"
	"github.com/unroll-app/unroll/app/output"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Picker asks for paths, through the system's dialog or its own. In that, the user types a
// path or finds it in a list. It takes folders too, and needs no desktop service.
type Picker struct {
	// Folder is where the last file was opened or saved.
	Folder string
	// System shows the system's dialog. It is nil if there is none.
	System filedialog.Chooser

	ui *widget.UI
	ws *workspace.Workspace
	// waiting is the last wait for the system's dialog.
	waiting *workspace.Job
}

// NewPicker returns a picker that starts in the working directory.
func NewPicker(u *widget.UI, ws *workspace.Workspace) *Picker { return &Picker{ui: u, ws: ws} }

// PathRequest asks for a path.
type PathRequest struct {
	Title, Verb string
	Name        string               // It is suggested for something to be written.
	Types       []filedialog.Type    // The system's dialog needs some; with none, Unroll's own is used.
	Folders     bool                 // A folder can be the answer in Unroll's own dialog.
	Extensions  []string             // The user chooses among these, such as ".svg", if there are any.
	Options     func() layout.Widget // It adds further controls, unless it is nil.
	Accept      func(path string)    // It is called after the dialog has closed.
	Back        func() widget.Dialog // It gives the dialog to return to, unless it is nil.

	// replace, if not nil, takes Accept's place when the dialog has itself asked about replacing a file.
	replace func(path string)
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
	p.waiting.Cancel() // Quitting may ask to save while an earlier dialog is open.
	switch {
	case p.System == nil || r.Types == nil:
		p.askHere(r)
	case r.Options != nil:
		p.askOptions(r)
	default:
		p.askSystem(r)
	}
}

// askHere opens Unroll's own dialog, in place of any other.
func (p *Picker) askHere(r PathRequest) {
	p.waiting.Cancel()
	d := &pathDialog{PathRequest: r, text: inFolder(p.Folder, r.Name)}
	p.ui.Dialog = func() widget.Dialog { return p.pathDialog(d) }
}

// accept hands over the answer, and remembers its folder unless the path leads nowhere.
func (p *Picker) accept(r PathRequest, path string, fromSystem bool) {
	if _, err := os.Stat(path); err == nil || r.Name != "" && output.Check(path) == nil {
		p.Folder = filepath.Dir(path)
	}
	p.ui.Dialog = r.Back
	p.ws.Notices.Message = workspace.Message{} // It was about an earlier file.
	if fromSystem && r.replace != nil {
		r.replace(path)
	} else {
		r.Accept(path)
	}
}

// formatChoice changes the extension of a name. It is nil if there is no choice.
func (p *Picker) formatChoice(extensions []string, name string, rename func(string)) layout.Widget {
	current := filepath.Ext(name)
	return widget.If(len(extensions) > 0, p.ui.Labelled("Format", p.ui.Select("files/format", "The kind of file", extensions,
		slices.Index(extensions, strings.ToLower(current)), func(i int) { rename(strings.TrimSuffix(name, current) + extensions[i]) })))
}

func (p *Picker) pathDialog(d *pathDialog) widget.Dialog {
	u := p.ui
	folder, name := filepath.Split(typedPath(p.Folder, d.text))
	entries, _, err := d.listing.Get(p.ws.Scheduler, folder, func(context.Context) ([]entry, error) { return list(folder) })
	enter := func(folder string) {
		if d.text = inFolder(folder, ""); d.Name != "" {
			d.text += name // The name of a file to be saved goes along.
		}
	}
	cancel := func() { p.ui.Dialog = d.Back }
	accept := func(text string) { p.accept(d.PathRequest, filepath.Clean(typedPath(p.Folder, text)), false) }
	files := u.List("files/list/"+folder, len(entries), func(i int) layout.Widget {
		e := entries[i]
		icon := icons.EditorInsertDriveFile
		tip := "Choose this file"
		do := func() { d.text = folder + e.name }
		if e.folder {
			icon = icons.FileFolder
			tip = "Look in this folder"
			do = func() { enter(folder + e.name) }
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
	format := p.formatChoice(d.Extensions, name, func(name string) { d.text = folder + name })
	answered := name != "" || d.Folders
	field := u.Field(widget.Field{
		ID: "files/path", Text: d.text, Tip: "Type a path, or choose from the list", Focus: true, Selected: utf8.RuneCountInString(d.Name),
		Change: func(text string) { d.text = text },
		Submit: func(text string) {
			if _, name := filepath.Split(typedPath(p.Folder, text)); name != "" || d.Folders {
				accept(text)
			}
		},
	})
	up := u.Button(widget.Button{ID: "files/up", Icon: icons.NavigationArrowUpward, Tip: "Go up one folder", Do: func() { enter(filepath.Join(folder, "..")) }})
	return widget.Dialog{
		Title: d.Title, Width: 560, Close: cancel,
		Body: widget.Stack(theme.Gap, -1, widget.Line(theme.Tight, 1, up, field),
			widget.Sized(0, 250, widget.Card(u.Control, u.Outline, widget.Pad(3, 3, files))), options, format),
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
