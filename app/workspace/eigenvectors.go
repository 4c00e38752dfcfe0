package workspace

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

// Eigenvectors is how many a view can be coloured by, or drawn on, beyond those of its embedding.
const Eigenvectors = 10

// Extended returns a view's embedding with up to Eigenvectors coordinates. The
// first call starts computing it, or on large data the first while nothing else is being
// solved. It is nil until it is ready, or if the view shows no method.
func (g *Grid) Extended(v *View) (*compute.Embedding, error) {
	if v.Stale {
		return v.Result.extended, nil
	}
	return g.extend(v, v.Result)
}

// Extended returns what Grid.Extended has computed for r so far, or nil.
func (r *Result) Extended() *compute.Embedding { return r.extended }

func (g *Grid) extend(v *View, r *Result) (*compute.Embedding, error) {
	if r.Embedding == nil || r.extended != nil || r.Sample.large() && v.extension.job == nil && g.solving() {
		return r.extended, nil
	}
	e, ready, err := v.extension.Get(g.scheduler, r, func(ctx context.Context) (*compute.Embedding, error) {
		return r.Embedding.Extended(ctx, Eigenvectors)
	})
	if ready {
		r.extended = e
	}
	return r.extended, err
}

// solving reports whether an embedding or its further eigenvectors are being computed.
func (g *Grid) solving() bool {
	return g.embedding || slices.ContainsFunc(g.Views, func(v *View) bool { return v.extension.Running() })
}

// ReleaseExtended stops computing the eigenvectors that no axes or colours need, except a view's whose plots show.
func (g *Grid) ReleaseExtended(plotted *View) {
	for _, v := range g.Views {
		if v != plotted && v.extension.job != nil && len(g.look.Axes[v.ID]) == 0 && v.extension.key.Sample.ColorSource(g.look.Color).eigenvector == 0 {
			v.extension.Reset()
		}
	}
}

// awaitsAxes reports whether a view's chosen axes are eigenvectors that are still being computed.
// It stops computing those of any other result.
func (g *Grid) awaitsAxes(v *View, r *Result) bool {
	if v.extension.key != r {
		v.extension.Reset()
	}
	if v == g.Input || r.Embedding == nil || r.hasColumns(g.look.Axes[v.ID]) {
		return false
	}
	e, err := g.extend(v, r)
	return e == nil && err == nil
}

func (r *Result) hasColumns(columns []int) bool {
	return !slices.ContainsFunc(columns, func(j int) bool { return j >= r.Coords.RawMatrix().Cols })
}

// coordinates returns the embedding if it has all the columns, and otherwise as many eigenvectors as are known.
func (r *Result) coordinates(columns ...int) *mat.Dense {
	if r.extended == nil || r.hasColumns(columns) {
		return r.Coords
	}
	return r.extended.Coords
}
