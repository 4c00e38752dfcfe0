package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

const (
	// largeRows is the size above which methods run one at a time and no level is computed ahead.
	largeRows = 10_000
	// mostTasks bounds the running tasks, with those that are cancelled and have yet to stop.
	mostTasks = 14
)

type resultKey struct {
	source sourceKey
	recipe recipe
}

type taskKey struct {
	resultKey
	stage stage
}

type stage int

const (
	loading stage = iota
	cooking
	detailing
	placing
)

// task is work for another goroutine. It returns what the workspace's own must do with the outcome.
type task struct {
	key  taskKey
	work func(context.Context) (store func(), err error)
}

// reconcile brings the views, the cache and the running work in line with the Setup.
func (w *Workspace) reconcile() {
	if err := w.failed[w.loadKey(w.key)]; err != nil {
		w.abandon(err)
		return
	}
	if s := w.cache.find(w.key); s != nil {
		w.cache.use(s)
		w.adopt(s)
	}
	wanted := w.wanted()
	for key, job := range w.running {
		if !slices.ContainsFunc(wanted, func(t task) bool { return t.key == key }) {
			job.Cancel()
		}
	}
	limit := mostTasks
	if w.setup.Timed || w.Large() {
		limit = 1
	}
	for _, t := range wanted {
		if w.running[t.key] == nil && (len(w.running) < limit || t.key.stage == loading && len(w.running) < mostTasks) {
			w.begin(t)
		}
	}
	w.refreshViews()
	needed := []sourceKey{w.key}
	for _, level := range append(w.adjacentLevels(), w.player.sweep[:min(1, len(w.player.sweep))]...) {
		needed = append(needed, w.key.at(level))
	}
	w.cache.trim(needed, w.recipes(nil))
}

// Large reports whether the data is so large that results come one at a time.
func (w *Workspace) Large() bool { return w.Sample != nil && w.Sample.Data.Len() > largeRows }

func (w *Workspace) begin(t task) {
	w.running[t.key] = start(w, t.work, func(store func(), err error) {
		delete(w.running, t.key)
		if err == nil {
			store()
		} else if !errors.Is(err, context.Canceled) {
			w.failed[t.key] = err
			if t.key.stage == detailing {
				w.Fail(fmt.Errorf("judging an embedding: %w", err))
			}
		}
	})
}

// abandon goes back to the last data that could be loaded, or else to the roll.
func (w *Workspace) abandon(err error) {
	clear(w.failed)
	if w.setup.Source.Path != "" {
		err = &RefusedError{w.setup.Source, err}
	}
	if !errors.Is(err, errCancelled) {
		w.Fail(err)
	}
	back := w.loaded
	if w.Sample == nil {
		back.Setup = Setup{Source: Source{}.normal(), Methods: gridOf(nil)}
	} else {
		w.cache.use(w.Sample)
	}
	if last := len(w.undo) - 1; last >= 0 && reflect.DeepEqual(w.undo[last], back.Setup) {
		w.undo = w.undo[:last]
	}
	w.apply(back.Setup)
	w.restoreLook(back)
}

// wanted lists the most urgent of the missing work: the pictures, then their
// details, then the other levels. Failures are remembered for as long as they matter.
func (w *Workspace) wanted() []task {
	relevant := map[taskKey]bool{}
	defer maps.DeleteFunc(w.failed, func(key taskKey, _ error) bool { return !relevant[key] })
	untried := func(tasks []task) []task {
		return slices.DeleteFunc(tasks, func(t task) bool {
			relevant[t.key] = true
			return w.failed[t.key] != nil
		})
	}
	if tasks := untried(w.pictures(w.Level())); len(tasks) > 0 {
		return tasks
	}
	if tasks := untried(w.placements()); len(tasks) > 0 {
		return tasks
	}
	if tasks := untried(w.details()); len(tasks) > 0 {
		return tasks
	}
	for p := &w.player; len(p.sweep) > 0; p.sweep = p.sweep[1:] {
		if tasks := untried(w.pictures(p.sweep[0])); len(tasks) > 0 {
			return tasks
		}
	}
	for _, level := range w.adjacentLevels() {
		if tasks := untried(w.pictures(level)); len(tasks) > 0 {
			return tasks
		}
	}
	return nil
}

func (w *Workspace) loadKey(source sourceKey) taskKey {
	return taskKey{resultKey{source: source}, loading}
}

// recipes lists what is computed for a sample, the quickest first. A nil sample may have a sheet.
func (w *Workspace) recipes(s *Sample) []recipe {
	recipes := []recipe{w.Input.recipe}
	for _, v := range w.Views {
		if v.Options.Method == compute.PCA {
			recipes = slices.Insert(recipes, 1, v.recipe)
		} else {
			recipes = append(recipes, v.recipe)
		}
	}
	if s == nil || s.HasFloor() && len(w.Levels()) > 0 {
		recipes = append(recipes, recipe{origin: fromSheet})
	}
	return recipes
}

// pictures lists the work that a level lacks before it can be shown.
func (w *Workspace) pictures(level float64) (tasks []task) {
	key := w.key.at(level)
	s := w.cache.find(key)
	if s == nil {
		source := w.setup.Source
		source.Spec.Level = level
		return []task{w.loadTask(key, source)}
	}
	for _, r := range w.recipes(s) {
		if s.results[r] != nil {
			continue
		}
		shown := w.largeCloud(r)
		tasks = append(tasks, task{taskKey{resultKey{key, r}, cooking}, func(ctx context.Context) (func(), error) {
			result, err := r.cook(ctx, s)
			if err == nil && shown != nil {
				result.ahead = alignment{shown, result.cloud.AlignedTo(shown)}
			}
			return func() {
				s.results[r] = result
				w.record(resultKey{key, r}, result)
			}, err
		}})
	}
	return tasks
}

func (w *Workspace) loadTask(key sourceKey, source Source) task {
	// Data that is loaded already serves any metric and any subset of its rows.
	var whole *dataset.Dataset
	for _, s := range w.cache.samples {
		if len(s.Source.Rows) == 0 && s.key.spec == key.spec && s.key.path == key.path && s.key.read == key.read {
			whole = s.Data
		}
	}
	color := w.Look.Color
	return task{w.loadKey(key), func(ctx context.Context) (func(), error) {
		s, err := w.load(ctx, source, whole)
		if err == nil {
			s.prepareColors(color)
		}
		return func() { w.cache.use(s) }, err
	}}
}

// details lists the findings and scores that are missing, the focused view's first.
func (w *Workspace) details() (tasks []task) {
	views := slices.Clone(w.Views)
	if i := slices.Index(views, w.Focused()); i > 0 {
		views[0], views[i] = views[i], views[0]
	}
	for _, v := range views {
		if r := w.Sample.results[v.recipe]; r != nil && !r.Detailed {
			key := resultKey{w.key, v.recipe}
			tasks = append(tasks, task{taskKey{key, detailing}, func(ctx context.Context) (func(), error) {
				findings, scores, err := r.detail(ctx)
				scored := scoredRows(scores)
				return func() {
					r.Findings, r.Scores, r.scored, r.Detailed = findings, scores, scored, true
					w.record(key, r)
				}, err
			}})
		}
	}
	return tasks
}
