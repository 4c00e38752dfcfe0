package panel

import (
	"slices"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/workspace"
)

func (w *Window) openCommands() []command {
	return []command{
		{menu: fileMenu, title: "Open data…", tip: "Open a table, an array or a folder of images", key: "O", modifiers: key.ModShortcut,
			do: w.chooseData},
		{menu: fileMenu, title: "Add another tool's embedding…", tip: "Show and score coordinates from a file, such as UMAP's, beside the others",
			do: when(w.ws.Sample != nil, w.chooseEmbedding)},
	}
}

func (w *Window) chooseData() {
	w.askPath(pathRequest{title: "Open data", verb: "Open", folders: true, accept: func(path string) {
		w.ws.Open(workspace.Source{Path: path})
		w.tab = exploreTab
	}})
}

func (w *Window) chooseEmbedding() {
	w.askPath(pathRequest{title: "Add another tool's embedding", verb: "Open", accept: func(path string) {
		w.ws.Change(func(s *workspace.Setup) {
			if !slices.Contains(s.Embeddings, path) {
				s.Embeddings = append(s.Embeddings, path)
			}
		})
		w.tab = exploreTab
	}})
}
