package widget

import (
	"image/color"
	"slices"
	"strconv"

	"gioui.org/layout"
)

// Table is a grid of text under a header. It scrolls if it is given less height than it needs.
type Table struct {
	ID      ID
	Columns []TableColumn
	Rows    int
	Cell    func(row, column int) string

	// The rest is optional.
	// Color gives a row's text a colour. Zero keeps the usual one.
	Color func(row int) color.NRGBA
	// Marked makes a cell stand out, and Explain gives a row a tooltip.
	Marked   func(row, column int) bool
	Explain  func(row int) string
	Selected func(row int) bool
	Click    func(row int)
	Tip      string // It says what a click does.
}

// TableColumn is a title and a share of the width, by default 1.
type TableColumn struct {
	Title   string
	Weight  float32
	Numeric bool // The column is set flush right.
}

// Table returns the control.
func (u *UI) Table(t Table) layout.Widget {
	header := t.line(func(c int, style Style) layout.Widget { return u.Label(t.Columns[c].Title, style|Muted|Small) })
	row := func(r int) layout.Widget {
		ink := u.Text
		if t.Color != nil && t.Color(r).A > 0 {
			ink = t.Color(r)
		}
		line := t.line(func(c int, style Style) layout.Widget {
			if t.Marked != nil && t.Marked(r, c) {
				return u.Colored(t.Cell(r, c), u.Accent, style|Strong)
			}
			return u.Colored(t.Cell(r, c), ink, style)
		})
		if t.Explain != nil {
			line = u.Tip(t.Explain(r), line)
		}
		if t.Click == nil {
			return line
		}
		id := t.ID + " " + strconv.Itoa(r+1)
		return u.Clickable(id, id, t.Tip, t.Selected != nil && t.Selected(r), func() { t.Click(r) }, line)
	}
	titled := slices.ContainsFunc(t.Columns, func(c TableColumn) bool { return c.Title != "" })
	return Stack(0, -1, If(titled, header), If(titled, u.Rule), u.List(t.ID, t.Rows, row))
}

func (t Table) line(cell func(column int, style Style) layout.Widget) layout.Widget {
	return Sized(0, 20, func(gtx layout.Context) layout.Dimensions {
		cells := make([]layout.FlexChild, len(t.Columns))
		for i, column := range t.Columns {
			var style Style
			if column.Numeric {
				style = End
			}
			if column.Weight == 0 {
				column.Weight = 1
			}
			cells[i] = layout.Flexed(column.Weight, Pad(2, 0, cell(i, style)))
		}
		return layout.Flex{}.Layout(gtx, cells...)
	})
}
