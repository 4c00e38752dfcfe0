package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// Open shows other data with the same methods, once the user has decided about any unsaved
// changes. The parameters, which suited the old data, are chosen anew, and the usual
// methods for the old data become those for the new.
func (w *Workspace) Open(source compute.Source) {
	w.Document.Confirm(func() {
		w.forget(source.Path)
		w.History.Change(func(s *Setup) {
			usual := slices.EqualFunc(s.Methods, usualMethods(s.Source), func(o compute.Options, m compute.Method) bool { return o.Method == m })
			*s = Setup{Pipeline: compute.Pipeline{Source: source}, Methods: s.Methods}
			for i, o := range s.Methods {
				s.Methods[i] = compute.Options{Method: o.Method, Repair: o.Repair}
			}
			if usual { // The usual methods for the two kinds of data differ only at their end.
				grid := gridOf(usualMethods(source))
				copy(grid, s.Methods)
				s.Methods = grid
			}
		})
		w.reconcile()
		w.Document.begin("")
	})
}

// OpenBuiltIn opens a built-in data set at its usual level and size.
func (w *Workspace) OpenBuiltIn(info dataset.Info) {
	spec := dataset.Spec{Name: info.Name, Level: info.DefaultLevel, Seed: compute.DefaultSeed}
	if source := w.History.setup.Source; source.Path == "" {
		spec.Seed = source.Spec.Seed
	}
	w.Open(compute.Source{Spec: spec})
}

// OpenPath opens a project, or a data file with the roles that its columns suggest.
func (w *Workspace) OpenPath(path string) {
	Go(w.Scheduler, "", func(context.Context) (bool, error) { return project.Is(path), nil }, func(isProject bool) {
		if !isProject {
			w.Open(compute.Source{Path: path})
			return
		}
		// The file is read after the question, because the answer may be to save to it.
		w.Document.Confirm(func() { w.readProject(path, func(p *project.Project) { w.resume(p, p.State, path) }) })
	})
}

// Recover brings back the unsaved work that Document.Abandoned offers.
func (w *Workspace) Recover() {
	backup := w.Document.Abandoned
	w.Document.Abandoned = nil
	w.Document.Confirm(func() {
		w.readProject(backup.Path, func(p *project.Project) {
			w.resume(p, p.State, p.Origin)
			w.Document.recovered = backup
		})
	})
}

func (w *Workspace) readProject(path string, done func(*project.Project)) {
	Go(w.Scheduler, "", func(ctx context.Context) (*project.Project, error) { return project.Read(ctx, path) }, done)
}

// Restore replaces the state, once the user has decided about any unsaved changes. The change of Setup can be undone.
func (w *Workspace) Restore(s State) {
	w.Document.Confirm(func() {
		w.forget("")
		w.restore(s, "")
	})
}

// restore replaces the state by that of the project at path, if any.
func (w *Workspace) restore(s State, path string) {
	w.History.Change(func(setup *Setup) { *setup = s.Setup.Clone() })
	w.restoreLook(s)
	w.Document.begin(path)
}

func (w *Workspace) restoreLook(s State) {
	w.Look = s.Look.Clone()
	w.Look.Finding = ""
	w.Selection.Select(scene.Select(slices.DeleteFunc(slices.Clone(s.Selection), func(row int) bool {
		return row < 0 || row >= dataset.MaxRows
	})...))
	w.Selection.awaited = s.Look.Finding
	if w.Loaded() {
		w.Selection.limit(w.Sample.Data.Len())
	}
	w.reconcile()
}

// resume brings back a project, in its own state or one that a launch has changed.
// Undo cannot lead out of it, or saving would write other work over it.
func (w *Workspace) resume(p *project.Project, s State, path string) {
	if p.Data != nil {
		w.loader.pipes.fill(standardInput, p.Data)
	}
	w.forget(p.Setup.Source.Path)
	w.loader.expect(p)
	w.restore(s, path)
	w.History.clear()
	w.Grid.turn(p.Turns)
	if path != "" {
		w.Preferences.Remember(path)
	}
}

// forget prepares for other data. It drops the last project's choices and, since
// the file may have changed, all that came from path unless that is empty.
func (w *Workspace) forget(path string) {
	w.checkpoint()
	w.loader.expect(nil)
	if path != "" {
		w.loader.Forget(path)
		w.Scores.forget(path)
	}
}

// verify tells the user if a project's data has changed. The given parameters
// still apply, but those that were chosen and the row numbers may not.
func (w *Workspace) verify(s *Sample) {
	if s.saved == nil || s.saved.Digest == "" {
		return
	}
	Go(w.Scheduler, "", func(context.Context) (string, error) { return s.digest(), nil }, func(digest string) {
		if digest != s.saved.Digest && w.Sample == s {
			w.loader.expect(nil)
			w.Selection.Select(nil)
			w.Notices.Fail(fmt.Errorf("%s has changed since the project was saved, so its results and selection no longer hold: restore the file, or save the project again from the window", s.Source.Path))
		}
	})
}

// snapshot returns what completes the present state as a project. Any goroutine may call
// that. While other data loads, it is the last state whose data could be loaded.
func (w *Workspace) snapshot() func() (project.Project, error) {
	w.checkpoint()
	s, pipes := w.Sample, w.loader.pipes
	p := project.Project{State: w.fallback.state, Used: map[compute.Method]compute.Options{}, Turns: map[string][]float64{}}
	for _, o := range p.Setup.Methods {
		if r := s.result(recipe{options: o, timed: p.Setup.Timed}); r != nil {
			p.Used[o.Method] = r.Chosen
		} else if used, ok := s.pinned(o); ok {
			p.Used[o.Method] = used
		}
	}
	for _, v := range w.Grid.All() {
		if v.Cloud != nil && v.Cloud.Turn != nil && !v.IsForeign() {
			p.Turns[v.ID] = v.Cloud.Turn
		}
	}
	return func() (_ project.Project, err error) {
		source := &p.Setup.Source
		if source.Path == "" {
			return p, nil
		}
		source.Read = s.Data.Choices()
		p.Setup.Preparation = s.Steps()
		p.Digest = s.digest()
		if p.Data, err = pipes.content(source.Path); p.Data != nil {
			source.Path = standardInput
		}
		return p, err
	}
}
