package studytab

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
)

// studyControls is the Study tab's left-hand panel.
func (t *Tab) studyControls() layout.Widget {
	u := t.ui
	return u.Scroll("study controls",
		u.Section("study/run-section", "Run", "Start, pause or open a study", t.runSection),
		u.Section("study/plan", "Plan", "What the study covers", t.planSection))
}

func (t *Tab) runSection() layout.Widget {
	u, ws, s := t.ui, t.ws, t.ws.Study
	run := widget.Button{ID: "study/run", Text: "Run…", Icon: icons.AVPlayArrow, Tip: "Choose a folder, and run the study in it", Primary: true, Do: func() {
		t.picker.Ask(files.PathRequest{Title: "Run the study in a folder", Verb: "Run", Name: "unroll-study", Folders: true, Accept: ws.Study.Run})
	}}
	status := fmt.Sprintf("%.0f%% done", math.Floor(100*s.Done()))
	switch {
	case s.Running():
		run = widget.Button{ID: "study/run", Text: "Pause", Icon: icons.AVPause, Tip: "Stop for now. What is done is kept", Do: widget.When(!s.Pausing(), s.Pause)}
		if s.Left >= time.Second {
			status += fmt.Sprintf(", about %v left", s.Left.Round(time.Second))
		}
	case s.Finished():
		run.Do, run.Primary, status = nil, false, "Finished"
	case s.Dir != "":
		run.Text = "Resume"
		run.Tip = "Go on where the study stopped"
		run.Do = func() { ws.Study.Run(s.Dir) }
		status = "Paused, " + status
	}
	open := widget.Button{ID: "study/open", Text: "Open…", Tip: "Show a study that this tab or 'unroll study' made", Do: widget.When(!s.Running(), func() {
		t.picker.Ask(files.PathRequest{Title: "Open a study's folder", Verb: "Open", Folders: true, Accept: ws.Study.Open})
	})}
	fresh := widget.Button{ID: "study/new", Text: "New", Tip: "Plan another study. This one stays in its folder", Do: widget.When(s.Dir != "" && !s.Running(), s.PlanUsual)}
	about := "The experiments of Mysling, Hauberg and Pedersen: each method is tuned on one sample of each level, then scored on fresh ones."
	if s.Data != nil {
		about = "Makes " + s.Data.Name + " harder by degrees, to find where each method's picture breaks. The methods keep the parameters that they chose."
	}
	rows := []layout.Widget{
		u.Note(about),
		widget.Wrapped(theme.Tight, u.Button(run), u.Button(open), u.Button(fresh)),
	}
	if s.Dir != "" {
		rows = append(rows, u.Progress(s.Done()), u.Label(status), u.Tip(s.Dir, u.Pair("Folder", filepath.Base(s.Dir))), t.troubleNote(),
			u.Labelled("Open trial", u.Number(widget.Number{
				ID: "study/open-trial", Tip: "Which of a point's samples a click on it opens", Value: float64(min(max(t.trial, 1), s.Trials)),
				Min: 1, Max: float64(s.Trials), Integer: true, Set: func(trial float64) { t.trial = int(trial) },
			})))
	}
	return widget.Stack(6, -1, rows...)
}

// troubleNote counts the failed and degenerate fits, if there are any.
func (t *Tab) troubleNote() layout.Widget {
	var troubles []string
	counts := t.ws.Study.TrialStatuses()
	for _, status := range study.Troubles() {
		if counts[status] > 0 {
			troubles = append(troubles, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return widget.If(len(troubles) > 0, t.ui.Note("The means include fits that were not sound: "+strings.Join(troubles, ", ")+"."))
}

// planSection can be edited until the study has a folder.
func (t *Tab) planSection() layout.Widget {
	u, ws, s := t.ui, t.ws, t.ws.Study
	replan := func(edit func(*study.Protocol)) {
		p := s.Protocol
		edit(&p)
		ws.Study.Plan(p, s.Experiments)
	}
	toggle := func(id, text, tip string, on bool, set func(bool)) layout.Widget {
		if s.Dir != "" {
			set = nil
		}
		return u.Toggle(id, text, tip, on, set)
	}
	number := func(name string, n widget.Number, field func(*study.Protocol) *int) layout.Widget {
		n.Value, n.Integer = float64(*field(&s.Protocol)), true
		if s.Dir != "" {
			return u.Tip(n.Tip, u.Pair(name, widget.Count(int(n.Value))))
		}
		n.Set = func(v float64) { replan(func(p *study.Protocol) { *field(p) = int(v) }) }
		return u.Labelled(name, u.Number(n))
	}

	rows := []layout.Widget{
		number("Trials", widget.Number{ID: "study/trials", Tip: "Fresh samples at each level", Min: 1, Max: study.MaxTrials},
			func(p *study.Protocol) *int { return &p.Trials }),
		number("Points n", widget.Number{ID: "study/points", Tip: "Points in a sample, except in the roll's density experiment. Smaller data is used whole", Min: study.MinRows, Max: 20_000, Step: 500},
			func(p *study.Protocol) *int { return &p.N }),
	}
	for _, e := range s.Usual() {
		others := slices.DeleteFunc(slices.Clone(s.Experiments), func(other study.Experiment) bool { return other.Variant == e.Variant })
		rows = append(rows, toggle("study/include/"+e.Variant, s.Info(e).Title, "Include the "+e.Variant+" experiment", len(others) < len(s.Experiments), func(on bool) {
			if on {
				others = append(others, e)
			}
			ws.Study.Plan(s.Protocol, others)
		}))
	}
	methods := func() (items []widget.Item) {
		for _, name := range study.AllMethods() {
			others := slices.DeleteFunc(slices.Clone(s.Methods), func(other string) bool { return other == name })
			on := len(others) < len(s.Methods)
			if !on {
				others = append(others, name)
			}
			items = append(items, widget.Item{Text: study.Title(name), Tip: "Add this curve, or take it out", Checked: on,
				Do: widget.When(s.Dir == "", func() { replan(func(p *study.Protocol) { p.Methods = others }) })})
		}
		return items
	}
	return widget.Column(append(rows, u.Menu(widget.Button{ID: "study/methods", Text: "Methods", Tip: "The methods that the study compares"}, methods))...)
}
