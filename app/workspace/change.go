package workspace

import (
	"errors"
	"reflect"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

const undoDepth = 200

// Change edits the Setup as one step that can be undone.
func (w *Workspace) Change(edit func(*Setup)) {
	next := w.setup.clone()
	if edit(&next); reflect.DeepEqual(next, w.setup) {
		return
	}
	if !w.player.stepped || !differInLevel(w.setup, next) {
		w.undo = append(w.undo[max(0, len(w.undo)+1-undoDepth):], w.setup)
	}
	stepped := differInLevel(w.setup, next)
	w.redo = nil
	w.apply(next)
	w.player.stepped = stepped
}

// differInLevel reports whether two setups are otherwise the same. A run of such steps is undone at once.
func differInLevel(a, b Setup) bool {
	a.Source.Spec.Level = b.Source.Spec.Level
	return reflect.DeepEqual(a, b)
}

func (w *Workspace) apply(next Setup) {
	key := next.Source.key()
	w.checkpoint()
	if !key.sameRows(w.key) {
		w.Selection, w.Hover, w.player = nil, -1, player{}
		clear(w.Look.Cameras)
		clear(w.Look.Axes)
	}
	w.setup, w.key, w.player.stepped = next, key, false
	w.arrangeViews()
	w.reconcile()
}

// checkpoint notes the state to go back to if the next data cannot be loaded.
func (w *Workspace) checkpoint() {
	if w.Sample != nil && w.Sample.key == w.key {
		w.loaded = w.State()
	}
}

// CanUndo reports whether there is a change to take back.
func (w *Workspace) CanUndo() bool { return len(w.undo) > 0 }

// CanRedo reports whether there is a change that was taken back.
func (w *Workspace) CanRedo() bool { return len(w.redo) > 0 }

// Undo takes back the last change, if there is one.
func (w *Workspace) Undo() { w.travel(&w.undo, &w.redo) }

// Redo makes again the change that was last taken back, if there is one.
func (w *Workspace) Redo() { w.travel(&w.redo, &w.undo) }

func (w *Workspace) travel(from, to *[]Setup) {
	if last := len(*from) - 1; last >= 0 {
		next := (*from)[last]
		w.player.playing = false
		*from, *to = (*from)[:last], append(*to, w.setup)
		w.apply(next)
	}
}

// Open shows other data with the same methods. Their parameters, which suited the old data, are chosen anew.
func (w *Workspace) Open(source Source) {
	if source.Path != "" {
		w.forget(source.Path)
	}
	w.Change(func(s *Setup) {
		s.Source, s.Embeddings, s.Placed, s.Timed = source.normal(), nil, "", false
		for i, o := range s.Methods {
			s.Methods[i] = compute.Options{Method: o.Method, Repair: o.Repair}
		}
	})
	w.reconcile()
}

// OpenBuiltIn opens a built-in data set at its usual level and size.
func (w *Workspace) OpenBuiltIn(info dataset.Info) {
	seed := w.setup.Source.Spec.Seed
	if w.setup.Source.Path != "" {
		seed = defaultSeed
	}
	w.Open(Source{Spec: dataset.Spec{Name: info.Name, Level: info.DefaultLevel, Seed: seed}})
}

// MethodInfo describes a method. An unknown one has only its name.
func MethodInfo(m compute.Method) compute.MethodInfo {
	for _, info := range compute.Methods() {
		if info.Method == m {
			return info
		}
	}
	return compute.MethodInfo{Method: m, Title: string(m)}
}

// Takes reports whether a method has a parameter.
func Takes(m compute.Method, name string) bool {
	return name == "dims" || slices.Contains(MethodInfo(m).Params, name)
}

// Set gives a parameter to one method of the grid or, if m is empty, to all that take it.
// Zero leaves it to be chosen.
func (s *Setup) Set(m compute.Method, name string, value float64) {
	rival := map[string]string{"k": "radius", "radius": "k", "landmarks": "exact", "exact": "landmarks"}[name]
	for i, o := range s.Methods {
		if (m == "" || m == o.Method) && Takes(o.Method, name) {
			if value != 0 {
				o = o.With(rival, 0)
			}
			s.Methods[i] = o.With(name, value)
		}
	}
}

// Set is Setup.Set as one change.
func (w *Workspace) Set(m compute.Method, name string, value float64) {
	w.Change(func(s *Setup) { s.Set(m, name, value) })
}

// Show adds a method to the grid or takes it out. A new one joins in the others' dimensions and repair.
func (w *Workspace) Show(m compute.Method, shown bool) {
	w.Change(func(s *Setup) {
		s.Methods = slices.DeleteFunc(s.Methods, func(o compute.Options) bool { return o.Method == m })
		if !shown {
			return
		}
		added := compute.Options{Method: m}
		for _, o := range s.Methods {
			added.Dims, added.Repair = o.Dims, added.Repair || o.Repair && Takes(m, "repair")
		}
		s.Methods = append(s.Methods, added)
	})
}

// errCancelled is a view's error after the user stopped its work.
var errCancelled = errors.New("stopped before it finished")

// Cancel stops the work that a view waits for. It stays stopped until Retry or a change.
func (w *Workspace) Cancel(v *View) {
	w.player.playing = false
	if v.Stale {
		w.failed[w.awaitedBy(v)] = errCancelled
	}
	w.reconcile()
}

// Retry starts again whatever failed or was cancelled.
func (w *Workspace) Retry() {
	clear(w.failed)
	w.reconcile()
}
