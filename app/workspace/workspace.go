// Package workspace holds what is open, selected and running in a window, as
// plain data and actions. Each part of a Workspace owns one kind of state.
//
// The user edits a Setup. After each edit, and each time some work ends, the
// workspace lists the work that the Setup still lacks, cancels whatever else is
// running and starts the rest. So there is no queue, and the newest request wins.
//
// A Workspace and its parts belong to one goroutine, which calls Update whenever it is woken.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
)

// The state of a window is what a project stores.
type (
	// State is all that is needed to bring a window back.
	State = project.State
	// Setup says what is computed.
	Setup = project.Setup
	// Look says how it is shown.
	Look = project.Look
)

// Workspace wires the parts of one window together, and has the actions that span several of them.
type Workspace struct {
	// Look may be changed directly. The Setup is changed through History.
	Look Look
	// Sample is the data last loaded. It is nil at first, and lags behind the Setup while the next one loads.
	Sample *Sample

	Scheduler   *Scheduler
	Notices     *Notices
	History     *History
	Levels      *Levels
	Grid        *Grid
	Selection   *Selection
	Colors      *Colors
	Pseudotime  *Pseudotime
	Scenes      *Scenes
	Scores      *Scores
	Verdict     *Verdict
	Search      *Search
	Study       *Study
	Document    *Document
	Preferences *Preferences

	loader  *loader
	planner *planner
	// fallback is what to go back to if the data that is loading fails.
	fallback checkpoint
	// askedColor is the launch's colour, until there is data to check it against.
	askedColor string
}

type checkpoint struct {
	state   State
	project openProject
}

// New starts computing what a launch asks for. Any goroutine may call wake, if
// it is not nil, to ask for an Update.
func New(l Launch, wake func()) (*Workspace, error) {
	w := &Workspace{Scheduler: newScheduler(wake), Preferences: loadPreferences(l), askedColor: l.Color}
	w.Notices = &w.Scheduler.notices
	w.Preferences.scheduler = w.Scheduler
	w.loader = newLoader(l)
	w.History = &History{changed: w.apply, leaving: w.checkpoint, travelled: func() { w.Levels.Play(false) }}
	w.Grid = newGrid(&w.Look, w.Scheduler)
	w.Levels = &Levels{history: w.History, grid: w.Grid, shown: &w.Sample, now: &w.Scheduler.now, replan: w.reconcile}
	w.Verdict = &Verdict{look: &w.Look, grid: w.Grid, levels: w.Levels, replan: w.reconcile, idleRows: l.IdleRows}
	w.Search = &Search{history: w.History, levels: w.Levels, scheduler: w.Scheduler}
	w.Selection = &Selection{Hover: -1, look: &w.Look}
	w.Pseudotime = &Pseudotime{look: &w.Look, history: w.History, grid: w.Grid, scheduler: w.Scheduler}
	w.Colors = &Colors{look: &w.Look, grid: w.Grid, scheduler: w.Scheduler, pseudotime: w.Pseudotime, verdict: w.Verdict}
	w.Scenes = &Scenes{look: &w.Look, history: w.History, grid: w.Grid, selection: w.Selection, colors: w.Colors}
	w.Scores = &Scores{cache: w.loader.Cache, history: w.History, levels: w.Levels, grid: w.Grid}
	w.Study = &Study{scheduler: w.Scheduler, runner: compute.Runner{Processor: l.Processor, Content: w.loader.Content}}
	w.Document = newDocument(l.Preferences, w)
	w.planner = &planner{
		look: &w.Look, scheduler: w.Scheduler, loader: w.loader, history: w.History, levels: w.Levels, grid: w.Grid, scores: w.Scores,
		verdict: w.Verdict, idleRows: l.IdleRows, spareBytes: float64(compute.MemoryLimit()) / 8,
		running: map[taskKey]runningTask{}, failed: map[taskKey]error{},
	}
	state, saved, err := l.state(w.Scheduler.ctx)
	if err = cmp.Or(err, w.Study.start(l.Study)); err != nil {
		w.Close()
		return nil, err
	}
	if saved != nil {
		w.resume(saved, state, l.Pipeline.Source.Path)
	} else {
		w.Restore(state)
		w.History.clear()
	}
	return w, nil
}

// Update takes in finished work, and plays on.
func (w *Workspace) Update(now time.Time) {
	if w.Scheduler.deliver(now) {
		w.reconcile()
	}
	w.Levels.advance()
}

