package workspace

import (
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// InputID is the ID of the input's view. A method's view has the method's name.
const InputID = "input"

// fileViewPrefix and a path make the ID of another tool's embedding.
const fileViewPrefix = "file:"

// View is one picture in the window.
type View struct {
	ID, Title string
	Options   compute.Options // as asked for; zero unless it shows a method
	Path      string          // of another tool's coordinates, if it shows those

	// Result is the last one to arrive, or nil. It is Stale if the Setup has moved on since.
	Result *Result
	Stale  bool
	// Current is the last time at which it was not stale.
	Current time.Time
	// Err says why the result that was asked for will not come.
	Err error
	// Job is the work that the view waits for, if it has begun.
	Job *Job
	// Cloud is Result as it is drawn: on the chosen axes, or aligned to the one before.
	Cloud *scene.Cloud

	recipe recipe
	axes   []int        // that Cloud was made with
	from   *scene.Cloud // where the points glide from
	since  time.Time
	turn   []float64 // from a project, for the next Cloud

	extension Derived[*Result, *compute.Embedding]
}

// All returns the input's view and the others.
func (w *Workspace) All() []*View { return append([]*View{w.Input}, w.Views...) }

// View returns the view with an ID, or nil.
func (w *Workspace) View(id string) *View {
	for _, v := range w.All() {
		if v.ID == id {
			return v
		}
	}
	return nil
}

// Focused returns the embedding that the inspector describes, or the input if there is none.
func (w *Workspace) Focused() *View {
	if v := w.View(w.Look.Focus); v != nil && v != w.Input {
		return v
	}
	return append(slices.Clip(w.Views), w.Input)[0]
}

// Ready reports whether every view has its result or its error.
func (w *Workspace) Ready() bool {
	return !slices.ContainsFunc(w.All(), func(v *View) bool { return v.Stale && v.Err == nil })
}

// arrangeViews makes one view for each method and file, and keeps those that were there.
func (w *Workspace) arrangeViews() {
	var views []*View
	add := func(id, title string, r recipe) {
		v := w.View(id)
		if v == nil || v == w.Input || slices.Contains(views, v) {
			v = &View{ID: id, Title: title}
		}
		v.Options, v.Path, v.recipe = r.options, r.path, r
		views = append(views, v)
	}
	for _, o := range w.setup.Methods {
		add(string(o.Method), MethodInfo(o.Method).Title, recipe{options: o, timed: w.setup.Timed})
	}
	for _, path := range w.setup.Embeddings {
		add(fileViewPrefix+path, filepath.Base(path), recipe{origin: fromFile, path: path})
	}
	w.Views, w.Input.recipe = views, recipe{origin: fromInput}
}

// adopt makes a sample the current one.
func (w *Workspace) adopt(s *Sample) {
	if path := s.Source.Path; path != "" && (w.Sample == nil || path != w.Sample.Source.Path) && s.key != w.expected.key {
		w.Remember(path)
	}
	w.verify(s)
	w.Sample = s
	w.checkColor()
	rows := w.Selection.Rows()
	if kept, _ := slices.BinarySearch(rows, s.Data.Len()); kept < len(rows) {
		w.Selection = scene.Select(rows[:kept]...)
	}
	if w.Hover >= s.Data.Len() {
		w.Hover = -1
	}
}

// awaitedBy returns the next step towards a view's result.
func (w *Workspace) awaitedBy(v *View) taskKey {
	if w.cache.find(w.key) == nil {
		return w.loadKey(w.key)
	}
	return taskKey{resultKey{w.key, v.recipe}, cooking}
}

func (w *Workspace) refreshViews() {
	s := w.cache.find(w.key)
	for _, v := range w.All() {
		if !v.Stale {
			v.Current = w.now
		}
		key := w.awaitedBy(v)
		v.Stale, v.Job, v.Err = s == nil || s.results[v.recipe] == nil, w.running[key], w.failed[key]
		if !v.Stale && w.awaitsAxes(v, s.results[v.recipe]) {
			v.Stale = true
		} else if !v.Stale {
			w.present(v, s.results[v.recipe])
		}
	}
	w.refreshHighlight()
}

// Columns returns the matrix from which a view's axes are chosen, or nil.
func (v *View) Columns() *mat.Dense {
	switch {
	case v.Result == nil:
		return nil
	case v.ID == InputID:
		return v.Result.Sample.Data.X
	case v.Result.extended != nil:
		return v.Result.extended.Coords
	}
	return v.Result.Coords
}

// SetAxes draws a view on up to three of its Columns, or on the usual axes if there are none.
func (w *Workspace) SetAxes(v *View, columns []int) {
	w.Look.Axes[v.ID] = columns
	w.refreshViews()
}

// Axes returns the columns that were chosen for a view, if any.
func (v *View) Axes() []int { return v.axes }

// present sets a view's points gliding to a result.
func (w *Workspace) present(v *View, r *Result) {
	previous := v.Result
	v.Result = r
	axes, width := w.Look.Axes[v.ID], v.Columns().RawMatrix().Cols
	if len(axes) > 3 || slices.ContainsFunc(axes, func(column int) bool { return column < 0 || column >= width }) {
		axes = nil
	}
	if r == previous && slices.Equal(axes, v.axes) && v.turn == nil {
		return
	}
	related := previous != nil && previous.Sample.key.sameRows(r.Sample.key)
	var from *scene.Cloud
	if related {
		now := w.motion(v)
		from = now.Snapshot()
	}
	// The input's own columns are never turned, and neither are principal axes to match them.
	raw := func(r *Result) bool { return r.Coords == r.Sample.Data.X }
	switch {
	case len(axes) > 0 && v != w.Input:
		v.Cloud = scene.NewCloud(r.coordinates(axes...), axes...)
	case len(axes) > 0:
		v.Cloud = scene.NewCloud(v.Columns(), axes...)
	case v.turn != nil:
		v.Cloud = r.cloud.Turned(v.turn)
	case related && !raw(r) && !raw(previous) && len(v.axes) == 0:
		if r.ahead.to != v.Cloud {
			r.ahead.cloud = r.cloud.AlignedTo(v.Cloud)
		}
		v.Cloud = r.ahead.cloud
	default:
		v.Cloud = r.cloud
	}
	v.axes, v.from, v.since, v.turn, r.ahead = axes, from, w.now, nil, alignment{}
}

// alignment is a result's cloud turned to match another.
type alignment struct{ to, cloud *scene.Cloud }

// largeCloud returns what an embedding's view shows, if aligning to it would hold up a frame.
func (w *Workspace) largeCloud(r recipe) *scene.Cloud {
	if i := slices.IndexFunc(w.Views, func(v *View) bool { return v.recipe == r }); i >= 0 && w.Large() {
		return w.Views[i].Cloud
	}
	return nil
}
