package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// mostTasks bounds the running tasks, with those that are cancelled and have yet to stop.
const mostTasks = 14

// patience is how long a picture may hold up the details of the others.
const patience = 500 * time.Millisecond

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
	verdict   *Verdict
	// idleRows is the most rows for which the curves are filled in unasked.
	idleRows int
	// spareBytes bounds the memory that the running tasks take beside the largest of them.
	spareBytes float64

	running map[taskKey]runningTask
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
	filling
	judging
)

func loadKey(sample compute.SampleKey) taskKey { return taskKey{stage: loading, sample: sample} }

func (s *Sample) taskKey(at stage, r recipe) taskKey { return taskKey{at, s.key, s, r} }

// task is work for another goroutine. Most leave their outcome in the
// cache; the others return what the workspace's goroutine must do with it.
type task struct {
	key  taskKey
	work func(context.Context) (finish func(), err error)
}

// bytes estimates the memory that a task takes. Its details may embed again, so they take as much as the picture.
func (k taskKey) bytes() float64 {
	if k.on == nil || k.stage == judging {
		return 0
	}
	return k.recipe.footprint(k.on)
}

type runningTask struct {
	*Job
	// overdue says that it has run for longer than the planner's patience.
	overdue bool
}

// plan starts and cancels work, and tells the views what they have and wait for.
// current is the Setup's sample, or nil while it loads, and shown is the last one loaded.
func (p *planner) plan(current, shown *Sample) {
	var ahead []float64
	if !p.history.setup.Timed && !shown.large() {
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
		if p.running[t.key].Job == nil && p.admits(t.key) {
			p.begin(t)
		}
	}
	p.inform(current)
}

// admits reports whether there is room for one more task. One of any size
// may run, and beside it as many as fit in the spare bytes, so a small task passes a large one.
func (p *planner) admits(key taskKey) bool {
	if len(p.running) >= mostTasks || p.history.setup.Timed && len(p.running) > 0 && key.stage != loading {
		return false
	}
	total, largest := key.bytes(), key.bytes()
	for other := range p.running {
		total += other.bytes()
		largest = max(largest, other.bytes())
	}
	return total-largest <= p.spareBytes
}

func (p *planner) begin(t task) {
	var job *Job
	timer := time.AfterFunc(patience, func() {
		p.scheduler.Post(func() {
			if p.running[t.key].Job == job {
				p.running[t.key] = runningTask{job, true}
			}
		})
	})
	job = start(p.scheduler, t.work, func(finish func(), err error) {
		timer.Stop()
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
	p.running[t.key] = runningTask{Job: job}
}

func (p *planner) inform(s *Sample) {
	for _, v := range p.grid.All() {
		v.latest = s.result(v.recipe)
		v.awaited = loadKey(p.history.key)
		if s != nil {
			v.awaited = s.taskKey(embedding, v.recipe)
			v.undiagnosed = p.failed[s.taskKey(detailing, v.recipe)] != nil
		}
		v.Job = p.running[v.awaited].Job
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
	for _, level := range append(ahead, p.levels.Current()) {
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

// wanted lists the most urgent of the missing work: the pictures, then the new rows in them and their
// details, and then, for quick methods before slow ones, the adjacent levels, the curves and the verdict.
func (p *planner) wanted(current *Sample, ahead []float64) (tasks []task) {
	relevant := map[taskKey]bool{}
	defer maps.DeleteFunc(p.failed, func(key taskKey, _ error) bool { return !relevant[key] })
	lacks := func(missing []task) bool {
		tasks = append(tasks, slices.DeleteFunc(missing, func(t task) bool {
			relevant[t.key] = true
			return p.failed[t.key] != nil
		})...)
		return len(tasks) > 0
	}
	lacks(p.pictures(current, p.levels.Current()))
	if current == nil || !current.large() && !p.allOverdue(tasks) {
		return tasks
	}
	if lacks(slices.Concat(p.placements(current), p.details(current))) {
		if p.allOverdue(tasks) {
			lacks(p.judgements(current, false))
		}
		return tasks
	}
	for _, slow := range []bool{false, true} {
		for _, level := range ahead {
			missing := p.pictures(p.loader.find(p.history.keyAt(level)), level)
			if lacks(slices.DeleteFunc(missing, func(t task) bool { return t.key.recipe.slow() != slow })) {
				return tasks
			}
		}
		if lacks(p.curves(current, slow)) {
			return tasks[:min(len(tasks), fillers(current))]
		}
		if lacks(p.judgements(current, slow)) {
			return tasks
		}
	}
	p.levels.sweeping = false
	return nil
}

// allOverdue says whether some tasks have held up less urgent ones for long enough.
func (p *planner) allOverdue(tasks []task) bool {
	return !slices.ContainsFunc(tasks, func(t task) bool { return !p.running[t.key].overdue })
}

// recipes lists what is computed for a sample, the quickest first.
func (p *planner) recipes(s *Sample) []recipe {
	recipes := []recipe{p.grid.Input.recipe}
	for _, v := range p.grid.Views {
		if MethodInfo(v.Options.Method).Linear {
			recipes = slices.Insert(recipes, 1, v.recipe)
		} else {
			recipes = append(recipes, v.recipe)
		}
	}
	if s.HasTruth() && !s.large() {
		recipes = append(recipes, recipe{origin: fromSheet})
	}
	return recipes
}

// pictures lists the work that a level lacks before it can be shown. Its sample is nil if that has yet to be loaded.
func (p *planner) pictures(s *Sample, level float64) (tasks []task) {
	if s == nil {
		key := p.loader.key(p.history.keyAt(level))
		pipeline := p.history.setup.At(level)
		color := p.look.Color
		return []task{{loadKey(key.data), func(ctx context.Context) (func(), error) {
			_, err := p.loader.load(ctx, key, pipeline, color)
			return nil, err
		}}}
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
			_, err := s.fetch(p.scheduler.withDrafts(ctx, s, shown), r, shown)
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
