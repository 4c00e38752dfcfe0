// Package scores is the table of scores under the views, and the verdict that it ends in.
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

// Table compares the methods' scores and times.
type Table struct {
	ui *widget.UI
	ws *workspace.Workspace
}

// New returns the table.
func New(u *widget.UI, ws *workspace.Workspace) *Table { return &Table{u, ws} }

// lines lists the table's rows. They are there before their values, so that nothing moves when those come.
func (t *Table) lines() []describe.Measure {
	s := t.ws.Sample
	lines := describe.Measures(s)
	trust := []describe.Measure{describe.Shuffled, describe.Stability}
	if s != nil && t.ws.Verdict.Ruling(s).Sampled > 0 {
		trust = slices.Insert(trust, 0, describe.SampledKept)
	}
	kept := slices.IndexFunc(lines, func(m describe.Measure) bool { return m.Name == describe.NeighborsKept.Name })
	lines = slices.Insert(lines, kept+1, trust...)
	elapsed := describe.Measure{Name: timeName, Tip: describe.TimeTip(t.ws), Of: func(s workspace.Score) float64 { return s.Seconds }}
	if t.ws.History.Setup().Timed {
		elapsed.Better = -1
		return slices.Insert(lines, 0, elapsed)
	}
	return append(lines, elapsed)
}

const timeName = "Time"

func text(m describe.Measure, v *workspace.View) string {
	switch {
	case v.Stale || m.Text(v) == "":
		return "–"
	case m.Name == timeName:
		return widget.Duration(v.Result.Embedding.Elapsed)
	}
	return m.Text(v)
}

// best spells the best of some views' scores. It is empty for a baseline, or if there is nothing to compare.
func best(m describe.Measure, views []*workspace.View) string {
	views = slices.DeleteFunc(slices.Clone(views), func(v *workspace.View) bool { return v.Stale || m.Text(v) == "" })
	if m.Better == 0 || len(views) < 2 {
		return ""
	}
	return text(m, slices.MaxFunc(views, func(a, b *workspace.View) int {
		return m.Better * cmp.Compare(m.Of(a.Result.Score()), m.Of(b.Result.Score()))
	}))
}

// These are the widths of the table's parts. The scroll bar has a gap of its own.
const (
	shortNames, fullNames unit.Dp = 116, 150
	roomyColumn           unit.Dp = 110
)

// columnWidth is the least that holds a view's title and scores.
func columnWidth(v *workspace.View) unit.Dp {
	const number, letter = 46, 6.4
	return min(roomyColumn, max(number, letter*unit.Dp(len(describe.Short(v.Title)))))
}

// LeastWidth is that below which the table's text is cut short.
func (t *Table) LeastWidth() unit.Dp {
	width := shortNames + theme.Gap
	for _, v := range t.ws.Grid.Views {
		width += columnWidth(v)
	}
	return width
}

// Layout draws the table, with the best score of each row marked.
func (t *Table) Layout(gtx layout.Context) layout.Dimensions {
	views, lines := slices.Clone(t.ws.Grid.Views), t.lines()
	count := unit.Dp(max(1, len(views)))
	width := min(gtx.Metric.PxToDp(gtx.Constraints.Max.X), fullNames+theme.Gap+roomyColumn*count)
	spare := max(0, width-t.LeastWidth())
	narrow := spare < fullNames-shortNames
	columns := []widget.TableColumn{{Weight: float32(shortNames)}}
	if !narrow {
		columns[0] = widget.TableColumn{Title: "Arrows point to better", Weight: float32(fullNames)}
		spare -= fullNames - shortNames
	}
	for _, v := range views {
		columns = append(columns, widget.TableColumn{Title: describe.Short(v.Title), Numeric: true, Weight: float32(columnWidth(v) + spare/count)})
	}
	columns = append(columns, widget.TableColumn{Weight: float32(theme.Gap)})
	bests := make([]string, len(lines))
	for row, m := range lines {
		bests[row] = best(m, views)
	}
	cell := func(row, column int) string {
		switch m := lines[row]; {
		case column > len(views):
			return ""
		case column > 0:
			return text(m, views[column-1])
		case narrow:
			return m.Name + m.Arrow()
		default:
			return m.Title() + m.Arrow()
		}
	}
	return widget.Align(layout.NW, widget.Sized(width, 0, t.ui.Table(widget.Table{
		ID: "scores", Columns: columns, Rows: len(lines), Cell: cell,
		Marked:  func(row, column int) bool { return bests[row] != "" && cell(row, column) == bests[row] },
		Explain: func(row int) string { return lines[row].Tip },
	})))(gtx)
}
