package panel

import (
	"context"
	"image"
	"image/png"
	"io"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

func (w *Window) exportCommands() []command {
	ws := w.ws
	embeddings := slices.DeleteFunc(w.finished(), func(v *workspace.View) bool { return v == ws.Grid.Input })
	return []command{
		{menu: exportMenu, title: "Window as PNG…", tip: "Save a picture of the whole window, at any size", key: "E", modifiers: key.ModShortcut,
			do: w.exportWindow},
		{menu: exportMenu, title: "One view as PNG…", tip: "Save a picture of one view with its legend, at any size",
			do: when(len(w.finished()) > 0, w.exportView)},
		{menu: exportMenu},
		{menu: exportMenu, title: "Data as CSV…", tip: "Save the features and labels that are embedded", do: when(ws.Sample != nil, w.exportData)},
		{menu: exportMenu, title: "Embedding as CSV…", tip: "Save one method's coordinates, with the labels", key: "E",
			modifiers: key.ModShortcut | key.ModShift, do: when(len(embeddings) > 0, func() { w.exportEmbedding(embeddings) })},
		{menu: exportMenu, title: "Scores as CSV…", tip: "Save every method's scores at each level computed so far",
			do: when(len(embeddings) > 0, w.exportScores)},
	}
}

// finished lists the views whose results are up to date.
func (w *Window) finished() []*workspace.View {
	return slices.DeleteFunc(w.ws.Grid.All(), func(v *workspace.View) bool { return v.Stale })
}

// viewChoice returns a control that chooses among views, and the choice: at first, the focused one.
func (w *Window) viewChoice(views []*workspace.View) (control func() layout.Widget, chosen func() *workspace.View) {
	current := max(0, slices.Index(views, w.ws.Grid.Focused()))
	var titles []string
	for _, v := range views {
		titles = append(titles, v.Title)
	}
	return func() layout.Widget {
		return w.ui.Labelled("View", w.ui.Select("Which view is meant", titles, current, func(i int) { current = i }))
	}, func() *workspace.View { return views[current] }
}

// sizeFields edit the size of a picture.
func (w *Window) sizeFields(size *image.Point) layout.Widget {
	field := func(tip string, side *int) layout.Widget {
		return widget.Sized(90, 0, w.ui.Number(widget.Number{
			Tip: tip, Value: float64(*side), Min: 200, Max: MaxSide, Integer: true, Step: 100, Set: func(v float64) { *side = int(v) },
		}))
	}
	return w.ui.Labelled("Size", widget.Line(6, -1, field("The width in pixels", &size.X), w.ui.Label("×", widget.Muted),
		field("The height in pixels", &size.Y), w.ui.Label("pixels", widget.Muted)))
}

func (w *Window) exportWindow() {
	size := w.size
	w.save(saveRequest{
		title: "Export the window as PNG", suffix: ".png",
		options: func() layout.Widget { return w.sizeFields(&size) },
		prepare: func(string) writer { return writePNG(w.Still(size)) },
	})
}

func (w *Window) exportView() {
	size := image.Pt(1600, 1200)
	choice, chosen := w.viewChoice(w.finished())
	w.save(saveRequest{
		title: "Export one view as PNG", suffix: "-view.png",
		options: func() layout.Widget { return widget.Column(choice(), w.sizeFields(&size)) },
		prepare: func(string) writer {
			const designSide = 600 // dp
			scale := max(1, float32(min(size.X, size.Y))/designSide)
			return writePNG(w.freeze(size, scale, func(gtx layout.Context) layout.Dimensions { return w.grid(chosen())(gtx) }))
		},
	})
}

func writePNG(develop func(context.Context) (*image.RGBA, error)) writer {
	return func(ctx context.Context, out io.Writer) error {
		picture, err := develop(ctx)
		if err != nil {
			return err
		}
		return png.Encode(out, picture)
	}
}

func (w *Window) exportData() {
	data := w.ws.Sample.Data
	w.save(saveRequest{title: "Export the data as CSV", suffix: "-data.csv", prepare: func(string) writer {
		return func(_ context.Context, out io.Writer) error { return data.WriteCSV(out) }
	}})
}

func (w *Window) exportEmbedding(views []*workspace.View) {
	choice, chosen := w.viewChoice(views)
	w.save(saveRequest{title: "Export an embedding as CSV", suffix: "-embedding.csv", options: choice, prepare: func(string) writer {
		r := chosen().Result
		return func(_ context.Context, out io.Writer) error { return r.Sample.Data.WriteEmbedding(out, r.Coords) }
	}})
}

func (w *Window) exportScores() {
	w.save(saveRequest{title: "Export the scores as CSV", suffix: "-scores.csv", prepare: func(string) writer {
		write := w.ws.Scores.Table()
		return func(_ context.Context, out io.Writer) error { return write(out) }
	}})
}
