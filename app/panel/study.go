package panel

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/colormap"
)

// studyView is the part of the study that its tab shows.
type studyView struct {
	variant  string
	level    float64
	trial    int          // that a click opens
	family   int          // of methods, in the parameter view
	by       int          // 0 if the best parameters are best by Q_reg, and 1 by Q_clas
	explored study.Sample // the variant and level last seen in Explore
	dir      string       // the study's folder in the last frame
}

// studyPage shows one experiment's curves above the parameter view of one of its levels.
func (w *Window) studyPage() layout.Widget {
	u := w.ui
	w.followExplore()
	e := w.experiment()
	side := u.Scroll("study results",
		u.Section("Best parameters", "The winners of the search at the current level", true, w.bestSection),
		u.Section("The paper's findings", "What the paper says of this experiment, and whether these results agree", true, w.verdictSection))

	return func(gtx layout.Context) layout.Dimensions {
		size, line := gtx.Constraints.Max, max(1, gtx.Dp(1))
		left, right, split := gtx.Dp(controlsWidth), size.X-gtx.Dp(inspectorWidth), size.Y*11/20
		widget.Fill(gtx, image.Rect(left, 0, right, size.Y), u.Line)
		widget.Within(gtx, image.Rect(0, 0, left, size.Y), w.studyControls())
		widget.Within(gtx, image.Rect(right, 0, size.X, size.Y), side)
		pane := func(top, bottom int, content layout.Widget) {
			area := image.Rect(left+line, top, right-line, bottom)
			widget.Fill(gtx, area, u.Canvas)
			widget.Within(gtx, area, widget.Pad(12, theme.Gap, content))
		}
		pane(0, split, w.curves(e))
		pane(split+line, size.Y, w.parameterView(e))
		return layout.Dimensions{Size: size}
	}
}

// followExplore takes over Explore's variant and level whenever they have changed.
func (w *Window) followExplore() {
	v, now := &w.studyView, study.Sample{Variant: w.ws.History.Setup().Info().Name, Level: w.ws.Levels.Current()}
	planned := slices.ContainsFunc(w.ws.Study.Experiments, func(e study.Experiment) bool { return e.Variant == now.Variant })
	if now != v.explored && planned {
		v.variant, v.level = now.Variant, now.Level
	}
	v.explored = now
}

// experiment returns the one on show. It moves to the first if the study lacks
// it, or if a run was just started or opened that has yet to reach it.
func (w *Window) experiment() study.Experiment {
	s, v := w.ws.Study, &w.studyView
	i := slices.IndexFunc(s.Experiments, func(e study.Experiment) bool { return e.Variant == v.variant })
	if i < 0 || i > 0 && s.Dir != v.dir && s.Dir != "" && !s.Reached(s.Experiments[i]) {
		i = 0
		w.showExperiment(s.Experiments[i])
	}
	v.dir = s.Dir
	return s.Experiments[i]
}

func (w *Window) showExperiment(e study.Experiment) {
	w.studyView.variant, w.studyView.level = e.Variant, e.Levels[max(0, slices.Index(e.Levels, e.Info().DefaultLevel))]
}

func (w *Window) experimentBar(shown study.Experiment) layout.Widget {
	u := w.ui
	var buttons []layout.Widget
	for _, e := range w.ws.Study.Experiments {
		buttons = append(buttons, u.Button(widget.Button{
			Text: e.Info().Title, Tip: "Show this experiment. " + e.Info().Summary, Flat: true,
			On: e.Variant == shown.Variant, Do: func() { w.showExperiment(e) },
		}))
	}
	return widget.Wrapped(theme.Tight, buttons...)
}

// curves plots both scores against the level, and says so while there is nothing to plot.
func (w *Window) curves(e study.Experiment) layout.Widget {
	u, s := w.ui, w.ws.Study
	charts := widget.Even(2*theme.Gap, w.studyChart(e, study.QClas), w.studyChart(e, study.QReg))
	if !s.Reached(e) {
		hint := "This experiment's curves appear when the run reaches it."
		if s.Dir == "" {
			hint = "Press Run… to compute both scores at every level."
		}
		charts = widget.Align(layout.Center, u.Label(hint, widget.Muted))
	}
	return widget.Stack(theme.Gap, 1, w.experimentBar(e), charts, u.SeriesLegend(w.studySeries(e, study.QClas)))
}

