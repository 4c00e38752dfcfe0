package panel

import (
	"math"
	"path/filepath"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func (w *Window) dataTitle() string {
	if path := w.ws.History.Setup().Source.Path; path == "-" {
		return "Standard input"
	} else if path != "" {
		return filepath.Base(path)
	}
	return builtInTitle(w.ws.History.Setup().Info())
}

func builtInTitle(info dataset.Info) string {
	if info.Study {
		return "Roll: " + strings.ToLower(info.Title)
	}
	return info.Title
}

func (w *Window) dataSection() layout.Widget {
	u, ws, setup := w.ui, w.ws, w.ws.History.Setup()
	source := setup.Reading()
	rows := []layout.Widget{u.Menu(widget.Button{Text: w.dataTitle(), Tip: "Choose a data set"}, w.dataSets)}
	if source.Path == "" {
		rows = append(rows, w.generatorControls(source)...)
	} else {
		rows = append(rows, u.Button(widget.Button{Text: "Columns…", Tip: "Preview the file, and choose its columns, rows and scaling",
			Do: func() { w.chooseColumns(source) }}))
	}
	rows = append(rows, widget.If(!source.Read.Distances, u.Labelled("Distance", u.Select("How far apart two rows are",
		[]string{compute.Euclidean: "Euclidean", compute.Manhattan: "Manhattan", compute.Cosine: "Cosine"}, int(setup.Metric),
		func(i int) { ws.History.Change(func(s *workspace.Setup) { s.Metric = compute.Metric(i) }) }))))
	if len(setup.Preparation.Rows) > 0 {
		rows = append(rows, widget.Spread(u.Note(widget.Count(len(setup.Preparation.Rows))+" chosen rows"),
			u.Button(widget.Button{Text: "Show all", Tip: "Embed all rows again", Do: func() {
				ws.History.Change(func(s *workspace.Setup) { s.Preparation.Rows = nil })
			}})))
	}
	return widget.Column(append(rows, w.placedControls())...)
}

// notesSection says what reading a file decided. It is nil for other data.
func (w *Window) notesSection() layout.Widget {
	s := w.ws.Sample
	if s == nil || s.Source.Path == "" {
		return nil
	}
	return w.ui.Section("How the file was read", "Which columns are used, and why", true, func() layout.Widget {
		var notes []layout.Widget
		for _, note := range s.Data.Notes {
			notes = append(notes, w.ui.Note(note.Text))
		}
		return widget.Column(notes...)
	})
}

func (w *Window) dataSets() (items []widget.Item) {
	catalog := dataset.Catalog()
	for i, info := range catalog {
		if i > 0 && (len(info.Levels) == 0) != (len(catalog[i-1].Levels) == 0) {
			items = append(items, widget.Item{})
		}
		items = append(items, widget.Item{
			Text: builtInTitle(info), Tip: info.Summary, Checked: info.Name == w.ws.History.Setup().Info().Name, Do: func() { w.ws.OpenBuiltIn(info) },
		})
	}
	return append(items, widget.Item{}, widget.Item{Text: "A file…", Tip: "Open your own data", Do: w.chooseData})
}

func (w *Window) generatorControls(source compute.Source) []layout.Widget {
	u, ws := w.ui, w.ws
	generated := ws.Sample == nil || ws.Sample.Images == nil
	return []layout.Widget{
		u.Note(ws.History.Setup().Info().Summary),
		u.Labelled("Points n", u.Number(widget.Number{
			Tip: "How many points there are", Value: float64(ws.History.Setup().Size()), Min: 10, Max: float64(ws.History.Setup().Info().MaxN), Integer: true, Step: 500,
			Set: func(n float64) { ws.History.Change(func(s *workspace.Setup) { s.Pipeline = s.Sized(int(n)) }) },
		})),
		widget.If(generated, u.Labelled("Seed", u.Number(widget.Number{
			Tip: "Another seed draws another random sample", Value: float64(source.Spec.Seed), Max: math.MaxInt32, Integer: true,
			Set: func(seed float64) { ws.History.Change(func(s *workspace.Setup) { s.Source.Spec.Seed = uint64(seed) }) },
		}))),
		// Only a remedy or a flag turns this on.
		widget.If(source.Read.Standardize != nil && *source.Read.Standardize,
			u.Toggle("Standardised", "Every column is scaled to unit variance", true, func(bool) {
				ws.History.Change(func(s *workspace.Setup) { s.Preparation.Standardize = nil })
			})),
	}
}
