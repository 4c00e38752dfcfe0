package workspace

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// Placement is the rows of a second file, put in an embedding that was fitted without them.
type Placement struct {
	Data   *dataset.Dataset
	Coords *mat.Dense // nil if there is an Err
	Err    error

	cloud, beside *scene.Cloud // Coords, as drawn beside a view's cloud
}

// secondFile is the file of Setup.Placed, read in a sample's terms.
type secondFile struct {
	path string
	data *dataset.Dataset
}

// Place puts the rows of a file in every embedding. An empty path takes them out again.
func (w *Workspace) Place(path string) {
	for _, s := range w.cache.samples {
		s.second = secondFile{} // The file may have changed.
	}
	w.Change(func(s *Setup) { s.Placed = path })
	w.reconcile()
}

// Placement returns the second file's rows in a view, or nil if there are none, or none yet.
func (w *Workspace) Placement(v *View) *Placement {
	if r := v.Result; r != nil && r.placement != nil && r.Sample.second == (secondFile{w.setup.Placed, r.placement.Data}) {
		return r.placement
	}
	return nil
}

// placements lists the work that the second file lacks: to be read, and then to be placed in each view.
func (w *Workspace) placements() (tasks []task) {
	s, path := w.Sample, w.setup.Placed
	key := func(r recipe) taskKey {
		r.path = path
		return taskKey{resultKey{w.key, r}, placing}
	}
	if path == "" {
		return nil
	}
	if s.second.path != path {
		return []task{{key(recipe{origin: fromFile}), func(ctx context.Context) (func(), error) {
			data, err := s.Data.ReadMore(ctx, path)
			return func() {
				if s.second = (secondFile{path, data}); err != nil {
					w.setup.Placed, s.second = "", secondFile{}
					w.Fail(err)
				}
			}, ctx.Err()
		}}}
	}
	for _, v := range w.All() {
		r, more := s.results[v.recipe], s.second.data
		if r == nil || v.Path != "" || r.placement != nil && r.placement.Data == more {
			continue
		}
		tasks = append(tasks, task{key(v.recipe), func(ctx context.Context) (func(), error) {
			p := &Placement{Data: more, Coords: more.X}
			if r.Embedding != nil {
				if p.Coords, p.Err = r.Embedding.Project(ctx, more.X); p.Err != nil {
					p.Coords, p.Err = nil, fmt.Errorf("%s: %w", v.Title, p.Err)
				}
			}
			return func() { r.placement = p }, ctx.Err()
		}})
	}
	return tasks
}

// placedCloud is the second file's rows on a view's own axes, or nil.
func (w *Workspace) placedCloud(v *View) *scene.Cloud {
	p := w.Placement(v)
	if p == nil || p.Err != nil {
		return nil
	}
	if p.beside != v.Cloud {
		x := p.Coords
		if v == w.Input && len(v.axes) > 0 {
			x = p.Data.X
		}
		p.cloud, p.beside = v.Cloud.Beside(x), v.Cloud
	}
	return p.cloud
}
