package workspace

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/colormap"
)

// PseudotimeColor is the ID of the colours that show pseudotime. It leaves "pseudotime" free for a column of the user's.
const PseudotimeColor = "diffusion-pseudotime"

const pseudotimeTitle = "Pseudotime"

// Pseudotime orders the rows by the diffusion map's walks from the root that Look names.
type Pseudotime struct {
	look      *Look
	history   *History
	grid      *Grid
	scheduler *Scheduler

	times Derived[walkKey, *timeline]
	// blank stands in for the colours while there are none, and its legend says why.
	blank *colormap.Coloring
}

type walkKey struct {
	embedding *compute.Embedding
	root      int
}

type timeline struct {
	times  *mat.Dense
	colors *colormap.Coloring
}

// From makes a row the root and colours by pseudotime. It adds a diffusion map to the grid if there is none.
func (p *Pseudotime) From(row int) {
	if p.view() == nil {
		p.history.Change(func(s *Setup) { s.Methods = append(s.Methods, compute.Options{Method: compute.Diffusion}) })
	}
	p.look.Root = row + 1
	p.look.Color = PseudotimeColor
}

// Clear forgets the root.
func (p *Pseudotime) Clear() {
	p.look.Root = 0
	if p.look.Color == PseudotimeColor {
		p.look.Color = ""
	}
	p.times.Reset()
}

// view returns the view of a method that takes steps of a random walk, or nil.
func (p *Pseudotime) view() *View {
	if i := slices.IndexFunc(p.grid.Views, func(v *View) bool { return Takes(v.Options.Method, "t") }); i >= 0 {
		return p.grid.Views[i]
	}
	return nil
}

// Root returns the row, counted from 0, from which a view has a pseudotime. Only a diffusion map has one.
func (p *Pseudotime) Root(v *View) (row int, ok bool) {
	row = p.look.Root - 1
	return row, v != nil && v == p.view() && v.Result != nil && row >= 0 && row < v.Result.Sample.Data.Len()
}

// Times returns each row's pseudotime as one column. It is nil while there is no root, and until it has been computed.
func (p *Pseudotime) Times() (*mat.Dense, error) {
	t, err := p.timeline()
	if t == nil {
		return nil, err
	}
	return t.times, nil
}

func (p *Pseudotime) timeline() (*timeline, error) {
	v := p.view()
	root, ok := p.Root(v)
	if !ok {
		return nil, nil
	}
	key := walkKey{v.Result.Embedding, root}
	t, ready, err := p.times.Get(p.scheduler, key, func(ctx context.Context) (*timeline, error) {
		times, err := key.embedding.Pseudotime(ctx, key.root)
		if err != nil {
			return nil, err
		}
		return &timeline{mat.NewDense(len(times), 1, times), colormap.Between(pseudotimeTitle, times, colormap.Viridis, 0, 1)}, nil
	})
	if !ready {
		return nil, err
	}
	return t, nil
}

// colors returns the same colours for every view of a sample.
func (p *Pseudotime) colors(s *Sample) *colormap.Coloring {
	t, err := p.timeline()
	note := "computing…"
	switch v := p.view(); {
	case t != nil && len(t.colors.Colors) == s.Data.Len():
		return t.colors
	case v == nil || v.Err != nil:
		note = "needs a diffusion map"
	case p.look.Root < 1 || p.look.Root > s.Data.Len():
		note = "pin a root, and press R"
	case err != nil:
		note = err.Error()
	case p.times.Last() != nil:
		return p.times.Last().colors // Keeping them spares a flash of grey at each level.
	}
	if p.blank == nil || p.blank.Note != note || len(p.blank.Colors) != s.Data.Len() {
		p.blank = colormap.Categorical(pseudotimeTitle, slices.Repeat([]int{-1}, s.Data.Len()), nil)
		p.blank.Note = note
	}
	return p.blank
}
