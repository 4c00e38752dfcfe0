package inspector

import (
	"fmt"
	"image/color"
	"math"
	"strconv"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// pointsPage is about rows: finding them, what one holds, and who its neighbours are.
func (ins *Panel) pointsPage() []layout.Widget {
	u := ins.ui
	return []layout.Widget{
		u.Section("inspector/selection", "Selection", "Find rows, and save or embed those that are selected", ins.selectionSection),
		u.Section("inspector/overlay", "Overlay", "Draw how the methods see the data", ins.overlaySection),
		u.Section("inspector/pseudotime", "Pseudotime", "Order the rows along a process that starts at one of them", ins.pseudotimeSection),
		u.Section("inspector/row", "Row", "The row under the pointer, or else the pinned one", ins.rowSection),
		u.Section("inspector/neighbours", "Neighbours", "The pinned row's nearest rows, before and after embedding", ins.neighborsSection),
	}
}

// SelectionCommands lists what can be done with the selected rows. Zooming needs the views to be on show.
func (ins *Panel) SelectionCommands(viewsShow bool) []command.Command {
	const fewestRows = 3
	selected := 0
	if ins.ws.Sample != nil {
		selected = ins.ws.Selection.Len()
	}
	export := func() {
		ins.picker.Save(files.SaveRequest{Title: "Export the selection as CSV", Suffix: "-selection.csv", Prepare: files.Plain(ins.inspect.SelectionTable())})
	}
	return []command.Command{
		{ID: "export-selection", Menu: command.Export, Title: "Selection as CSV…", Tip: "Save the selected rows' features, labels and numbers", Do: widget.When(selected > 0, export)},
		{ID: "zoom-to-selection", Menu: command.View, Title: "Zoom to the selection", Tip: "Magnify the selected rows, or the pinned row's neighbours, in every view", Key: "Z",
			Do: widget.When(selected > 0 && viewsShow, ins.inspect.ZoomToSelection)},
		{ID: "embed-selection", Title: "Embed the selection alone", Tip: "Run the methods on the selected rows only. Undo brings back the rest",
			Do: widget.When(selected >= fewestRows, ins.inspect.EmbedSelection)},
	}
}

func (ins *Panel) selectionSection() layout.Widget {
	u := ins.ui
	search := u.Field(widget.Field{
		ID:   "inspector/search",
		Text: ins.inspect.Query(), Hint: "Find a row number or label", Submit: ins.inspect.Search,
		Tip: "Type a row number, a label, or column=label, and press Enter",
	})
	count := widget.Count(ins.ws.Selection.Len()) + " rows"
	if ins.ws.Selection.Len() == 1 {
		count = "1 row"
	}
	commands := ins.SelectionCommands(true)
	return widget.Column(search, widget.Spread(u.Label(count, widget.Muted),
		u.Button(command.Find(commands, "zoom-to-selection").Button(icons.ActionZoomIn)),
		u.Button(command.Find(commands, "export-selection").Raised(nil, "Export…")),
		u.Button(command.Find(commands, "embed-selection").Raised(nil, "Embed"))),
		widget.If(ins.ws.Selection.Len() > 1, u.Button(widget.Button{ID: "inspector/explain", Text: "What sets them apart?", Tip: "List the features in which these rows differ from the rest",
			Do: func() {
				ins.ws.Look.Page = inspect.FeaturesPage
				u.Unfold(contrastsID)
			}})))
}

func (ins *Panel) rowSection() layout.Widget {
	u := ins.ui
	s := ins.ws.Sample
	row := ins.inspect.Row()
	if row < 0 {
		return u.Note("Point at a row to see it here, and click to pin it.")
	}
	values := ins.rowValues(s, row)
	const mostLines, lineHeight = 12, 20
	columns := []widget.TableColumn{{}, {Numeric: true}}
	if len(values) > mostLines {
		columns = append(columns, widget.TableColumn{Weight: 0.07}) // The scroll bar lies over this one.
	}
	table := widget.Sized(0, unit.Dp(lineHeight*min(len(values), mostLines)), u.Table(widget.Table{
		ID: "values", Columns: columns, Rows: len(values),
		Cell: func(line, column int) string { return values[line][column] },
	}))
	return widget.Line(theme.Gap, 1, describe.Picture(u, "inspector/picture", s, row, 84), table)
}

// rowValues names the row's number, its labels, its features in their own units, and its coordinates.
func (ins *Panel) rowValues(s *workspace.Sample, row int) [][3]string {
	const mostFeatures = 1000
	values := [][3]string{{"Row", strconv.Itoa(s.Row(row))}}
	number := func(name string, v float64) {
		text := "missing"
		if !math.IsNaN(v) {
			text = strconv.FormatFloat(v, 'g', 6, 64)
		}
		values = append(values, [3]string{name, text})
	}
	for _, label := range s.Data.Labels {
		if label.Text != nil {
			values = append(values, [3]string{label.Name, label.Text[row]})
		} else {
			number(label.Name, label.Numbers[row])
		}
	}
	if s.Images == nil {
		for j, name := range s.Data.Features[:min(len(s.Data.Features), mostFeatures)] {
			number(name, s.Data.Original().At(row, j))
		}
	}
	if r := ins.inspect.Subject(); r != nil {
		for j, v := range r.Coords.RawRowView(row) {
			number("dim"+strconv.Itoa(j+1), v)
		}
	}
	return values
}

func (ins *Panel) neighborsSection() layout.Widget {
	u := ins.ui
	near := ins.inspect.Neighbors()
	switch {
	case ins.inspect.Pinned() < 0:
		return u.Note("Pin one row to compare its neighbours in the input and in the embedding.")
	case near == nil:
		return u.Note("Measuring…")
	case len(near.Input) == 0:
		return u.Note("This row has no neighbours: a value is missing, or the level removes it.")
	}
	changed := 0
	for _, n := range near.Input {
		if !n.Kept {
			changed++
		}
	}
	summary := fmt.Sprintf("%d of %d are kept. A lost one (◇) is near only in the input, and a false one (×) only in the embedding. # is its rank in the other.",
		len(near.Input)-changed, len(near.Input))
	return widget.Column(u.Note(summary), widget.Even(theme.Gap,
		ins.neighborList("input", "lost", u.Accent, near.Input),
		ins.neighborList("embedding", "false", u.Danger, near.Embedded)))
}

func (ins *Panel) neighborList(space, fault string, ink color.NRGBA, list []compute.Neighbor) layout.Widget {
	u := ins.ui
	lines := []layout.Widget{widget.Pad(2, 2, u.Label("In the "+space, widget.Muted|widget.Small)), u.Rule}
	for i, n := range list {
		number := strconv.Itoa(ins.ws.Sample.Row(n.Row))
		line := u.Label(number)
		if !n.Kept {
			line = widget.Line(2, 1, u.Colored(number, ink, 0), u.Colored(fault+" #"+strconv.Itoa(n.RankElsewhere), ink, widget.Small|widget.End))
		}
		id := space + " " + strconv.Itoa(i+1)
		lines = append(lines, u.Clickable(id, id, "Pin this row, at a distance of "+widget.Format(n.Distance), false,
			func() { ins.ws.Selection.Select(scene.Select(n.Row)) }, widget.Sized(0, 20, widget.Middle(widget.Pad(2, 0, line)))))
	}
	return widget.Stack(0, -1, lines...)
}
