package panel

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

func (w *Window) openCommands() []command {
	loaded := w.ws.Sample != nil
	commands := []command{
		{menu: fileMenu, title: "Open data…", tip: "Open a table, an array, a folder of images or a project", key: "O", modifiers: key.ModShortcut,
			do: w.chooseData},
		{menu: fileMenu, title: "Preview data…", tip: "Look at a file and choose its columns before anything is computed", key: "O",
			modifiers: key.ModShortcut | key.ModShift, do: w.choosePreview},
		{menu: fileMenu, title: "Save project", tip: "Save the parameters, cameras, colours and selection, with a checked reference to the data",
			key: "S", modifiers: key.ModShortcut, do: when(w.ws.Loaded(), func() { w.saveProject(func() {}) })},
		{menu: fileMenu, title: "Save project as…", tip: "Save the project under another name, and go on with that one",
			key: "S", modifiers: key.ModShortcut | key.ModShift, do: when(w.ws.Loaded(), func() { w.saveProjectAs(func() {}) })},
		{menu: fileMenu},
		{menu: fileMenu, title: "Add another tool's embedding…", tip: "Show and score coordinates from a file, such as UMAP's, beside the others",
			do: when(loaded, w.chooseEmbedding)},
		{menu: fileMenu, title: "Place new rows…", tip: "Put a second file's rows in the embeddings, without fitting them again",
			do: when(loaded, w.choosePlaced)},
	}
	for i, path := range w.ws.Preferences.Recent {
		if i == 0 {
			commands = append(commands, command{menu: fileMenu})
		}
		commands = append(commands, command{menu: fileMenu, title: filepath.Base(path), tip: "Open " + path + " again", do: func() { w.open(path) }})
	}
	return commands
}

func (w *Window) open(path string) {
	w.ws.OpenPath(path)
	w.tab = exploreTab
}

func (w *Window) chooseData() {
	w.askPath(pathRequest{title: "Open data", verb: "Open", folders: true, accept: w.open})
}

func (w *Window) choosePreview() {
	w.askPath(pathRequest{title: "Preview data", verb: "Preview", folders: true, accept: func(path string) {
		w.chooseColumns(compute.Source{Path: path})
	}})
}

// offerPreview is a button beside the message that a file was refused, or nil.
func (w *Window) offerPreview(err error) layout.Widget {
	refused, ok := errors.AsType[*workspace.RefusedError](err)
	if !ok || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return w.ui.Button(widget.Button{Text: "Preview…", Tip: "Look at the file, and change how it is read", Do: func() {
		w.ws.Notices.Message = workspace.Message{}
		w.chooseColumns(refused.Source)
	}})
}

func (w *Window) chooseEmbedding() {
	w.askPath(pathRequest{title: "Add another tool's embedding", verb: "Open", accept: func(path string) {
		w.ws.History.Change(func(s *workspace.Setup) {
			if !slices.Contains(s.Embeddings, path) {
				s.Embeddings = append(s.Embeddings, path)
			}
		})
		w.tab = exploreTab
	}})
}
