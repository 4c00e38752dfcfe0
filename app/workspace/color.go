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

// ColorSource is something to colour the points by. Exactly one of its functions is set.
type ColorSource struct {
	ID, Title string
	// OfData gives the same colours in all views.
	OfData func(*dataset.Dataset) *colormap.Coloring
	// OfResult gives each embedding its own colours, and the input those of the
	// focused one. It returns nil for a result that lacks them.
	OfResult func(*Result) *colormap.Coloring

	eigenvector int  // the one that OfResult shows, from 1, if any
	detail      bool // whether it shows a score that comes with the details
}

// ColorSources lists what the current data can be coloured by, the default first.
func (w *Workspace) ColorSources() []ColorSource {
	if w.Sample == nil {
		return nil
	}
	return w.Sample.colors
}

// ColorSource returns the current one. There must be a Sample.
func (w *Workspace) ColorSource() ColorSource { return w.Sample.colorSource(w.Look.Color) }

// colorSource returns the one with an ID, or else the default.
func (s *Sample) colorSource(id string) ColorSource {
	return s.colors[max(0, slices.IndexFunc(s.colors, func(c ColorSource) bool { return c.ID == id }))]
}

// TargetTitle names the regression target as its colours do. There must be one.
func (s *Sample) TargetTitle() string {
	if s.Data.Truth != nil {
		return s.colorSource("true1").Title
	}
	return s.colorSource("target").Title
}

// checkColor says so if the first data lacks the colour that the launch named.
func (w *Workspace) checkColor() {
	asked := w.askedColor
	if w.askedColor = ""; asked == "" || w.Message.Err != nil || w.Sample.colorSource(asked).ID == asked {
		return
	}
	var names []string
	for _, source := range w.Sample.colors {
		if source.eigenvector <= 1 && len(names) < 12 {
			names = append(names, source.ID)
		}
	}
	w.Fail(fmt.Errorf("there is nothing called %q to colour by: choose a column, or one of %s", asked, strings.Join(names, ", ")))
}

// coloring remembers the colours last made for a sample or a result.
type coloring struct {
	key    colorKey
	colors *colormap.Coloring
	next   Derived[colorKey, *colormap.Coloring]
}

// colorKey is a source, and how much of a result was known.
type colorKey struct {
	id                          string
	detailed, extended, awaited bool
}

// Coloring returns the colours of a view that has a Result. Nil means one plain colour.
func (w *Workspace) Coloring(v *View) *colormap.Coloring {
	s := v.Result.Sample
	source := s.colorSource(w.Look.Color)
	if source.OfData != nil {
		return w.recolor(&s.coloring, colorKey{id: source.ID}, func() *colormap.Coloring { return source.OfData(s.Data) })
	}
	if v = w.colorGiver(v); v == nil {
		return nil
	}
	r := v.Result
	awaited := w.fetchEigenvector(v, source) || source.detail && !r.Detailed && w.failed[taskKey{resultKey{s.key, v.recipe}, detailing}] == nil
	known := *r // Its details may arrive while a worker reads it.
	return w.recolor(&r.coloring, colorKey{source.ID, r.Detailed, r.extended != nil, awaited}, func() *colormap.Coloring {
		colors := source.OfResult(&known)
		if awaited {
			colors.Note = "computing…"
		}
		return colors
	})
}

// colorGiver returns the view whose result colours v's points, or nil.
func (w *Workspace) colorGiver(v *View) *View {
	if v != w.Input {
		return v
	}
	if focused := w.Focused(); focused != v && focused.Result != nil && focused.Result.Sample == v.Result.Sample {
		return focused
	}
	return nil
}

// colored returns the rows of a view that have a colour, if they are only a sample.
func (w *Workspace) colored(v *View) *scene.Selection {
	if giver := w.colorGiver(v); giver != nil && v.Result.Sample.colorSource(w.Look.Color).detail {
		return giver.Result.scored
	}
	return nil
}

// recolor returns the colours for a key. Large data keeps its last ones until a worker has made those.
func (w *Workspace) recolor(c *coloring, key colorKey, paint func() *colormap.Coloring) *colormap.Coloring {
	switch {
	case key == c.key:
	case !w.Large():
		c.key, c.colors = key, paint()
	default:
		colors, ready, err := c.next.Get(w, key, func(context.Context) (*colormap.Coloring, error) { return paint(), nil })
		if ready || err != nil {
			c.key, c.colors = key, colors
		}
		if err != nil {
			w.Fail(err)
		}
	}
	return c.colors
}

// prepareColors lists a new sample's sources, and makes the colours that it first shows in.
func (s *Sample) prepareColors(id string) {
	s.colors = dataColors(s.Data)
	if source := s.colorSource(id); source.OfData != nil {
		s.coloring = coloring{key: colorKey{id: source.ID}, colors: source.OfData(s.Data)}
	}
}
