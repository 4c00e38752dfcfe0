package panel

import (
	"math"
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/colormap"
)

// family is a set of methods whose grids can share an axis.
type family struct {
	title string
	axis  widget.Axis
	x     func(study.Candidate) float64 // 0 for a candidate of another family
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
		{"k", widget.Axis{Title: "neighbours k"}, func(c study.Candidate) float64 { return float64(c.K) }},
		{"σ² and t", widget.Axis{Title: "the diffusion map's σ²", Log: true}, widthIf(true)},
		{"Kernel PCA's σ²", widget.Axis{Title: "Kernel PCA's σ²", Log: true}, widthIf(false)},
	}
}

// parameterView plots both scores over the grid, on the tuning sample of the current level.
func (w *Window) parameterView(e study.Experiment) layout.Widget {
	u, v := w.ui, &w.studyView
	levels := slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(e.Levels), v.level))))
	var names []string
	for _, level := range levels {
		names = append(names, e.Info().LevelName+" = "+widget.Format(level))
	}
	bar := []layout.Widget{
		widget.Sized(150, 0, u.Select("The level whose parameters are shown", names, slices.Index(levels, v.level), func(i int) { v.level = levels[i] })),
		widget.Sized(0, theme.Row, widget.Middle(widget.Pad(theme.Tight, 0, u.Label("Scores against", widget.Muted)))),
	}
	for i, f := range families() {
		bar = append(bar, u.Button(widget.Button{Text: f.title, Tip: "Plot the scores against " + f.title, Flat: true, On: i == v.family, Do: func() { v.family = i }}))
	}

	tuning, err := w.ws.Study.Tuning(v.variant, v.level)
	f := families()[v.family]
	lines := f.lines(tuning)
	notice := func(text string) layout.Widget {
		return widget.Stack(theme.Gap, 1, widget.Wrapped(theme.Tight, bar...), widget.Align(layout.Center, u.Label(text, widget.Muted)))
	}
	switch {
	case err != nil:
		return notice(sentence(err.Error()))
	case tuning == nil:
		return notice("Trying every parameter at this level…")
	case len(lines) == 0:
		return notice("None of the study's methods has this parameter.")
	}
	var charts []layout.Widget
	for _, m := range study.Measures() {
		charts = append(charts, w.parameterChart(f, lines, tuning, m))
	}
	return widget.Stack(theme.Gap, 1, widget.Wrapped(theme.Tight, bar...), widget.Even(2*theme.Gap, charts...),
		u.SeriesLegend(w.parameterSeries(f, lines, study.QClas)),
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

func (w *Window) parameterSeries(f family, lines [][]study.Fit, m study.Measure) (all []widget.Series) {
	for i, line := range lines {
		series := w.emptySeries(line[0].Method)
		if t := line[0].T; t != 0 {
			series.Name, series.Color = "t = "+widget.Format(t), colormap.Viridis.At(0.15+0.75*float64(i)/float64(len(lines)))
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

func (w *Window) parameterChart(f family, lines [][]study.Fit, tuning []study.Fit, m study.Measure) layout.Widget {
	series, sample := w.parameterSeries(f, lines, m), w.tuningSample()
	var scores []float64
	for _, s := range series {
		scores = append(scores, s.Y...)
	}
	if f.axis.Log {
		f.axis.Ticks = series[0].X
	}
	return w.ui.Chart(widget.Chart{
		Tip: measures()[m].title + " on the tuning sample. Click a point to open it in Explore",
		X:   f.axis, Y: widget.Axis{Title: measures()[m].title, Max: study.Ceiling(scores)}, Series: series,
		Click: func(line, i int) { w.exploreFit(sample, lines[line][i], tuning, m) },
	})
}

func (w *Window) tuningSample() study.Sample {
	return study.Sample{Variant: w.studyView.variant, Level: w.studyView.level, Trial: study.Tuning}
}

func (w *Window) bestCandidates(tuning []study.Fit, m study.Measure) (best []study.Candidate) {
	for _, method := range w.ws.Study.Methods {
		fit, _ := study.Best(tuning, method, m)
		best = append(best, fit.Candidate)
	}
	return best
}

func (w *Window) bestSection() layout.Widget {
	u, v := w.ui, &w.studyView
	tuning, _ := w.ws.Study.Tuning(v.variant, v.level) // the parameter view shows the error
	by := []study.Measure{study.QReg, study.QClas}
	rows := []layout.Widget{u.Labelled("Best by", u.Select("The score that the parameters are chosen by",
		[]string{measures()[by[0]].title, measures()[by[1]].title}, v.by, func(i int) { v.by = i }))}
	m, methods := by[v.by], w.ws.Study.Methods
	rows = append(rows, u.Table(widget.Table{
		Name: "best parameters", Rows: len(methods),
		Columns: []widget.TableColumn{{Title: "Method", Weight: 2.6}, {Title: "Parameters", Weight: 2}, {Title: measures()[m].title, Numeric: true}},
		Cell: func(row, column int) string {
			best, found := study.Best(tuning, methods[row], m)
			switch {
			case column == 0:
				method, _ := study.Split(methods[row])
				return shortName(study.Title(string(method)))
			case !found:
				return "…"
			case column == 1:
				return usedParameters(best.Options(0))
			}
			return widget.Format(best.Scores[m])
		},
	}))
	return widget.Stack(6, -1, append(rows, u.Button(widget.Button{
		Text: "Use the best parameters", Tip: "Open this level in Explore, with every method at its best", Do: when(tuning != nil, func() {
			w.ws.Explore(w.tuningSample(), w.bestCandidates(tuning, m))
			w.tab = exploreTab
		}),
	}))...)
}
