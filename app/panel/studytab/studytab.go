// Package studytab is the Study tab.
package studytab

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/study/report"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Tab runs a study and shows its results.
type Tab struct {
	ui      *widget.UI
	ws      *workspace.Workspace
	picker  *files.Picker
	explore func()

	// The part of the study that is on show.
	variant  string
	level    float64
	trial    int          // that a click opens
	family   int          // of methods, in the parameter view
	by       int          // 0 if the best parameters are best by Q_reg, and 1 by Q_clas
	explored study.Sample // the variant and level last seen in Explore
	dir      string       // the study's folder in the last frame
}

// New returns the tab. It calls explore after it has opened one of the study's fits in the workspace.
func New(u *widget.UI, ws *workspace.Workspace, picker *files.Picker, explore func()) *Tab {
	return &Tab{ui: u, ws: ws, picker: picker, explore: explore}
}

// Layout shows one experiment's curves above the parameter view of one of its levels.
func (t *Tab) Layout() layout.Widget {
	u := t.ui
	t.followExplore()
	e := t.experiment()
	side := u.Scroll("study results",
		u.Section("study/best-parameters", "Best parameters", "The winners of the search at the current level", t.bestSection),
		u.Section("study/paper-findings", "The paper's findings", "What the paper says of this experiment, and whether these results agree", t.verdictSection))

	return widget.Flanked(u.Line, t.studyControls(), func(gtx layout.Context) layout.Dimensions {
		size := gtx.Constraints.Max
		upper := image.Rect(0, 0, size.X, size.Y*11/20)
		lower := image.Rect(0, upper.Max.Y+max(1, gtx.Dp(1)), size.X, size.Y)
		widget.Fill(gtx, image.Rectangle{Max: size}, u.Line)
		widget.Within(gtx, upper, widget.On(u.Canvas, widget.Pad(12, theme.Gap, t.curves(e))))
		widget.Within(gtx, lower, widget.On(u.Canvas, widget.Pad(12, theme.Gap, t.parameterView(e))))
		return layout.Dimensions{Size: size}
	}, side)
}

// followExplore takes over Explore's variant and level whenever they have changed.
func (t *Tab) followExplore() {
	now := study.Sample{Variant: t.ws.History.Setup().Info().Name, Level: t.ws.Levels.Current()}
	planned := slices.ContainsFunc(t.ws.Study.Experiments, func(e study.Experiment) bool { return e.Variant == now.Variant })
	if now != t.explored && planned {
		t.variant, t.level = now.Variant, now.Level
	}
	t.explored = now
}

// experiment returns the one on show. It moves to the first if the study lacks
// it, or if a run was just started or opened that has yet to reach it.
func (t *Tab) experiment() study.Experiment {
	s := t.ws.Study
	i := slices.IndexFunc(s.Experiments, func(e study.Experiment) bool { return e.Variant == t.variant })
	if i < 0 || i > 0 && s.Dir != t.dir && s.Dir != "" && !s.Reached(s.Experiments[i]) {
		i = 0
		t.showExperiment(s.Experiments[i])
	}
	t.dir = s.Dir
	return s.Experiments[i]
}

func (t *Tab) showExperiment(e study.Experiment) {
	t.variant, t.level = e.Variant, e.Levels[max(0, slices.Index(e.Levels, e.Info().DefaultLevel))]
}

func (t *Tab) experimentBar(shown study.Experiment) layout.Widget {
	u := t.ui
	var buttons []layout.Widget
	for _, e := range t.ws.Study.Experiments {
		buttons = append(buttons, u.Button(widget.Button{
			ID: "study/show/" + e.Variant, Text: e.Info().Title, Tip: "Show this experiment. " + e.Info().Summary, Flat: true,
			On: e.Variant == shown.Variant, Do: func() { t.showExperiment(e) },
		}))
	}
	return widget.Wrapped(theme.Tight, buttons...)
}

// curves plots both scores against the level, and says so while there is nothing to plot.
func (t *Tab) curves(e study.Experiment) layout.Widget {
	u, s := t.ui, t.ws.Study
	classes := t.levelChart(e, study.QClas)
	charts := widget.Even(2*theme.Gap, u.Chart(classes), u.Chart(t.levelChart(e, study.QReg)))
	if !s.Reached(e) {
		hint := "This experiment's curves appear when the run reaches it."
		if s.Dir == "" {
			hint = "Press Run… to compute both scores at every level."
		}
		charts = widget.Align(layout.Center, u.Label(hint, widget.Muted))
	}
	return widget.Stack(theme.Gap, 1, t.experimentBar(e), charts, u.SeriesLegend(classes.Series))
}

func (t *Tab) levelChart(e study.Experiment, m study.Measure) widget.Chart {
	s := t.ws.Study.Study
	c := report.Chart(s, e, m)
	c.Cursor = []float64{t.level}
	return widget.Chart{
		Chart: c, ID: "study/curves", Heading: m.Task() + ": " + m.Title(),
		Tip:   "Mean " + m.Title() + " and its standard error. Click a point to open it in Explore",
		Click: func(series, i int) { t.explorePoint(s.Point(e.Variant, e.Levels[i], s.Curves()[series], m)) },
	}
}

// explorePoint opens one of the trials behind a point, beside the other methods at their best.
func (t *Tab) explorePoint(p study.Point) {
	trial := p.Trials[max(0, slices.IndexFunc(p.Trials, func(one study.Trial) bool { return one.Trial == t.trial }))]
	tuning := t.ws.Study.Fits(study.Sample{Variant: p.Variant, Level: p.Level, Trial: study.Tuning})
	t.exploreFit(trial.Sample, trial.Fit, tuning, p.Measure)
	t.ws.Notices.Say(fmt.Sprintf("Trial %d of %d: %s scored %s %s here, and %s on average.", trial.Trial, t.ws.Study.Trials,
		study.Title(p.Method), p.Measure.Title(), widget.Format(trial.Scores[p.Measure]), widget.Format(p.Mean)))
}

func (t *Tab) exploreFit(sample study.Sample, fit study.Fit, tuning []study.Fit, m study.Measure) {
	t.ws.Explore(sample, append([]study.Candidate{fit.Candidate}, t.bestCandidates(tuning, m)...))
	t.explore()
}

func (t *Tab) verdictSection() layout.Widget {
	u, e := t.ui, t.experiment()
	if !t.ws.Study.Complete(e) {
		return u.Note("The verdicts appear when this experiment is complete.")
	}
	var rows []layout.Widget
	for _, v := range t.ws.Study.Verdicts() {
		if v.Variant == e.Variant {
			ink := map[study.Outcome]color.NRGBA{study.Agrees: u.Accent, study.Partly: u.Warning, study.Disagrees: u.Danger, study.Untested: u.Muted}
			rows = append(rows, u.Tip(v.Rule, widget.Stack(0, -1,
				u.Label(v.Claim, widget.Wrap), u.Colored(widget.Sentence(string(v.Outcome)), ink[v.Outcome], widget.Strong))))
		}
	}
	return widget.Stack(theme.Gap, -1, rows...)
}
