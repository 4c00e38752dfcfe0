package panel

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gioui.org/layout"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// measure is one of the four scores.
type measure struct {
	short, title, tip string
	scaled            bool // whether it has the target's units, or else lies from 0 to 1
	of                func(*compute.Scores) float64
}

func measures() []measure {
	return []measure{
		{"Q_clas", "Q_clas", "Share of points whose nearest neighbour in the embedding has another class. Lower is better", false,
			func(s *compute.Scores) float64 { return s.QClas }},
		{"Q_reg", "Q_reg", "Error in predicting the target, such as the roll's angle θ, linearly from the embedding. Lower is better", true,
			func(s *compute.Scores) float64 { return s.QReg }},
		{"Trust", "Trustworthiness", "Falls from 1 when neighbours in the embedding are far apart in the input", false,
			func(s *compute.Scores) float64 { return s.Trustworthiness }},
		{"Cont", "Continuity", "Falls from 1 when neighbours in the input are far apart in the embedding", false,
			func(s *compute.Scores) float64 { return s.Continuity }},
	}
}

// text spells a view's score, or returns "" if it has none.
func (m measure) text(v *workspace.View) string {
	if v.Result == nil || v.Result.Scores == nil || math.IsNaN(m.of(v.Result.Scores)) {
		return ""
	}
	switch value := m.of(v.Result.Scores); {
	case !m.scaled:
		return strconv.FormatFloat(value, 'f', 3, 64)
	case value >= 0.1 && value < 100:
		return strconv.FormatFloat(value, 'f', 2, 64)
	default:
		return widget.Format(value)
	}
}

// scoreTable compares the methods' times and scores, for data that has no levels.
func (w *Window) scoreTable(gtx layout.Context) layout.Dimensions {
	u, ws := w.ui, w.ws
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
	for i, m := range measures() {
		if narrow {
			m.title = m.short
		}
		// Rows are there before their values, so that the views above keep their size.
		if s := ws.Sample; i >= 2 || s != nil && (i == 0 && s.Data.Class != nil || i == 1 && s.Data.Target != nil) {
			lines = append(lines, line{m.title, m.text})
		}
	}
	columns := []widget.TableColumn{{Weight: 1.6}}
	for _, v := range ws.Grid.Views {
		columns = append(columns, widget.TableColumn{Title: shortTitle(v), Numeric: true})
	}
	views := slices.Clone(ws.Grid.Views)
	table := u.Table(widget.Table{Name: "scores", Columns: columns, Rows: len(lines), Cell: func(row, column int) string {
		if column == 0 {
			return lines[row].name
		} else if v := views[column-1]; !v.Stale {
			return cmp.Or(lines[row].text(v), "–")
		}
		return "–"
	}})
	timed := u.Toggle("Time each alone", "Run the methods one at a time with nothing shared, so that their times can be compared",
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
