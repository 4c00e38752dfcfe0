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
// first call starts computing it, or on large data the first at which it is the view's
// turn. It is nil until it is ready, or if the view shows no method.
func (g *Grid) Extended(v *View) (*compute.Embedding, error) {
	if v.Stale {
		return v.Result.extended, nil
	}
	return g.extend(v, v.Result)
}

// Extended returns what Grid.Extended has computed for r so far, or nil.
func (r *Result) Extended() *compute.Embedding { return r.extended }

func (g *Grid) extend(v *View, r *Result) (*compute.Embedding, error) {
	if r.Embedding == nil || r.extended != nil || r.Sample.large() && v.extension.job == nil && !g.giveTurn(v) {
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

// giveTurn reports whether v may start on its eigenvectors. Large data solves for one view at
// a time, after all embeddings. The focused view stops any other, which starts again later.
func (g *Grid) giveTurn(v *View) bool {
	if g.embedding {
		return false
	}
	for _, other := range g.Views {
		if other.extension.Running() {
			if v != g.Focused() {
				return false
			}
			other.extension.Reset()
		}
	}
	return true
}

// ReleaseExtended stops computing the eigenvectors that no axes or colours need, except a view's whose plots show.
func (g *Grid) ReleaseExtended(plotted *View) {
	for _, v := range g.Views {
		if v != plotted && v.extension.job != nil && len(g.look.Axes[v.ID]) == 0 && v.extension.key.Sample.Palette.Source(g.look.Color).eigenvector == 0 {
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
