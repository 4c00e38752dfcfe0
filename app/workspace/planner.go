package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// mostTasks bounds the running tasks, with those that are cancelled and have yet to stop.
const mostTasks = 14

// errCancelled is a view's error after the user stopped its work.
var errCancelled = errors.New("stopped before it finished")

// planner decides which work runs: what the Setup lacks most urgently, and nothing else.
type planner struct {
	look      *Look
	scheduler *Scheduler
	loader    *loader
	history   *History
	levels    *Levels
	grid      *Grid
	scores    *Scores

	running map[taskKey]*Job
	// failed remembers errors for as long as their tasks are wanted, so that they are not tried again.
	failed map[taskKey]error
}

type taskKey struct {
	stage  stage
	sample compute.SampleKey
	// on is the sample that the work is done on, once that is loaded.
	on     *Sample
	recipe recipe
}

type stage int

const (
	loading stage = iota
	embedding
	placing
	detailing
)

func loadKey(sample compute.SampleKey) taskKey { return taskKey{stage: loading, sample: sample} }

func (s *Sample) taskKey(at stage, r recipe) taskKey { return taskKey{at, s.key, s, r} }

// task is work for another goroutine. Most leave their outcome in the
// cache; the others return what the workspace's goroutine must do with it.
type task struct {
	key  taskKey
	work func(context.Context) (finish func(), err error)
}

// plan starts and cancels work, and tells the views what they have and wait for.
// current is the Setup's sample, or nil while it loads, and shown is the last one loaded.
func (p *planner) plan(current, shown *Sample) {
	oneAtATime := p.history.setup.Timed || shown.large()
	var ahead []float64
	if !oneAtATime {
		ahead = p.levels.adjacent()
	}
	p.hold(shown, ahead)
	wanted := p.wanted(current, ahead)
	for key, job := range p.running {
		if !slices.ContainsFunc(wanted, func(t task) bool { return t.key == key }) {
			job.Cancel()
		}
	}
	for _, t := range wanted {
		mayRun := !oneAtATime || len(p.running) == 0 || t.key.stage == loading
		if mayRun && p.running[t.key] == nil && len(p.running) < mostTasks {
			p.begin(t)
		}
	}
	p.inform(current)
}

func (p *planner) begin(t task) {
	p.running[t.key] = start(p.scheduler, t.work, func(finish func(), err error) {
		delete(p.running, t.key)
		switch {
		case err == nil && finish != nil:
			finish()
		case err != nil && !errors.Is(err, context.Canceled):
			if p.failed[t.key] = err; t.key.stage == detailing {
				p.scheduler.notices.Fail(fmt.Errorf("judging an embedding: %w", err))
			}
		}
	})
}

func (p *planner) inform(s *Sample) {
	for _, v := range p.grid.All() {
		v.latest = s.result(v.recipe)
		v.awaited = loadKey(p.history.key)
		if s != nil {
			v.awaited = s.taskKey(embedding, v.recipe)
			v.undiagnosed = p.failed[s.taskKey(detailing, v.recipe)] != nil
		}
		v.Job = p.running[v.awaited]
		v.Err = p.failed[v.awaited]
	}
	p.grid.embedding = slices.ContainsFunc(slices.Collect(maps.Keys(p.running)), func(key taskKey) bool { return key.stage == embedding })
	p.grid.refresh()
	for _, v := range p.grid.All() {
		v.Placement = v.Result.placement(p.history.setup.Placed)
	}
}

// hold tells the cache what is in use or about to be, so that only the rest counts against its budget.
func (p *planner) hold(shown *Sample, ahead []float64) {
	cache, placed := p.loader.Cache, p.history.setup.Placed
	held := map[*compute.Cache][]any{cache: p.scores.keys()}
	if shown != nil {
		held[cache] = append(held[cache], sampleKey{shown.key, shown.saved})
	}
	for _, level := range slices.Concat([]float64{p.levels.Current()}, ahead, p.levels.sweep) {
		key := p.history.keyAt(level)
		held[cache] = append(held[cache], p.loader.key(key))
		if s := p.loader.find(key); s != nil {
			held[s.cache] = append(held[s.cache], placementKey{path: placed})
			for _, r := range p.recipes(s) {
				result := s.result(r)
				held[s.cache] = append(held[s.cache], r, detailsKey{result}, placementKey{placed, result})
			}
		}
	}
	cache.Hold(held)
}

