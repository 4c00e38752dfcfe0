package files

import (
	"cmp"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// columnsDialog previews a file, for one frame.
type columnsDialog struct {
	ui     *widget.UI
	picker *Picker
	workspace.Outcome
	choices *workspace.Preview
	// read points to the options inside choices.
	read *dataset.ReadOptions
	// ready says that the Outcome has caught up with the choices.
	ready  bool
	search *columnSearch
}

// columnSearch keeps what was typed to find columns, and its matches in one table.
type columnSearch struct {
	query, matched string
	table          *dataset.Table
	columns        []int
}

func (s *columnSearch) matches(t *dataset.Table) []int {
	if t != nil && (t != s.table || s.query != s.matched) {
		s.table = t
		s.matched = s.query
		s.columns = widget.Matches(s.query, len(t.Names), func(j int) string { return t.Names[j] })
	}
	return s.columns
}

// ChooseColumns opens the preview. Nothing changes until the user accepts it.
func (m *Menu) ChooseColumns(source compute.Source) {
	choices := m.ws.Preview(source)
	search := new(columnSearch)
	m.ui.Dialog = func() widget.Dialog {
		d := &columnsDialog{ui: m.ui, picker: m.picker, choices: choices, read: &choices.Source.Read, search: search}
		d.Outcome, d.ready = choices.Outcome()
		return widget.Dialog{
			Title: "Columns of " + filepath.Base(source.Path), Width: 860,
			Body: widget.Sized(0, 520, widget.Stack(theme.Gap, 0,
				widget.Line(2*theme.Gap, 0, d.columns(), widget.Sized(250, 0, fullHeight(d.options()))),
				widget.Sized(0, 84, d.summary()))),
			Buttons: []widget.Button{
				{Text: "Reset", Tip: "Go back to what Unroll would choose", Do: func() { *d.read = dataset.ReadOptions{} }},
				{Text: "Cancel", Tip: "Close without changing anything", Do: m.ui.CloseDialog},
				{Text: "Embed", Tip: "Embed the file with these choices", Primary: true, Do: widget.When(d.ready && d.Err == nil, func() {
					m.ui.CloseDialog()
					m.opened()
					m.ws.Accept(choices)
				})},
			},
		}
	}
}

func fullHeight(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = gtx.Constraints.Max.Y
		return w(gtx)
	}
}

// columns lists each column with its role and its first values.
func (d *columnsDialog) columns() layout.Widget {
	u := d.ui
	roles := []string{dataset.Feature: "Feature", dataset.Label: "Label", dataset.Class: "Class", dataset.Target: "Target"}
	line := func(name, role, values layout.Widget) layout.Widget {
		return widget.Pad(theme.Gap, 2, widget.Line(theme.Gap, 2, widget.Sized(170, 0, name), widget.Sized(92, 0, role), values))
	}
	heading := func(s string) layout.Widget { return u.Label(s, widget.Muted|widget.Small) }
	var shown []int
	if len(d.Roles) > 0 {
		shown = d.search.matches(d.Table)
	}
	list := u.List("columns/"+d.search.query, len(shown), func(i int) layout.Widget {
		j := shown[i]
		name, style := d.Table.Names[j], widget.Muted
		if d.Roles[j] == dataset.Feature {
			style = widget.Strong
		}
		var values []string
		for _, row := range d.Examples {
			values = append(values, cmp.Or(strings.Join(strings.Fields(row[j]), " "), "–"))
		}
		tip := "The role of " + name + ". Features make the distances; the class and the target are what the scores predict"
		return line(u.Label(name, style), u.Select("files/role/"+strconv.Itoa(j), tip, roles, int(d.Roles[j]), func(role int) {
			*d.read = d.Table.WithRole(*d.read, d.Roles, j, dataset.Role(role))
		}), u.Label(strings.Join(values, "  ·  "), widget.Muted|widget.Small))
	})
	if len(shown) == 0 && len(d.Roles) > 0 {
		list = widget.Pad(theme.Gap, theme.Gap, u.Note("No column has that in its name."))
	}
	search := u.Field(widget.Field{
		ID: "files/find-column", Text: d.search.query, Hint: "Find a column", Tip: "Type part of a column's name", Focus: true,
		Change: func(query string) { d.search.query = query },
	})
	header := line(search, heading("Role"), heading("First values"))
	return widget.Card(u.Canvas, u.Outline, fullHeight(widget.Pad(1, 3, widget.Stack(2, 2, header, u.Rule, list))))
}

