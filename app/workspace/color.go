package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// ColorSource is something to colour the points by. One of its functions is set, unless it is pseudotime.
type ColorSource struct {
	ID, Title string
	// OfData gives the same colours in all views.
	OfData func(*dataset.Dataset) *colormap.Coloring
	// OfResult gives each embedding its own colours, and the input those of the
	// focused one. It returns nil for a result that lacks them.
	OfResult func(*Result) *colormap.Coloring

	// eigenvector is the one that OfResult shows, counted from 1, if any.
	eigenvector int
	// detail says that it shows a score which comes with a result's details.
	detail bool
	// judged says that it shows a score which comes with the verdict.
	judged bool
}

// Palette holds what a sample can be coloured by.
type Palette struct {
	// Sources has the default first.
	Sources []ColorSource
	columns map[columnName]string
}

// Source returns the one with an ID, or else the default.
func (p Palette) Source(id string) ColorSource {
	return p.Sources[max(0, slices.IndexFunc(p.Sources, func(c ColorSource) bool { return c.ID == id }))]
}

// Column returns the ID of the source that colours by a feature or by a label.
func (p Palette) Column(name string, isLabel bool) string {
	return p.columns[columnName{name, isLabel}]
}

// TargetTitle names the regression target as its colours do. There must be one.
func (s *Sample) TargetTitle() string {
	if s.Data.Truth != nil {
		return s.Palette.Source("true1").Title
	}
	return s.Palette.Source("target").Title
}

// check fails if the palette lacks the colour that a launch named.
func (p Palette) check(asked string) error {
	if asked == "" || p.Source(asked).ID == asked {
		return nil
	}
	var names []string
	for _, source := range p.Sources {
		if source.eigenvector <= 1 && len(names) < 12 {
			names = append(names, source.ID)
		}
	}
	return fmt.Errorf("there is nothing called %q to colour by: choose a column, or one of %s", asked, strings.Join(names, ", "))
}

// coloring remembers the colours last made for a sample or a result.
type coloring struct {
	key    colorKey
	colors *colormap.Coloring
	next   Derived[colorKey, *colormap.Coloring]
}

// colorKey is a source, and how much of a result was known.
type colorKey struct {
	id                                  string
	detailed, judged, extended, awaited bool
}

// Colors gives each view its colours, and remembers them until their source or the view's result changes.
type Colors struct {
	look       *Look
	grid       *Grid
	scheduler  *Scheduler
	pseudotime *Pseudotime
	verdict    *Verdict
}

// Of returns the colours of a view that has a Result. Nil means one plain colour.
func (c *Colors) Of(v *View) *colormap.Coloring {
	s := v.Result.Sample
	source := s.Palette.Source(c.look.Color)
	if source.ID == PseudotimeColor {
		return c.pseudotime.colors(s)
	}
	if source.OfData != nil {
		return c.ofData(s)
	}
	if v = c.coloredBy(v); v == nil {
		return nil
	}
	r := v.Result
	awaited := c.fetchEigenvector(v, source) || source.detail && !r.Detailed && !v.undiagnosed || source.judged && c.fetchJudgement(v)
	known := *r // Its details may arrive while a worker reads it.
	return c.recolor(s, &r.coloring, colorKey{source.ID, r.Detailed, r.Trust != nil, r.extended != nil, awaited}, func() *colormap.Coloring {
		colors := source.OfResult(&known)
		if awaited {
			colors.Note = "computing…"
		}
		return colors
	})
}

// ofData returns the colours that all views of a sample share, or nil if each result has its own.
func (c *Colors) ofData(s *Sample) *colormap.Coloring {
	source := s.Palette.Source(c.look.Color)
	if source.OfData == nil {
		return nil
	}
	return c.recolor(s, &s.coloring, colorKey{id: source.ID}, func() *colormap.Coloring { return source.OfData(s.Data) })
}

// coloredBy returns the view whose result colours v's points, or nil.
func (c *Colors) coloredBy(v *View) *View {
	if v != c.grid.Input {
		return v
	}
	if focused := c.grid.Focused(); focused != v && focused.Result != nil && focused.Result.Sample == v.Result.Sample {
		return focused
	}
	return nil
}

// colored returns the rows of a view that have a colour, if they are only a sample.
func (c *Colors) colored(v *View) *scene.Selection {
	switch coloredBy, source := c.coloredBy(v), v.Result.Sample.Palette.Source(c.look.Color); {
	case coloredBy != nil && source.detail:
		return coloredBy.Result.scored
	case coloredBy != nil && source.judged:
		return coloredBy.Result.judgedSample
	}
	return nil
}

// recolor returns the colours for a key. Large data keeps its last ones until a worker has made those.
func (c *Colors) recolor(s *Sample, last *coloring, key colorKey, paint func() *colormap.Coloring) *colormap.Coloring {
	switch {
	case key == last.key:
	case !s.large():
		last.key, last.colors = key, paint()
	default:
		colors, ready, err := last.next.Get(c.scheduler, key, func(context.Context) (*colormap.Coloring, error) { return paint(), nil })
		if ready || err != nil {
			last.key, last.colors = key, colors
		}
		if err != nil {
			c.scheduler.notices.Fail(err)
		}
	}
	return last.colors
}