// wanted lists the most urgent of the missing work: the pictures, then the new
// rows in them, then their details, and then the other levels.
func (p *planner) wanted(current *Sample, ahead []float64) (tasks []task) {
	relevant := map[taskKey]bool{}
	defer maps.DeleteFunc(p.failed, func(key taskKey, _ error) bool { return !relevant[key] })
	lacks := func(missing []task) bool {
		tasks = slices.DeleteFunc(missing, func(t task) bool {
			relevant[t.key] = true
			return p.failed[t.key] != nil
		})
		return len(tasks) > 0
	}
	lacksLevel := func(level float64) bool { return lacks(p.pictures(p.loader.find(p.history.keyAt(level)), level)) }
	if lacks(p.pictures(current, p.levels.Current())) || current == nil || lacks(p.placements(current)) || lacks(p.details(current)) {
		return tasks
	}
	for l := p.levels; len(l.sweep) > 0; l.sweep = l.sweep[1:] {
		if lacksLevel(l.sweep[0]) {
			return tasks
		}
	}
	if slices.ContainsFunc(ahead, lacksLevel) {
		return tasks
	}
	return nil
}

// recipes lists what is computed for a sample, the quickest first.
func (p *planner) recipes(s *Sample) []recipe {
	recipes := []recipe{p.grid.Input.recipe}
	for _, v := range p.grid.Views {
		if v.Options.Method == compute.PCA {
			recipes = slices.Insert(recipes, 1, v.recipe)
		} else {
			recipes = append(recipes, v.recipe)
		}
	}
	if s.HasFloor() && len(p.levels.All()) > 0 {
		recipes = append(recipes, recipe{origin: fromSheet})
	}
	return recipes
}

// pictures lists the work that a level lacks before it can be shown. Its sample is nil if that has yet to be loaded.
func (p *planner) pictures(s *Sample, level float64) (tasks []task) {
	if s == nil {
		key, pipeline, color := p.loader.key(p.history.keyAt(level)), p.history.setup.At(level), p.look.Color
		return []task{{loadKey(key.data), func(ctx context.Context) (func(), error) { return nil, p.loader.load(ctx, key, pipeline, color) }}}
	}
	for _, r := range p.recipes(s) {
		if result := s.result(r); result != nil {
			p.scores.record(r, result)
			continue
		}
		// Aligning a large cloud would hold up a frame, so the worker does it.
		var shown *scene.Cloud
		if i := slices.IndexFunc(p.grid.Views, func(v *View) bool { return v.recipe == r }); i >= 0 {
			if v := p.grid.Views[i]; v.Result != nil && v.Result.Sample.key.SameRows(s.key) {
				shown = v.Cloud
			}
		}
		tasks = append(tasks, task{s.taskKey(embedding, r), func(ctx context.Context) (func(), error) {
			_, err := s.cache.Get(p.scheduler.withDrafts(ctx, s, shown), r, func(ctx context.Context) (any, int64, error) {
				result, err := r.compute(ctx, s)
				if err != nil {
					return nil, 0, err
				}
				if shown != nil && s.large() {
					result.ahead = alignment{shown, result.cloud.AlignedTo(shown)}
				}
				return result, result.bytes(), nil
			})
			return nil, err
		}})
	}
	return tasks
}

// detailsKey is the key of a result's details. While they are held, so are the graphs that the next view's diagnosis needs.
type detailsKey struct{ *Result }

// details lists the findings and scores that are missing, the focused view's first.
func (p *planner) details(s *Sample) (tasks []task) {
	views := slices.Clone(p.grid.Views)
	if i := slices.Index(views, p.grid.Focused()); i > 0 {
		views[0], views[i] = views[i], views[0]
	}
	for _, v := range views {
		recipe := v.recipe
		if r := s.result(recipe); r != nil && !r.Detailed {
			tasks = append(tasks, task{s.taskKey(detailing, recipe), func(ctx context.Context) (func(), error) {
				found, err := s.cache.Get(ctx, detailsKey{r}, func(ctx context.Context) (any, int64, error) {
					d, err := r.detail(ctx)
					return d, r.bytes(), err // Its key keeps the result alive.
				})
				return func() {
					r.details = found.(details)
					p.scores.record(recipe, r)
				}, err
			}})
		}
	}
	return tasks
}
