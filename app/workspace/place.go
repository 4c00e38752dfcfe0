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
	Data *dataset.Dataset
	// Coords is nil if there is an Err.
	Coords *mat.Dense
	Err    error

	// cloud is Coords as they are drawn beside a view's cloud.
	cloud, beside *scene.Cloud
}

// placementKey is a Placement's key in its sample's cache. With no result, it is the key of the file's rows.
type placementKey struct {
	path   string
	result *Result
}

// Place puts the rows of a file in every embedding. An empty path takes them out again.
func (w *Workspace) Place(path string) {
	w.loader.Cache.Drop(func(key any) bool { // The file may have changed.
		_, isPlacement := key.(placementKey)
		return isPlacement
	})
	w.History.Change(func(s *Setup) { s.Placed = path })
	w.reconcile()
}

// placement returns a file's rows in a result, which may be nil, if they have been placed.
func (r *Result) placement(path string) *Placement {
	if r == nil {
		return nil
	}
	p, _ := r.Sample.cache.Find(placementKey{path, r}).(*Placement)
	return p
}

// placements lists the work that the second file lacks: to be read, and then to be placed in each view.
func (p *planner) placements(s *Sample) (tasks []task) {
	path := p.history.setup.Placed
	if path == "" {
		return nil
	}
	more, _ := s.cache.Find(placementKey{path: path}).(*dataset.Dataset)
	if more == nil {
		return []task{{s.taskKey(placing, recipe{origin: fromFile, path: path}), func(ctx context.Context) (func(), error) {
			_, err := s.cache.Get(ctx, placementKey{path: path}, func(ctx context.Context) (any, int64, error) {
				more, err := s.Data.ReadMore(ctx, path)
				if err != nil {
					return nil, 0, err
				}
				return more, 8 * int64(more.Len()) * int64(len(more.Features)), nil
			})
			return func() {
				if err != nil {
					p.history.setup.Placed = ""
					p.scheduler.notices.Fail(err)
				}
			}, ctx.Err()
		}}}
	}
	for _, v := range p.grid.All() {
		r, recipe := s.result(v.recipe), v.recipe
		if r == nil || v.IsForeign() || r.placement(path) != nil {
			continue
		}
		recipe.path = path
		tasks = append(tasks, task{s.taskKey(placing, recipe), func(ctx context.Context) (func(), error) {
			_, err := s.cache.Get(ctx, placementKey{path, r}, func(ctx context.Context) (any, int64, error) {
				return r.place(ctx, more, v.Title), r.bytes() / int64(s.Data.Len()) * int64(more.Len()), ctx.Err()
			})
			return nil, err
		}})
	}
	return tasks
}

func (r *Result) place(ctx context.Context, more *dataset.Dataset, title string) *Placement {
	if r.Embedding == nil {
		return &Placement{Data: more, Coords: more.X}
	}
	coords, err := r.Sample.Place(ctx, r.Embedding, more)
	if err != nil {
		return &Placement{Data: more, Err: fmt.Errorf("%s: %w", title, err)}
	}
	return &Placement{Data: more, Coords: coords}
}

// placedCloud is the second file's rows on a view's own axes, or nil.
func (v *View) placedCloud() *scene.Cloud {
	p := v.Placement
	if p == nil || p.Err != nil {
		return nil
	}
	if p.beside != v.Cloud {
		x := mat.Matrix(p.Coords)
		if v.ID == InputID && len(v.axes) > 0 {
			x = p.Data.Matrix()
		}
		p.cloud, p.beside = v.Cloud.Beside(x), v.Cloud
	}
	return p.cloud
}
