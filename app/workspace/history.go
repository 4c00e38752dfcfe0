package workspace

import (
	"reflect"
	"slices"

	"github.com/unroll-app/unroll/compute"
)

const undoDepth = 200

// History holds the Setup, and the earlier and later ones that undo and redo lead to.
type History struct {
	setup Setup
	key   compute.SampleKey
	// levelKeys remembers the keys of the Setup's other levels.
	levelKeys  map[float64]compute.SampleKey
	undo, redo []Setup
	// stepped says that the last change was of the level alone. A run of such changes is undone at once.
	stepped bool

	// leaving is called before each change, and changed after it.
	leaving func()
	changed func(before compute.SampleKey)
	// travelled is called before each undo or redo.
	travelled func()
}

// Setup returns a copy of what is being computed.
func (h *History) Setup() Setup { return h.setup.Clone() }

// Change edits the Setup as one step that can be undone.
func (h *History) Change(edit func(*Setup)) {
	next := h.Setup()
	edit(&next)
	if next.Pipeline = next.Normal(); reflect.DeepEqual(next, h.setup) {
		return
	}
	leveled := h.setup
	leveled.Pipeline = leveled.At(next.Level())
	stepped := reflect.DeepEqual(leveled, next)
	if !h.stepped || !stepped {
		h.undo = append(h.undo[max(0, len(h.undo)+1-undoDepth):], h.setup)
	}
	h.redo = nil
	h.replace(next)
	h.stepped = stepped
}

func (h *History) replace(next Setup) {
	h.leaving()
	before := h.key
	h.setup = next
	h.key = next.SampleKey()
	h.levelKeys = map[float64]compute.SampleKey{next.Level(): h.key}
	h.stepped = false
	h.changed(before)
}

// settle drops from an edited Setup what does not suit the way in which it now reads its file.
func (h *History) settle(s *Setup) {
	if s.Source.Read.IsSquare() {
		s.Metric = compute.Euclidean
		s.UsePreset("")
	}
	if variant, _ := s.Vary.Variant.Info(); s.Source.Read.IsSquare() && variant.MovesRows() {
		s.Pipeline = s.Varied("")
	}
	if !s.SampleKey().SameRows(h.key) {
		s.KeepRows(nil)
		s.Embeddings = nil
	}
}

// keyAt identifies the Setup's data at a level.
func (h *History) keyAt(level float64) compute.SampleKey {
	if _, known := h.levelKeys[level]; !known {
		h.levelKeys[level] = h.setup.At(level).SampleKey()
	}
	return h.levelKeys[level]
}

// CanUndo reports whether there is a change to take back.
func (h *History) CanUndo() bool { return len(h.undo) > 0 }

// CanRedo reports whether there is a change that was taken back.
func (h *History) CanRedo() bool { return len(h.redo) > 0 }

// Undo takes back the last change, if there is one.
func (h *History) Undo() { h.travel(&h.undo, &h.redo) }

// Redo makes again the change that was last taken back, if there is one.
func (h *History) Redo() { h.travel(&h.redo, &h.undo) }

func (h *History) travel(from, to *[]Setup) {
	if last := len(*from) - 1; last >= 0 {
		next := (*from)[last]
		*from = (*from)[:last]
		*to = append(*to, h.setup)
		h.travelled()
		h.replace(next)
	}
}

// revert goes back to an earlier Setup, as if the change away from it had not been made.
func (h *History) revert(to Setup) {
	if last := len(h.undo) - 1; last >= 0 && reflect.DeepEqual(h.undo[last], to) {
		h.undo = h.undo[:last]
	}
	h.replace(to)
}

func (h *History) clear() { h.undo, h.redo = nil, nil }

// Set gives a parameter to one method of the grid or, if m is empty, to all that take it.
// Zero leaves it to be chosen.
func (h *History) Set(m compute.Method, name string, value float64) {
	h.Change(func(s *Setup) { SetParameter(s, m, name, value) })
}

// Show adds a method to the grid or takes it out. A new one joins in the others' dimensions and repair.
func (h *History) Show(m compute.Method, shown bool) {
	h.Change(func(s *Setup) {
		s.Methods = slices.DeleteFunc(s.Methods, func(o compute.Options) bool { return o.Method == m })
		if !shown {
			return
		}
		added := compute.Options{Method: m}
		for _, o := range s.Methods {
			added.Dims = o.Dims
			added.Seed = o.Seed
			added.Repair = added.Repair || o.Repair && Takes(m, "repair")
		}
		s.Methods = append(s.Methods, added)
	})
}

// SetParameter is History.Set as part of a larger change.
func SetParameter(s *Setup, m compute.Method, name string, value float64) {
	rivals := map[string][]string{
		"k": {"radius"}, "radius": {"k"}, "exact": {"landmarks"}, "landmarks": {"exact", "kernel", "width"},
		"kernel": {"sigma2", "width", "landmarks"}, "sigma2": {"kernel", "width"}, "width": {"kernel", "sigma2", "landmarks"},
	}[name]
	for i, o := range s.Methods {
		if (m == "" || m == o.Method) && Takes(o.Method, name) {
			for _, rival := range rivals {
				if value != 0 {
					o = o.With(rival, 0)
				}
			}
			s.Methods[i] = o.With(name, value)
		}
	}
}

// methodInfos is made once, since every frame looks methods up many times.
var methodInfos = compute.Methods()

// MethodInfo describes a method. An unknown one has only its name.
func MethodInfo(m compute.Method) compute.MethodInfo {
	for _, info := range methodInfos {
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