func (d *columnsDialog) options() layout.Widget {
	u := d.ui
	read := d.read
	// What changes the columns' names leaves the roles that were chosen without meaning.
	reshape := func(change func()) {
		change()
		read.Columns, read.Ignore, read.Label, read.Target = nil, nil, "", ""
		read.HeaderColumn = nil
		read.Version1 = false
	}
	var sheet layout.Widget
	if d.Table != nil && len(d.Table.Sheets) > 1 {
		sheets := d.Table.Sheets
		sheet = u.Labelled("Sheet", u.Select("files/sheet", "Which sheet of the workbook is read", sheets, slices.Index(sheets, d.Table.Sheet),
			func(i int) { reshape(func() { read.Sheet = sheets[i] }) }))
	}
	square := func(distances, affinities bool) {
		read.Distances, read.Affinities = distances, affinities
		read.Standardize = nil
		read.Image = image.Point{}
	}
	marks := []string{"", ".", ","}
	var array layout.Widget
	if d.Table != nil && len(d.Table.Arrays) > 1 {
		arrays := d.Table.Arrays
		array = u.Labelled("Array", u.Select("files/array", "Which array of the file is read", arrays, slices.Index(arrays, d.Table.Array),
			func(i int) { reshape(func() { read.Array = arrays[i] }) }))
	}
	return u.Scroll("reading", widget.Stack(6, -1,
		sheet,
		array,
		d.threeWay("files/header", "Header", "Whether the first row holds the columns' names", read.Header,
			func(on *bool) { reshape(func() { read.Header = on }) }),
		u.Labelled("Decimals", u.Select("files/decimal", "How numbers such as 1.234 and 1,234 are read", []string{"Automatic", "Point", "Comma"},
			slices.Index(marks, read.Decimal), func(i int) { read.Decimal = marks[i] })),
		widget.If(!read.IsSquare(), d.threeWay("files/standardize", "Standardise", "Scale each feature to unit variance. Automatic does so if their units differ wildly",
			read.Standardize, func(on *bool) { read.Standardize = on })),
		u.Toggle("files/transpose", "Samples are in columns", "Transpose the table", read.Transpose,
			func(on bool) { reshape(func() { read.Transpose = on }) }),
		u.Toggle("files/distance-matrix", "Distance matrix", "The file is a square table of the distances between all samples", read.Distances,
			func(on bool) { square(on, false) }),
		u.Toggle("files/similarity-matrix", "Similarity matrix", "The file is a square table of similarities: a kernel, or a graph's weights", read.Affinities,
			func(on bool) { square(false, on) }),
		u.Rule,
		d.sampling(),
		widget.If(!read.IsSquare(), d.imageSize()),
		u.Rule,
		d.labelFile(reshape),
		widget.If(read.LabelFile != "", d.threeWay("files/pair-by-name", "By name", "Whether the labels' rows are matched by their names, or else by position",
			read.PairByName, func(on *bool) { reshape(func() { read.PairByName = on }) })),
	))
}

// threeWay chooses among yes, no and leaving it to Unroll.
func (d *columnsDialog) threeWay(id, name, tip string, value *bool, set func(*bool)) layout.Widget {
	values := []*bool{nil, new(true), new(false)}
	current := slices.IndexFunc(values, func(v *bool) bool { return v == value || v != nil && value != nil && *v == *value })
	return d.ui.Labelled(name, d.ui.Select(id, tip, []string{"Automatic", "Yes", "No"}, current, func(i int) { set(values[i]) }))
}

