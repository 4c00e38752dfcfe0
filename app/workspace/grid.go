package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// InputID is the ID of the input's view. A method's view has the method's name.
const InputID = "input"

// View is one picture in the window.
type View struct {
	ID, Title string
	// Options are as they were asked for. They are zero unless the view shows a method.
	Options compute.Options
	// Path names another tool's coordinates, if the view shows those.
	Path string
	// Stored names coordinates that came with the data, if the view shows those.
	Stored string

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

	// Placement is the second file's rows in Result. It is nil if there are none, or none yet.
	Placement *Placement

	recipe recipe
	// latest is the result that the Setup asks for, or nil. Without it, awaited is the next step towards it.
	latest  *Result
	awaited taskKey
	// undiagnosed says that the result's details have failed, and so will not come.
	undiagnosed bool

	// draft is drawn in place of Cloud, while a method that shows its progress runs.
	draft *draft
	// axes are those that Cloud was made with.
	axes []int
	// The points have been gliding from one cloud since some time.
	from  *scene.Cloud
	since time.Time
	// turn comes from a project, and aligns the next Cloud.
	turn []float64

	extension Derived[*Result, *compute.Embedding]
}

// Grid holds the views, and moves each to its next result.
type Grid struct {
	// Input shows the data itself, and Views the embeddings.
	Input *View
	Views []*View

	look      *Look
	scheduler *Scheduler
	// embedding says that some method is running.
	embedding bool
}

func newGrid(look *Look, s *Scheduler) *Grid {
	return &Grid{Input: &View{ID: InputID, Title: "Input", recipe: recipe{origin: fromInput}}, look: look, scheduler: s}
}

// All returns the input's view and the others.
func (g *Grid) All() []*View { return append([]*View{g.Input}, g.Views...) }

// View returns the view with an ID, or nil.
func (g *Grid) View(id string) *View {
	for _, v := range g.All() {
		if v.ID == id {
			return v
		}
	}
	return nil
}

// Focused returns the embedding that the inspector describes, or the input if there is none.
func (g *Grid) Focused() *View {
	if v := g.View(g.look.Focus); v != nil && v != g.Input {
		return v
	}
	return append(slices.Clip(g.Views), g.Input)[0]
}

// Ready reports whether every view has its result or its error.
func (g *Grid) Ready() bool {
	return !slices.ContainsFunc(g.All(), func(v *View) bool { return v.Stale && v.Err == nil })
}

// Fit shows the whole of every view again.
func (g *Grid) Fit() {
	for id, c := range g.look.Cameras {
		g.look.Cameras[id] = c.Fit()
	}
}

// arrange makes one view for each method and file, and keeps those that were there.
func (g *Grid) arrange(setup Setup) {
	var views []*View
	add := func(id, title string, r recipe) {
		v := g.View(id)
		if v == nil || v == g.Input || slices.Contains(views, v) {
			v = &View{ID: id, Title: title}
		}
		v.Options = r.options
		v.Path = r.path
		v.Stored = r.stored
		v.recipe = r
		views = append(views, v)
	}
	for _, o := range setup.Methods {
		add(string(o.Method), MethodInfo(o.Method).Title, recipe{options: o, timed: setup.Timed})
	}
	for _, path := range setup.Embeddings {
		add(project.FileViewPrefix+path, filepath.Base(path), recipe{origin: fromFile, path: path})
	}
	for _, name := range setup.Stored {
		add("stored:"+name, name, recipe{origin: fromStored, stored: name})
	}
	g.Views = views
}

// turn aligns each view's next picture as a project says. A view that it does not name was not turned.
func (g *Grid) turn(turns map[string][]float64) {
	for _, v := range g.All() {
		v.turn = append([]float64{}, turns[v.ID]...)
	}
	g.refresh()
}

// refresh shows each view's latest result, if it has one.
func (g *Grid) refresh() {
	for _, v := range g.All() {
		if !v.Stale {
			v.Current = g.scheduler.now
		}
		if v.Stale = v.latest == nil || g.awaitsAxes(v, v.latest); !v.Stale {
			g.present(v, v.latest)
		} else {
			g.followDraft(v)
		}
	}
}

// IsForeign reports whether the view shows coordinates that another tool computed.
func (v *View) IsForeign() bool { return v.Path != "" || v.Stored != "" }

// Columns returns the matrix from which a view's axes are chosen, or nil.
func (v *View) Columns() mat.Matrix {
	switch {
	case v.Result == nil:
		return nil
	case v.ID == InputID:
		return masked(v.Result.Sample.AtLevel.Matrix(), v.Result.Sample.Kept)
	case v.Result.extended != nil:
		return v.Result.extended.Coords
	}
	return v.Result.Coords
}

// SetAxes draws a view on up to three of its Columns, or on the usual axes if there are none.
func (g *Grid) SetAxes(v *View, columns []int) {
	g.look.Axes[v.ID] = columns
	g.refresh()
}

// Axes returns the columns that were chosen for a view, if any.
func (v *View) Axes() []int { return v.axes }

// present sets a view's points gliding to a result.
func (g *Grid) present(v *View, r *Result) {
	previous := v.Result
	v.Result = r
	axes := g.look.Axes[v.ID]
	_, width := v.Columns().Dims()
	if len(axes) > 3 || slices.ContainsFunc(axes, func(column int) bool { return column < 0 || column >= width }) {
		axes = nil
	}
	if r == previous && slices.Equal(axes, v.axes) && v.turn == nil && v.draft == nil {
		return
	}
	if r != previous && len(r.notes) > 0 && g.scheduler.notices.Message.Err == nil {
		g.scheduler.notices.Say(strings.Join(r.notes, " "))
	}
	related := previous != nil && previous.Sample.key.SameRows(r.Sample.key)
	g.glide(v, previous, r.Sample)
	v.draft = nil
	// The input's own columns are never turned, and neither are principal axes to match them.
	raw := func(r *Result) bool { return v == g.Input && r.Embedding == nil }
	switch {
	case len(axes) > 0 && v != g.Input:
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
	v.axes = axes
	v.turn = nil
	r.ahead = alignment{}
}

// alignment is a result's cloud turned to match another.
type alignment struct{ to, cloud *scene.Cloud }

// glideTime is how long points take to reach a new embedding.
const glideTime = 200 * time.Millisecond

// glide starts a view's points from where they are now, if the next sample has the same rows.
// shown is the result that it has been showing, or nil.
func (g *Grid) glide(v *View, shown *Result, next *Sample) {
	var from *scene.Cloud
	if v.draft != nil && v.draft.sample.key.SameRows(next.key) || v.draft == nil && shown != nil && shown.Sample.key.SameRows(next.key) {
		now := g.motion(v)
		from = now.Snapshot()
	}
	v.from, v.since = from, g.scheduler.now
}

// motion returns where a view's points are on their way to its Cloud, or its draft.
func (g *Grid) motion(v *View) scene.View {
	to := v.Cloud
	if v.draft != nil {
		to = v.draft.cloud
	}
	remaining := scene.Ease(g.scheduler.now.Sub(v.since).Seconds() / glideTime.Seconds())
	if v.from == nil || remaining == 0 {
		v.from = nil
		return scene.View{Cloud: to, Moving: v.draft != nil}
	}
	return scene.View{Cloud: to, From: v.from, Remaining: remaining, Moving: true}
}