func (w *Window) studyChart(e study.Experiment, m study.Measure) layout.Widget {
	s := w.ws.Study.Study
	return w.ui.Chart(widget.Chart{
		Tip:    "Mean " + measures()[m].title + " and its standard error. Click a point to open it in Explore",
		X:      widget.Axis{Title: e.Info().LevelName, Ticks: e.Levels, Log: e.Logarithmic()},
		Y:      widget.Axis{Title: m.Task() + ": " + measures()[m].title, Max: s.Ceiling(e, m)},
		Series: w.studySeries(e, m), Cursor: []float64{w.studyView.level},
		Click: func(series, i int) { w.explorePoint(s.Point(e.Variant, e.Levels[i], s.Curves()[series], m)) },
	})
}

// studySeries has one series for each curve, with a gap at each level that has no trial yet.
func (w *Window) studySeries(e study.Experiment, m study.Measure) (all []widget.Series) {
	for _, curve := range w.ws.Study.Curves() {
		series := w.emptySeries(curve)
		for _, level := range e.Levels {
			p := w.ws.Study.Point(e.Variant, level, curve, m)
			series.X, series.Y, series.Error = append(series.X, level), append(series.Y, p.Mean), append(series.Error, p.StdErr)
		}
		all = append(all, series)
	}
	return all
}

func (w *Window) emptySeries(curve string) widget.Series {
	if curve == study.Floor {
		return widget.Series{Name: study.Title(curve), Color: w.ui.Muted, Kind: widget.Dashed}
	}
	return widget.Series{Name: study.Title(curve), Color: w.studyColor(curve)}
}

// studyColor is the method's colour, and a shade of it for the repaired form.
func (w *Window) studyColor(curve string) color.NRGBA {
	method, repaired := study.Split(curve)
	if repaired {
		return colormap.Mix(methodColor(method), w.ui.Text, 0.45)
	}
	return methodColor(method)
}

// explorePoint opens one of the trials behind a point, beside the other methods at their best.
func (w *Window) explorePoint(p study.Point) {
	t := p.Trials[max(0, slices.IndexFunc(p.Trials, func(t study.Trial) bool { return t.Trial == w.studyView.trial }))]
	tuning := w.ws.Study.Fits(study.Sample{Variant: p.Variant, Level: p.Level, Trial: study.Tuning})
	w.exploreFit(t.Sample, t.Fit, tuning, p.Measure)
	w.ws.Notices.Say(fmt.Sprintf("Trial %d of %d: %s scored %s %s here, and %s on average.", t.Trial, w.ws.Study.Trials,
		study.Title(p.Method), measures()[p.Measure].title, widget.Format(t.Scores[p.Measure]), widget.Format(p.Mean)))
}

func (w *Window) exploreFit(sample study.Sample, fit study.Fit, tuning []study.Fit, m study.Measure) {
	w.ws.Explore(sample, append([]study.Candidate{fit.Candidate}, w.bestCandidates(tuning, m)...))
	w.tab = exploreTab
}

func (w *Window) verdictSection() layout.Widget {
	u, e := w.ui, w.experiment()
	if !w.ws.Study.Complete(e) {
		return u.Note("The verdicts appear when this experiment is complete.")
	}
	var rows []layout.Widget
	for _, v := range w.ws.Study.Verdicts() {
		if v.Variant == e.Variant {
			ink := map[study.Outcome]color.NRGBA{study.Agrees: u.Accent, study.Partly: u.Warning, study.Disagrees: u.Danger, study.Untested: u.Muted}
			rows = append(rows, u.Tip(v.Rule, widget.Stack(0, -1,
				u.Label(v.Claim, widget.Wrap), u.Colored(sentence(string(v.Outcome)), ink[v.Outcome], widget.Strong))))
		}
	}
	return widget.Stack(theme.Gap, -1, rows...)
}
