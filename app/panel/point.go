package panel

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"

	"gioui.org/layout"
	"gioui.org/op/paint"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// pointsPage is about rows: finding them, what one holds, and who its neighbours are.
func (w *Window) pointsPage() []layout.Widget {
	u := w.ui
	return []layout.Widget{
		u.Section("Selection", "Find rows, and save or embed those that are selected", true, w.selectionSection),
		u.Section("Overlay", "Draw how the methods see the data", true, w.overlaySection),
		u.Section("Row", "The row under the pointer, or else the pinned one", true, w.rowSection),
		u.Section("Neighbours", "The pinned row's nearest rows, before and after embedding", true, w.neighborsSection),
	}
}

const (
	exportSelectionCommand = "Selection as CSV…"
	zoomCommand            = "Zoom to the selection"
	embedSelectionCommand  = "Embed the selection alone"
)

func (w *Window) selectionCommands() []command {
	const fewestRows = 3
	selected := 0
	if w.ws.Sample != nil {
		selected = w.ws.Selection.Len()
	}
	export := func() {
		write := w.inspect.SelectionTable()
		w.save(saveRequest{title: "Export the selection as CSV", suffix: "-selection.csv", prepare: func(string) writer {
			return func(_ context.Context, out io.Writer) error { return write(out) }
		}})
	}
	return []command{
		{menu: exportMenu, title: exportSelectionCommand, tip: "Save the selected rows' features, labels and numbers", do: when(selected > 0, export)},
		{menu: viewMenu, title: zoomCommand, tip: "Magnify the selected rows, or the pinned row's neighbours, in every view", key: "Z",
			do: when(selected > 0 && w.tab == exploreTab, w.inspect.ZoomToSelection)},
		{title: embedSelectionCommand, tip: "Run the methods on the selected rows only. Undo brings back the rest",
			do: when(selected >= fewestRows, w.inspect.EmbedSelection)},
	}
}

// textButton is a command's button with a caption in place of an icon.
func (w *Window) textButton(title, text string) layout.Widget {
	b := w.button(title, nil)
	b.Text, b.Flat = text, false
	return w.ui.Button(b)
}

func (w *Window) selectionSection() layout.Widget {
	u := w.ui
	search := u.Field(widget.Field{
		Text: w.inspect.Query(), Hint: "Find a row number or label", Submit: w.inspect.Search,
		Tip: "Type a row number, a label, or column=label, and press Enter",
	})
	count := widget.Count(w.ws.Selection.Len()) + " rows"
	if w.ws.Selection.Len() == 1 {
		count = "1 row"
	}
	return widget.Column(search, widget.Spread(u.Label(count, widget.Muted),
		u.Button(w.button(zoomCommand, icons.ActionZoomIn)), w.textButton(exportSelectionCommand, "Export…"), w.textButton(embedSelectionCommand, "Embed")))
}

// rowPicture keeps a row's image between frames.
type rowPicture struct {
	sample *workspace.Sample
	row    int
	op     paint.ImageOp
}

func (w *Window) rowSection() layout.Widget {
	u, s, row := w.ui, w.ws.Sample, w.inspect.Row()
	if row < 0 {
		return u.Note("Point at a row to see it here, and click to pin it.")
	}
	values := w.rowValues(s, row)
	const mostLines, lineHeight = 12, 20
	columns := []widget.TableColumn{{}, {Numeric: true}}
	if len(values) > mostLines {
		columns = append(columns, widget.TableColumn{Weight: 0.07}) // room for the scroll bar
	}
	table := widget.Sized(0, unit.Dp(lineHeight*min(len(values), mostLines)), u.Table(widget.Table{
		Name: "values", Columns: columns, Rows: len(values),
		Cell: func(line, column int) string { return values[line][column] },
	}))
	if s.Images == nil {
		return table
	}
	picture := widget.State[rowPicture](u, "", "")
	if picture.sample != s || picture.row != row {
		*picture = rowPicture{s, row, paint.NewImageOp(s.Images.At(row))}
	}
	return widget.Line(theme.Gap, 1, widget.Sized(84, 84, widget.Picture(picture.op)), table)
}

// rowValues names the row's number, its labels, its features in their own units, and its coordinates.
func (w *Window) rowValues(s *workspace.Sample, row int) [][3]string {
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
			number(name, cmp.Or(s.Data.Raw, s.Data.X).At(row, j))
		}
	}
	if r := w.inspect.Subject(); r != nil {
		for j, v := range r.Coords.RawRowView(row) {
			number("dim"+strconv.Itoa(j+1), v)
		}
	}
	return values
}

func (w *Window) neighborsSection() layout.Widget {
	u, near := w.ui, w.inspect.Neighbors()
	switch {
	case w.inspect.Pinned() < 0:
		return u.Note("Pin one row to compare its neighbours in the input and in the embedding.")
	case near == nil:
		return u.Note("Measuring…")
	case len(near.Input) == 0:
		return u.Note("This row has a missing value, so it has no neighbours.")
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
		w.neighborList("input", "lost", u.Accent, near.Input),
		w.neighborList("embedding", "false", u.Danger, near.Embedded)))
}

func (w *Window) neighborList(space, fault string, ink color.NRGBA, list []compute.Neighbor) layout.Widget {
	u := w.ui
	lines := []layout.Widget{widget.Pad(2, 2, u.Label("In the "+space, widget.Muted|widget.Small)), u.Rule}
	for i, n := range list {
		number := strconv.Itoa(w.ws.Sample.Row(n.Row))
		line := u.Label(number)
		if !n.Kept {
			line = widget.Line(2, 1, u.Colored(number, ink, 0), u.Colored(fault+" #"+strconv.Itoa(n.RankElsewhere), ink, widget.Small|widget.End))
		}
		lines = append(lines, u.Clickable(space+" "+strconv.Itoa(i+1), "Pin this row, at a distance of "+widget.Format(n.Distance), false,
			func() { w.ws.Selection.Select(scene.Select(n.Row)) }, widget.Sized(0, 20, widget.Middle(widget.Pad(2, 0, line)))))
	}
	return widget.Stack(0, -1, lines...)
}
