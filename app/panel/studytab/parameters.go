package studytab

import (
	"math"
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/study/report"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/colormap"
)

// family is a set of methods whose grids can share an axis.
type family struct {
	title string
	axis  chart.Axis
	x     func(study.Candidate) float64 // It is 0 for a candidate of another family.
}

func families() []family {
	widthIf := func(steps bool) func(study.Candidate) float64 {
		return func(c study.Candidate) float64 {
			if (c.T != 0) != steps {
				return 0
			}
			return c.Sigma2
		}
	}
	return []family{
		{"k", chart.Axis{Title: "neighbours k"}, func(c study.Candidate) float64 { return float64(c.K) }},
		{"σ² and t", chart.Axis{Title: "the diffusion map's σ²", Log: true}, widthIf(true)},
		{"Kernel PCA's σ²", chart.Axis{Title: "Kernel PCA's σ²", Log: true}, widthIf(false)},
	}
}

// parameterView plots both scores over the grid, on the tuning sample of the current level.
func (t *Tab) parameterView(e study.Experiment) layout.Widget {
	u := t.ui
	levels := slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(e.Levels), t.level))))
	var names []string
	for _, level := range levels {
		names = append(names, t.levelName(e, level))
	}
	bar := []layout.Widget{
		widget.Sized(150, 0, u.Select("study/level", "The level whose parameters are shown", names, slices.Index(levels, t.level), func(i int) { t.level = levels[i] })),
		widget.Sized(0, theme.Row, widget.Middle(widget.Pad(theme.Tight, 0, u.Label("Scores against", widget.Muted)))),
	}
	for i, f := range families() {
		bar = append(bar, u.Button(widget.Button{ID: "study/family", Text: f.title, Tip: "Plot the scores against " + f.title, Flat: true, On: i == t.family, Do: func() { t.family = i }}))
	}

	tuning, err := t.ws.Study.Tuning(t.variant, t.level)
	f := families()[t.family]
	lines := f.lines(tuning)
	notice := func(text string) layout.Widget {
		return widget.Stack(theme.Gap, 1, widget.Wrapped(theme.Tight, bar...), widget.Align(layout.Center, u.Label(text, widget.Muted)))
	}
	switch {
	case err != nil:
		return notice(widget.Sentence(err.Error()))
	case tuning == nil:
		return notice("Trying every parameter at this level…")
	case len(lines) == 0:
		return notice("None of the study's methods has this parameter.")
	}
	var charts []layout.Widget
	for _, m := range t.ws.Study.Measures() {
		charts = append(charts, t.parameterChart(e, f, lines, tuning, m))
	}
	return widget.Stack(theme.Gap, 1, widget.Wrapped(theme.Tight, bar...), widget.Even(2*theme.Gap, charts...),
		u.SeriesLegend(parameterSeries(f, lines, study.QClas)),
		widget.If(lines[0][0].T != 0, u.Note("t only rescales the coordinates, so its lines may hide one another.")))
}

// lines groups the family's fits by method and t.
func (f family) lines(tuning []study.Fit) (lines [][]study.Fit) {
	for _, fit := range tuning {
		if f.x(fit.Candidate) == 0 {
			continue
		}
		i := slices.IndexFunc(lines, func(line []study.Fit) bool { return line[0].Method == fit.Method && line[0].T == fit.T })
		if i < 0 {
			i, lines = len(lines), append(lines, nil)
		}
		lines[i] = append(lines[i], fit)
	}
	return lines
}

func parameterSeries(f family, lines [][]study.Fit, m study.Measure) (all []chart.Series) {
	for i, line := range lines {
		series := report.Series(line[0].Method)
		if steps := line[0].T; steps != 0 {
			series.Name = "t = " + widget.Format(steps)
			series.Color = colormap.Viridis.At(0.15 + 0.75*float64(i)/float64(len(lines)))
			if _, repaired := study.Split(line[0].Method); repaired {
				series.Name += ", repaired"
			}
		}
		for _, fit := range line {
			score := fit.Scores[m]
			if fit.Status == study.Failed {
				score = math.NaN()
			}
			series.X, series.Y = append(series.X, f.x(fit.Candidate)), append(series.Y, score)
		}
		all = append(all, series)
	}
	return all
}

func (t *Tab) parameterChart(e study.Experiment, f family, lines [][]study.Fit, tuning []study.Fit, m study.Measure) layout.Widget {
	series, sample := parameterSeries(f, lines, m), t.tuningSample()
	var scores []float64
	for _, s := range series {
		scores = append(scores, s.Y...)
	}
	if f.axis.Log {
		f.axis.Ticks = series[0].X
	}
	return t.ui.Chart(widget.Chart{
		Tip: m.Title() + " on the tuning sample. Click a point to open it in Explore",
		ID:  "study/parameters",
		Chart: chart.Chart{
			Title: m.Title() + " on the tuning sample", Subject: t.ws.Study.Info(e).Title + " (" + t.levelName(e, t.level) + ")", Note: "Lower is better.",
			X: f.axis, Y: chart.Axis{Title: m.Title(), Max: study.Ceiling(scores)}, Series: series,
		},
		Click: func(line, i int) { t.exploreFit(sample, lines[line][i], tuning, m) },
	})
}

func (t *Tab) tuningSample() study.Sample {
	return study.Sample{Variant: t.variant, Level: t.level, Trial: study.Tuning}
}

func (t *Tab) bestCandidates(tuning []study.Fit, m study.Measure) (best []study.Candidate) {
	for _, method := range t.ws.Study.Methods {
		fit, _ := study.Best(tuning, method, m)
		best = append(best, fit.Candidate)
	}
	return best
}

func (t *Tab) bestSection() layout.Widget {
	u := t.ui
	tuning, _ := t.ws.Study.Tuning(t.variant, t.level) // The parameter view shows the error.
	by := []study.Measure{study.QReg, study.QClas}
	rows := []layout.Widget{u.Labelled("Best by", u.Select("study/best-by", "The score that the parameters are chosen by",
		[]string{by[0].Title(), by[1].Title()}, t.by, func(i int) { t.by = i }))}
	m, methods := by[t.by], t.ws.Study.Methods
	rows = append(rows, u.Table(widget.Table{
		ID: "best parameters", Rows: len(methods),
		Columns: []widget.TableColumn{{Title: "Method", Weight: 2.1}, {Title: "Parameters", Weight: 2.5}, {Title: m.Title(), Numeric: true}},
		Cell: func(row, column int) string {
			best, found := study.Best(tuning, methods[row], m)
			switch {
			case column == 0:
				method, _ := study.Split(methods[row])
				return describe.Short(study.Title(string(method)))
			case !found:
				return "…"
			case column == 1:
				return describe.Parameters(best.Options())
			}
			return widget.Format(best.Scores[m])
		},
	}))
	return widget.Stack(6, -1, append(rows, u.Button(widget.Button{
		ID: "study/use-best-parameters", Text: "Use the best parameters", Tip: "Open this level in Explore, with every method at its best", Do: widget.When(tuning != nil, func() {
			t.ws.Explore(t.tuningSample(), t.bestCandidates(tuning, m))
			t.explore()
		}),
	}))...)
}

func (t *Tab) levelName(e study.Experiment, level float64) string {
	return t.ws.Study.Info(e).LevelName + " = " + widget.Format(level)
}
