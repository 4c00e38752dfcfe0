// Package studytab is the Study tab.
package studytab

import (
	"cmp"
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
	trial    int            // A click opens this trial.
	family   int            // The parameter view shows this family of methods.
	by       int            // It is 0 if the best parameters are best by Q_reg, and 1 by Q_clas.
	explored study.Sample   // This variant and level were last seen in Explore.
	data     *study.Subject // The study concerned this data in the last frame.
	dir      string         // The study had this folder in the last frame.
}

// New returns the tab. It calls explore after it has opened one of the study's fits in the workspace.
func New(u *widget.UI, ws *workspace.Workspace, picker *files.Picker, explore func()) *Tab {
	return &Tab{ui: u, ws: ws, picker: picker, explore: explore}
}

// Layout shows one experiment's curves above the parameter view of one of its levels.
func (t *Tab) Layout() layout.Widget {
	u := t.ui
	t.ws.Study.Follow(t.ws.Sample)
	t.followExplore()
	e := t.experiment()
	shown := t.ws.Study.Shown(e)
	if shown.Data != nil {
		side := u.Scroll("study results", u.Section("study/limits", "Where each method breaks", "The levels at which each picture stays the same",
			func() layout.Widget { return t.limitSection(shown, e) }))
		return widget.Flanked(u.Line, t.studyControls(), widget.On(u.Canvas, widget.Pad(12, theme.Gap, t.curves(shown, e))), side)
	}
	side := u.Scroll("study results",
		u.Section("study/best-parameters", "Best parameters", "The winners of the search at the current level", t.bestSection),
		u.Section("study/paper-findings", "The paper's findings", "What the paper says of this experiment, and whether these results agree", t.verdictSection))
	return widget.Flanked(u.Line, t.studyControls(), func(gtx layout.Context) layout.Dimensions {
		size := gtx.Constraints.Max
		upper := image.Rect(0, 0, size.X, size.Y*11/20)
		lower := image.Rect(0, upper.Max.Y+max(1, gtx.Dp(1)), size.X, size.Y)
		widget.Fill(gtx, image.Rectangle{Max: size}, u.Line)
		widget.Within(gtx, upper, widget.On(u.Canvas, widget.Pad(12, theme.Gap, t.curves(shown, e))))
		widget.Within(gtx, lower, widget.On(u.Canvas, widget.Pad(12, theme.Gap, t.parameterView(e))))
		return layout.Dimensions{Size: size}
	}, side)
}

// followExplore takes over Explore's variant and level whenever they have changed.
func (t *Tab) followExplore() {
	setup := t.ws.History.Setup()
	now := study.Sample{Variant: cmp.Or(string(setup.Vary.Variant), setup.Info().Name), Level: t.ws.Levels.Current()}
	if (setup.Vary.Variant != "") != (t.ws.Study.Data != nil) {
		return // The level on show is not in the study's units.
	}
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
	if i < 0 || s.Data != t.data || i > 0 && s.Dir != t.dir && s.Dir != "" && !s.Reached(s.Experiments[i]) {
		i = 0
		t.showExperiment(s.Experiments[i])
	}
	t.dir = s.Dir
	t.data = s.Data
	return s.Experiments[i]
}

func (t *Tab) showExperiment(e study.Experiment) {
	t.variant = e.Variant
	t.level = e.Levels[max(0, slices.Index(e.Levels, t.ws.Study.Info(e).Start))]
}

func (t *Tab) experimentBar(shown study.Experiment) layout.Widget {
	u := t.ui
	var buttons []layout.Widget
	for _, e := range t.ws.Study.Experiments {
		buttons = append(buttons, u.Button(widget.Button{
			ID: "study/show/" + e.Variant, Text: t.ws.Study.Info(e).Title, Tip: "Show this experiment. " + t.ws.Study.Info(e).Summary, Flat: true,
			On: e.Variant == shown.Variant, Do: func() { t.showExperiment(e) },
		}))
	}
	return widget.Wrapped(theme.Tight, buttons...)
}

// curves plots each score against the level, two in a row.
func (t *Tab) curves(s *study.Study, e study.Experiment) layout.Widget {
	u := t.ui
	var rows []layout.FlexChild
	for pair := range slices.Chunk(s.Measures(), 2) {
		var charts []layout.Widget
		for _, m := range pair {
			charts = append(charts, u.Chart(t.levelChart(s, e, m)))
		}
		rows = append(rows, layout.Flexed(1, widget.Even(2*theme.Gap, charts...)))
	}
	charts := func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical}.Layout(gtx, rows...)
	}
	isQuick := t.ws.Study.Dir == ""
	if !s.Reached(e) {
		hint := "This experiment's curves appear when the run reaches it."
		if isQuick {
			hint = "Starting a quick run…"
		}
		charts = widget.Align(layout.Center, u.Label(hint, widget.Muted))
	}
	return widget.Stack(theme.Gap, 1, t.experimentBar(e), charts, u.SeriesLegend(report.Chart(s, e, s.Measures()[0]).Series),
		widget.If(isQuick, u.Note("A quick run: two trials, with the parameters that the methods choose. Run… does the whole plan, and writes a report.")))
}

func (t *Tab) levelChart(s *study.Study, e study.Experiment, m study.Measure) widget.Chart {
	c := report.Chart(s, e, m)
	if s.Data == nil {
		c.Cursor = []float64{t.level} // The parameter view shows this level.
	}
	heading := m.Task()
	if m.IsError() {
		heading += " (" + m.Title() + ")"
	}
	return widget.Chart{
		Chart: c, ID: "study/curves/" + m.String(), Heading: heading,
		Tip:   "Mean " + m.Title() + " and its standard error. Click a point to open it in Explore",
		Click: func(series, i int) { t.explorePoint(s, s.Point(e.Variant, e.Levels[i], s.Curves()[series], m)) },
	}
}

// explorePoint opens one of the trials behind a point, beside the other methods as they ran there.
func (t *Tab) explorePoint(s *study.Study, p study.Point) {
	trial := p.Trials[max(0, slices.IndexFunc(p.Trials, func(one study.Trial) bool { return one.Trial == t.trial }))]
	candidates := []study.Candidate{trial.Candidate}
	for _, method := range s.Methods {
		candidates = append(candidates, s.Chosen(p.Variant, p.Level, method, p.Measure))
	}
	t.ws.Explore(trial.Sample, candidates)
	t.explore()
	t.ws.Notices.Say(fmt.Sprintf("Trial %d of %d: %s scored %s %s here, and %s on average.", trial.Trial, s.Trials,
		study.Title(p.Method), p.Measure.Title(), widget.Format(trial.Scores[p.Measure]), widget.Format(p.Mean)))
}

func (t *Tab) limitSection(s *study.Study, e study.Experiment) layout.Widget {
	if !s.Complete(e) {
		return t.ui.Note("This appears when the experiment is complete.")
	}
	var rows []layout.Widget
	for _, limit := range s.Limits(e) {
		rows = append(rows, t.ui.Label(limit.Sentence, widget.Wrap))
	}
	return widget.Stack(theme.Gap, -1, rows...)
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
