// Package scores is the table under the views, for data that has no levels.
package scores

import (
	"cmp"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Table compares the methods' times and scores.
type Table struct {
	ui *widget.UI
	ws *workspace.Workspace
}

// New returns the table.
func New(u *widget.UI, ws *workspace.Workspace) *Table { return &Table{u, ws} }

// Layout draws the table.
func (t *Table) Layout(gtx layout.Context) layout.Dimensions {
	u, ws := t.ui, t.ws
	type line struct {
		name string
		text func(*workspace.View) string
	}
	lines := []line{{"Time", func(v *workspace.View) string {
		if v.Result == nil || v.Result.Embedding == nil {
			return ""
		}
		return widget.Duration(v.Result.Embedding.Elapsed)
	}}}
	narrow := gtx.Constraints.Max.X < gtx.Dp(unit.Dp(270+72*len(ws.Grid.Views)))
	for i, m := range describe.Measures() {
		if narrow {
			m.Title = m.Short
		}
		// Rows are there before their values, so that the views above keep their size.
		if s := ws.Sample; i >= 2 || s != nil && (i == 0 && s.Data.Class != nil || i == 1 && s.Data.Target != nil) {
			lines = append(lines, line{m.Title, m.Text})
		}
	}
	columns := []widget.TableColumn{{Weight: 1.6}}
	for _, v := range ws.Grid.Views {
		columns = append(columns, widget.TableColumn{Title: describe.Short(v.Title), Numeric: true})
	}
	views := slices.Clone(ws.Grid.Views)
	table := u.Table(widget.Table{ID: "scores", Columns: columns, Rows: len(lines), Cell: func(row, column int) string {
		if column == 0 {
			return lines[row].name
		} else if v := views[column-1]; !v.Stale {
			return cmp.Or(lines[row].text(v), "–")
		}
		return "–"
	}})
	timed := u.Toggle("scores/time-each-alone", "Time each alone", "Run the methods one at a time with nothing shared, so that their times can be compared",
		ws.History.Setup().Timed, func(on bool) { ws.History.Change(func(s *workspace.Setup) { s.Timed = on }) })
	title := u.Label("Times and scores", widget.Strong)
	if narrow {
		columns[0].Weight = 0.8
		return widget.Pad(12, theme.Gap, widget.Column(widget.Spread(title, timed), table))(gtx)
	}
	width := unit.Dp(150 + 110*len(views))
	return widget.Pad(12, theme.Gap, widget.Line(2*theme.Gap, 1,
		widget.Sized(124, 0, widget.Column(title, timed)),
		widget.Align(layout.W, widget.Sized(width, 0, table))))(gtx)
}
