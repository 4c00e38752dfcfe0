package controls

import (
	"math"
	"path/filepath"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func (c *Panel) dataSection() layout.Widget {
	u, ws, setup := c.ui, c.ws, c.ws.History.Setup()
	source := setup.Reading()
	rows := []layout.Widget{u.Menu(widget.Button{ID: "controls/data-set", Text: describe.Data(c.ws), Tip: "Choose a data set"}, c.dataSets)}
	if source.Path == "" {
		rows = append(rows, c.generatorControls(source)...)
	} else {
		rows = append(rows, u.Button(widget.Button{ID: "controls/columns", Text: "Columns…", Tip: "Preview the file, and choose its columns, rows and scaling",
			Do: func() { c.files.ChooseColumns(source) }}))
	}
	rows = append(rows, widget.If(!source.Read.IsSquare(), u.Labelled("Distance", u.Select("controls/metric", "How far apart two rows are",
		[]string{compute.Euclidean: "Euclidean", compute.Manhattan: "Manhattan", compute.Cosine: "Cosine"}, int(setup.Metric),
		func(i int) { ws.History.Change(func(s *workspace.Setup) { s.Metric = compute.Metric(i) }) }))))
	rows = append(rows, widget.If(source.Path != "" && setup.Vary.IsDrawn(), c.seedField()), c.preparation())
	if len(setup.Preparation.Rows) > 0 {
		rows = append(rows, widget.Spread(u.Note(widget.Count(len(setup.Preparation.Rows))+" chosen rows"),
			u.Button(widget.Button{ID: "controls/show-all", Text: "Show all", Tip: "Embed all rows again", Do: func() {
				ws.History.Change(func(s *workspace.Setup) { s.KeepRows(nil) })
			}})))
	}
	return widget.Column(append(rows, c.placedControls())...)
}

// notesSection says what reading and preparing a file decided, and offers the other choices. It is nil for other data.
func (c *Panel) notesSection() layout.Widget {
	s := c.ws.Sample
	if s == nil || s.Source.Path == "" {
		return nil
	}
	return c.ui.Section("controls/notes", "How the file was read", "Which columns are used, and why", func() layout.Widget {
		var notes []layout.Widget
		for _, note := range s.Notes() {
			if notes = append(notes, c.ui.Note(note.Text)); note.Remedy != nil {
				notes = append(notes, describe.Offers(c.ui, c.ws.Offers("", *note.Remedy)))
			}
		}
		return widget.Column(notes...)
	})
}

func (c *Panel) dataSets() (items []widget.Item) {
	catalog := dataset.Catalog()
	for i, info := range catalog {
		if i > 0 && (len(info.Levels) == 0) != (len(catalog[i-1].Levels) == 0) {
			items = append(items, widget.Item{})
		}
		items = append(items, widget.Item{
			Text: describe.BuiltIn(info), Tip: info.Summary, Checked: info.Name == c.ws.History.Setup().Info().Name, Do: func() { c.ws.OpenBuiltIn(info) },
		})
	}
	return append(items, widget.Item{}, widget.Item{Text: "A file…", Tip: "Open your own data", Do: c.files.ChooseData})
}

func (c *Panel) generatorControls(source compute.Source) []layout.Widget {
	u, ws := c.ui, c.ws
	generated := ws.Sample == nil || ws.Sample.Images == nil
	return []layout.Widget{
		u.Note(ws.History.Setup().Info().Summary),
		u.Labelled("Points n", u.Number(widget.Number{
			ID: "controls/size", Tip: "How many points there are", Value: float64(ws.History.Setup().Size()), Min: 10, Max: float64(ws.History.Setup().Info().MaxN), Integer: true, Step: 500,
			Set: func(n float64) { ws.History.Change(func(s *workspace.Setup) { s.Pipeline = s.Sized(int(n)) }) },
		})),
		widget.If(generated || ws.History.Setup().Vary.IsDrawn(), c.seedField()),
		// Only a remedy or a flag turns this on.
		widget.If(source.Read.Standardize != nil && *source.Read.Standardize,
			u.Toggle("controls/standardised", "Standardised", "Every column is scaled to unit variance", true, func(bool) {
				ws.History.Change(func(s *workspace.Setup) { s.Preparation.Standardize = nil })
			})),
	}
}

func (c *Panel) seedField() layout.Widget {
	return c.ui.Labelled("Seed", c.ui.Number(widget.Number{
		ID: "controls/seed", Tip: "Another seed draws another random sample", Value: float64(c.ws.History.Setup().Seed()), Max: math.MaxInt32, Integer: true,
		Set: func(seed float64) {
			c.ws.History.Change(func(s *workspace.Setup) { s.Pipeline = s.Seeded(uint64(seed)) })
		},
	}))
}

// placedControls name the second file, and say what became of its rows.
func (c *Panel) placedControls() layout.Widget {
	u, ws, path := c.ui, c.ws, c.ws.History.Setup().Placed
	if path == "" {
		return nil
	}
	status := "Placing its rows…"
	if p := ws.Grid.Input.Placement; p != nil {
		status = widget.Count(p.Data.Len()) + " new rows, drawn as diamonds."
		for _, note := range p.Data.Notes {
			status += " " + note.Text
		}
	}
	rows := []layout.Widget{
		widget.Spread(u.Tip(path, u.Label(filepath.Base(path))),
			u.IconButton("controls/unplace", icons.NavigationClose, "Take the new rows out", func() { ws.Place("") })),
		u.Note(status),
	}
	for _, v := range ws.Grid.Views {
		if p := v.Placement; p != nil && p.Err != nil {
			rows = append(rows, u.Colored(p.Err.Error(), u.Danger, widget.Wrap|widget.Small))
		}
	}
	return widget.Column(rows...)
}
