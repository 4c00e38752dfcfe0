package workspace

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/colormap"
)

// ColorSource is something to colour the points by. Exactly one of its functions is set.
type ColorSource struct {
	ID, Title string
	// OfData gives the same colours in all views.
	OfData func(*dataset.Dataset) *colormap.Coloring
	// OfResult gives each embedding its own colours, and the input those of the
	// focused one. It returns nil for a result that lacks them.
	OfResult func(*Result) *colormap.Coloring

	eigenvector int // the one that OfResult shows, from 1, if any
}

// coloring remembers the colours last made for a sample or a result.
type coloring struct {
	id       string
	detailed bool
	colors   *colormap.Coloring
}

// ColorSources lists what the current data can be coloured by, the default first.
func (w *Workspace) ColorSources() []ColorSource {
	if w.Sample == nil {
		return nil
	}
	return w.colorSources(w.Sample)
}

func (w *Workspace) colorSources(s *Sample) []ColorSource {
	if s.colors == nil {
		s.colors = dataColors(s.Data)
	}
	return s.colors
}

// ColorSource returns the current one. There must be a Sample.
func (w *Workspace) ColorSource() ColorSource { return w.chosenColor(w.Sample) }

func (w *Workspace) chosenColor(s *Sample) ColorSource {
	sources := w.colorSources(s)
	return sources[max(0, slices.IndexFunc(sources, func(c ColorSource) bool { return c.ID == w.Look.Color }))]
}

// Coloring returns the colours of a view that has a Result. Nil means one plain colour.
func (w *Workspace) Coloring(v *View) *colormap.Coloring {
	s := v.Result.Sample
	source := w.chosenColor(s)
	if source.OfData != nil {
		if s.coloring.id != source.ID {
			s.coloring = coloring{id: source.ID, colors: source.OfData(s.Data)}
		}
		return s.coloring.colors
	}
	if v == w.Input {
		v = w.Focused()
	}
	r := v.Result
	if r == nil || r.Sample != s || v == w.Input {
		return nil
	}
	w.fetchEigenvector(v, source)
	if r.coloring.id != source.ID || r.coloring.detailed != r.Detailed {
		r.coloring = coloring{source.ID, r.Detailed, source.OfResult(r)}
	}
	return r.coloring.colors
}

// dataColors offers the ground truth, the labels, the row number, the results and the features. A column's ID is its name.
func dataColors(d *dataset.Dataset) (sources []ColorSource) {
	taken := map[string]bool{}
	add := func(id, title string, colors func(title string) *colormap.Coloring) {
		if !taken[id] {
			taken[id] = true
			sources = append(sources, ColorSource{ID: id, Title: title, OfData: func(*dataset.Dataset) *colormap.Coloring { return colors(title) }})
		}
	}
	column := func(x *mat.Dense, j int) func(string) *colormap.Coloring {
		return func(title string) *colormap.Coloring { return colormap.Continuous(title, mat.Col(nil, j, x)) }
	}
	class := "Class"
	if d.Truth != nil {
		for j := range d.Truth.RawMatrix().Cols {
			number := strconv.Itoa(j + 1)
			title := "True coordinate " + number
			if info, _ := dataset.Lookup(d.Name); j < 2 && (info.Study || info.Name == "classic") {
				title = []string{"True angle θ", "True height"}[j]
			}
			add("true"+number, title, column(d.Truth, j))
		}
		if len(d.ClassNames) == 2 {
			class = "Checkerboard"
		}
	}
	if d.Class != nil && len(d.ClassNames) > 1 {
		add("class", class, func(title string) *colormap.Coloring { return colormap.Categorical(title, d.Class, d.ClassNames) })
	}
	if d.Target != nil && d.Truth == nil {
		add("target", "Target", func(title string) *colormap.Coloring { return colormap.Continuous(title, d.Target) })
	}
	if len(sources) == 0 && d.Image.X > 0 {
		add("brightness", "Mean brightness", func(title string) *colormap.Coloring { return colormap.Continuous(title, rowMeans(d.X)) })
	}
	add("row", "Row number", func(title string) *colormap.Coloring { return colormap.Continuous(title, rowNumbers(d.Len())) })
	for _, label := range d.Labels {
		add(label.Name, label.Name, func(title string) *colormap.Coloring { return labelColors(title, label) })
	}
	for _, source := range resultColors(d) {
		if !taken[source.ID] && !slices.Contains(d.Features, source.ID) {
			sources = append(sources, source)
		}
	}
	for j, name := range d.Features {
		add(name, name, column(d.X, j))
	}
	return sources
}

func rowMeans(x *mat.Dense) []float64 {
	means := make([]float64, x.RawMatrix().Rows)
	for i := range means {
		means[i] = stat.Mean(x.RawRowView(i), nil)
	}
	return means
}

func rowNumbers(n int) []float64 { return floats.Span(make([]float64, n), 1, float64(n)) }

// labelColors takes numbers as a scale, and text as classes in the order in which they first appear.
func labelColors(title string, label dataset.Column) *colormap.Coloring {
	if label.Numbers != nil {
		return colormap.Continuous(title, label.Numbers)
	}
	class, index := make([]int, len(label.Text)), map[string]int{"": -1}
	var names []string
	for row, text := range label.Text {
		if _, ok := index[text]; !ok {
			index[text], names = len(names), append(names, text)
		}
		class[row] = index[text]
	}
	return colormap.Categorical(title, class, names)
}