func (d *columnsDialog) sampling() layout.Widget {
	u := d.ui
	read := d.read
	rows := dataset.MaxRows
	if d.Table != nil {
		rows = d.Table.Len()
	}
	size := widget.Number{
		ID: "files/sample", Tip: "Keep a random sample of this many rows. Empty keeps all", Value: float64(cmp.Or(read.Sample, rows)),
		Min: 1, Max: float64(rows), Integer: true, Factor: 2,
		Set: func(n float64) { read.Sample = int(n) % rows }, Clear: func() { read.Sample = 0 },
	}
	if read.Sample == 0 {
		size.Auto = "all"
	}
	return widget.Stack(6, -1, u.Labelled("Rows", u.Number(size)), widget.If(read.Sample > 0, u.Labelled("Seed", u.Number(widget.Number{
		ID: "files/seed", Tip: "Another seed keeps other rows", Value: float64(read.Seed), Max: math.MaxInt32, Integer: true,
		Set: func(seed float64) { read.Seed = uint64(seed) },
	}))))
}

// imageSize edits the width and the height. Setting one makes the other fit the features, if it can.
func (d *columnsDialog) imageSize() layout.Widget {
	size := d.read.Image
	features := 0
	if size == (image.Point{}) && d.Data != nil {
		size = d.Data.Image
	}
	for _, role := range d.Roles {
		if role == dataset.Feature {
			features++
		}
	}
	side := func(id, name, tip string, own, other *int) layout.Widget {
		field := widget.Number{ID: id, Tip: tip, Value: float64(*own), Min: 1, Max: 1024, Integer: true,
			Clear: func() { d.read.Image = image.Point{} },
			Set: func(v float64) {
				if *own = int(v); *other == 0 || features%*own == 0 && !d.Table.IsFolder() {
					*other = max(1, features / *own)
				}
				d.read.Image = size
			}}
		if *own == 0 {
			field.Auto = "no images"
			field.Value = math.Floor(math.Sqrt(float64(features)))
		}
		return d.ui.Labelled(name, d.ui.Number(field))
	}
	return widget.If(d.Table != nil, widget.Stack(6, -1,
		side("files/width", "Width", "If each row is an image, its width in pixels", &size.X, &size.Y),
		side("files/height", "Height", "If each row is an image, its height in pixels", &size.Y, &size.X)))
}

func (d *columnsDialog) labelFile(reshape func(func())) layout.Widget {
	u := d.ui
	path := d.read.LabelFile
	if path != "" {
		return u.Labelled("Labels", widget.Spread(u.Tip(path, u.Label(filepath.Base(path))),
			u.IconButton("files/drop-labels", icons.NavigationClose, "Do not use this file of labels", func() { reshape(func() { d.read.LabelFile = "" }) })))
	}
	return u.Labelled("Labels", u.Button(widget.Button{ID: "files/labels", Text: "From a file…", Tip: "Take more labels from a second file, with one line for each row", Do: func() {
		d.picker.Ask(PathRequest{Title: "Open a file of labels", Verb: "Open", Types: dataTypes, Back: d.ui.Dialog, Accept: func(path string) { d.read.LabelFile = path }})
	}}))
}

// summary says which columns are used, or why the file cannot be.
func (d *columnsDialog) summary() layout.Widget {
	u := d.ui
	switch {
	case d.Err != nil:
		return u.Colored(widget.Sentence(d.Err.Error()), u.Danger, widget.Wrap)
	case d.Data == nil:
		return u.Note("Reading…")
	}
	var notes []layout.Widget
	for _, note := range d.Data.Notes {
		notes = append(notes, u.Note(note.Text))
	}
	return u.Scroll("notes", notes...)
}