// Await updates the workspace, with no window to do it and with its clock stopped, until done reports true or no work is left.
func (w *Workspace) Await(ctx context.Context, done func() bool) error {
	s := w.Scheduler
	for w.Update(s.now); !done() && !s.Idle(); w.Update(s.now) {
		select {
		case <-s.posted:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Settle waits for all work, for a picture that nobody will watch being made.
// It fails if the data, the chosen colours or every one of the embeddings did.
func (w *Workspace) Settle(ctx context.Context) error {
	message, views := &w.Notices.Message, &w.Grid.Views
	if err := cmp.Or(w.Await(ctx, func() bool { return message.Err != nil }), message.Err); err != nil {
		return err
	}
	if len(*views) > 0 && !slices.ContainsFunc(*views, func(v *View) bool { return v.Err == nil }) {
		return (*views)[0].Err
	}
	return nil
}

// Close cancels all work, keeps any unsaved changes for the next window, and waits for the work to stop.
func (w *Workspace) Close() {
	w.Scheduler.cancel()
	w.Document.close()
	w.Scheduler.workers.Wait()
}

// Processor is where pairwise work runs.
func (w *Workspace) Processor() *compute.Processor { return w.loader.Processor }

// Large reports whether the data is so large that nothing is computed ahead.
func (w *Workspace) Large() bool { return w.Sample.large() }

// Loaded reports whether the data that the Setup names has been loaded.
func (w *Workspace) Loaded() bool { return w.Sample != nil && w.Sample.key == w.History.key }

// State returns a copy of the state.
func (w *Workspace) State() State {
	s := State{Setup: w.History.Setup(), Look: w.Look.Clone(), Selection: w.Selection.Rows()}
	s.Look.Finding = w.Selection.finding()
	return s
}

// Cancel stops the work that a view waits for. It stays stopped until Retry or a change.
func (w *Workspace) Cancel(v *View) {
	w.Levels.Play(false)
	if v.Stale {
		w.planner.failed[v.awaited] = errCancelled
	}
	w.reconcile()
}

// Retry starts again whatever failed or was cancelled.
func (w *Workspace) Retry() {
	clear(w.planner.failed)
	w.reconcile()
}

// apply follows a change of the Setup.
func (w *Workspace) apply(before compute.SampleKey) {
	if !before.SameRows(w.History.key) {
		w.Selection.Members = nil
		w.Selection.Hover = -1
		w.Levels.player = player{}
		clear(w.Look.Cameras)
		clear(w.Look.Axes)
		w.Pseudotime.Clear()
		w.Verdict.asked = nil
	}
	w.Search.job.Cancel()
	w.Grid.arrange(w.History.setup)
	w.reconcile()
}

// checkpoint notes the state to go back to if the next data cannot be loaded.
func (w *Workspace) checkpoint() {
	if w.Loaded() {
		w.fallback = checkpoint{w.State(), w.Document.openProject}
	}
}

// reconcile brings the views, the cache and the running work in line with the Setup.
func (w *Workspace) reconcile() {
	if err := w.planner.failed[loadKey(w.History.key)]; err != nil {
		w.abandon(err)
		return
	}
	s := w.loader.find(w.History.key)
	if s != nil && s != w.Sample {
		w.adopt(s)
	}
	w.planner.plan(s, w.Sample)
	w.Selection.refresh(w.Grid.Focused())
}

// adopt makes a sample the current one.
func (w *Workspace) adopt(s *Sample) {
	path := s.Source.Path
	if isNew := w.Sample == nil || path != w.Sample.Source.Path; isNew && path != "" && s.saved == nil && !w.loader.pipes.has(path) {
		w.Preferences.Remember(path)
	}
	w.Sample = s
	w.Selection.limit(s.Data.Len())
	w.verify(s)
	if err := s.Palette.check(w.askedColor); err != nil && w.Notices.Message.Err == nil {
		w.Notices.Fail(err)
	}
	w.askedColor = ""
}

// abandon goes back to the last data that could be loaded, or else to the roll.
func (w *Workspace) abandon(err error) {
	clear(w.planner.failed)
	if source := w.History.setup.Reading(); source.Path != "" {
		err = &RefusedError{source, err}
	}
	if !errors.Is(err, errCancelled) {
		w.Notices.Fail(err)
		w.Notices.Message.Offers = w.offers(w.History.Setup(), "", RemediesOf(err))
	}
	back := w.fallback
	if w.Sample == nil {
		back.state.Setup = Setup{Pipeline: compute.Pipeline{}.Normal(), Methods: gridOf(usualMethods(compute.Source{}))}
		back.project.saved = new(back.state)
	} else {
		w.loader.reinstate(w.Sample)
	}
	w.History.revert(back.state.Setup)
	w.restoreLook(back.state)
	w.Document.openProject = back.project
}
