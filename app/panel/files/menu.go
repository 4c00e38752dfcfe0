package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// Menu opens data and projects.
type Menu struct {
	ui     *widget.UI
	ws     *workspace.Workspace
	picker *Picker
	opened func()
}

// NewMenu returns the File menu. It calls opened whenever there is something new to look at.
func NewMenu(u *widget.UI, ws *workspace.Workspace, picker *Picker, opened func()) *Menu {
	return &Menu{u, ws, picker, opened}
}

// Commands lists the menu.
func (m *Menu) Commands() []command.Command {
	loaded := m.ws.Sample != nil
	commands := []command.Command{
		{ID: "open-data", Menu: command.File, Title: "Open data…", Tip: "Open a table, an array or a project", Key: "O", Modifiers: key.ModShortcut,
			Do: m.ChooseData},
		{ID: "open-folder", Menu: command.File, Title: "Open a folder…", Tip: "Open a folder of images or of 10x files, or type any path", Do: m.chooseFolder},
		{ID: "preview-data", Menu: command.File, Title: "Preview data…", Tip: "Look at a file and choose its columns before anything is computed", Key: "O",
			Modifiers: key.ModShortcut | key.ModShift, Do: m.choosePreview},
		{ID: "save-project", Menu: command.File, Title: "Save project", Tip: "Save the parameters, cameras, colours and selection, with a checked reference to the data",
			Key: "S", Modifiers: key.ModShortcut, Do: widget.When(m.ws.Loaded(), func() { m.saveProject(func() {}) })},
		{ID: "save-project-as", Menu: command.File, Title: "Save project as…", Tip: "Save the project under another name, and go on with that one",
			Key: "S", Modifiers: key.ModShortcut | key.ModShift, Do: widget.When(m.ws.Loaded(), func() { m.saveProjectAs(func() {}) })},
		{Menu: command.File},
		{ID: "add-embedding", Menu: command.File, Title: "Add another tool's embedding…", Tip: "Show and score coordinates from a file, such as UMAP's, beside the others",
			Do: widget.When(loaded, m.chooseEmbedding)},
		{ID: "place-new-rows", Menu: command.File, Title: "Place new rows…", Tip: "Put a second file's rows in the embeddings, without fitting them again",
			Do: widget.When(loaded, m.choosePlaced)},
	}
	for i, path := range m.ws.Preferences.Recent {
		if i == 0 {
			commands = append(commands, command.Command{Menu: command.File})
		}
		commands = append(commands, command.Command{ID: "recent-" + strconv.Itoa(i), Menu: command.File, Title: filepath.Base(path), Tip: "Open " + path + " again", Do: func() { m.open(path) }})
	}
	return commands
}

func (m *Menu) open(path string) {
	m.ws.OpenPath(path)
	m.opened()
}

// ChooseData asks for a file, and opens it.
func (m *Menu) ChooseData() {
	m.picker.Ask(PathRequest{Title: "Open data", Verb: "Open", Types: dataProjectTypes, Folders: true, Accept: m.open})
}

func (m *Menu) chooseFolder() {
	m.picker.Ask(PathRequest{Title: "Open a folder", Verb: "Open", Folders: true, Accept: m.open})
}

func (m *Menu) choosePreview() {
	m.picker.Ask(PathRequest{Title: "Preview data", Verb: "Preview", Types: dataTypes, Folders: true, Accept: func(path string) {
		m.ChooseColumns(compute.Source{Path: path})
	}})
}

// OfferPreview is a button beside the message that a file was refused, or nil.
func (m *Menu) OfferPreview(err error) layout.Widget {
	refused, ok := errors.AsType[*workspace.RefusedError](err)
	if !ok || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return m.ui.Button(widget.Button{ID: "files/preview", Text: "Preview…", Tip: "Look at the file, and change how it is read", Do: func() {
		m.ws.Notices.Message = workspace.Message{}
		m.ChooseColumns(refused.Source)
	}})
}

func (m *Menu) chooseEmbedding() {
	m.picker.Ask(PathRequest{Title: "Add another tool's embedding", Verb: "Open", Types: dataTypes, Accept: func(path string) {
		m.ws.History.Change(func(s *workspace.Setup) {
			if !slices.Contains(s.Embeddings, path) {
				s.Embeddings = append(s.Embeddings, path)
			}
		})
		m.opened()
	}})
}

func (m *Menu) choosePlaced() {
	types := dataTypes
	if info, err := os.Stat(m.ws.History.Setup().Source.Path); err == nil && info.IsDir() {
		types = nil // The new rows are a folder too, which the system's dialog cannot choose.
	}
	m.picker.Ask(PathRequest{Title: "Place new rows in the embeddings", Verb: "Place", Types: types, Folders: true, Accept: func(path string) {
		m.ws.Place(path)
		m.opened()
	}})
}
