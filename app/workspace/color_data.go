package workspace

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/colormap"
)

type columnName struct {
	name    string
	isLabel bool
}

// dataColors offers the ground truth, the labels, the row number, the results and the features. It also returns each
// column's ID, which is its name unless that means something else already.
func dataColors(d *dataset.Dataset) (sources []ColorSource, ids map[columnName]string) {
	taken := map[string]bool{PseudotimeColor: true}
	ids = map[columnName]string{}
	add := func(id, title string, colors func(title string) *colormap.Coloring) {
		if !taken[id] {
			taken[id] = true
			sources = append(sources, ColorSource{ID: id, Title: title, OfData: func(*dataset.Dataset) *colormap.Coloring { return colors(title) }})
		}
	}
	column := func(x mat.Matrix, j int) func(string) *colormap.Coloring {
		return func(title string) *colormap.Coloring { return colormap.Continuous(title, mat.Col(nil, j, x)) }
	}
	class := roleTitle(d, "Class", func(label dataset.Column, row int) bool {
		return d.Class != nil && (d.Class[row] < 0 || label.Cell(row) == d.ClassNames[d.Class[row]])
	})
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
		target := roleTitle(d, "Target", func(label dataset.Column, row int) bool {
			return label.Numbers != nil && cmp.Compare(label.Numbers[row], d.Target[row]) == 0
		})
		add("target", target, func(title string) *colormap.Coloring { return colormap.Continuous(title, d.Target) })
	}
	addLabel := func(label dataset.Column) {
		ids[columnName{label.Name, true}] = label.Name
		add(label.Name, label.Name, func(title string) *colormap.Coloring { return labelColors(title, label) })
	}
	if len(sources) == 0 { // Almost anything says more than the row number.
		if at := slices.IndexFunc(d.Labels, isMeasurement); at >= 0 {
			addLabel(d.Labels[at])
		}
		if d.Image.X > 0 {
			add("brightness", "Mean brightness", func(title string) *colormap.Coloring { return colormap.Continuous(title, rowMeans(d.X)) })
		}
		if d.Counts {
			add("mean-count", "Mean count", func(title string) *colormap.Coloring { return colormap.Continuous(title, rowMeans(d.Original())) })
		}
	}
	add("row", "Row number", func(title string) *colormap.Coloring { return colormap.Continuous(title, rowNumbers(d.Len())) })
	for _, label := range d.Labels {
		addLabel(label)
	}
	for _, source := range resultColors(d) {
		if !taken[source.ID] && !slices.Contains(d.Features, source.ID) {
			sources = append(sources, source)
		}
	}
	sources = append(sources, ColorSource{ID: PseudotimeColor, Title: pseudotimeTitle})
	for j, feature := range d.Features {
		name := feature
		for taken[name] {
			name += " (feature)"
		}
		ids[columnName{feature, false}] = name
		add(name, name, column(d.Original(), j))
	}
	return sources, ids
}

// roleTitle names the class or the target after the label that holds it in every row.
func roleTitle(d *dataset.Dataset, role string, holds func(label dataset.Column, row int) bool) string {
	for _, label := range d.Labels {
		row := 0
		for row < d.Len() && holds(label, row) {
			row++
		}
		if row == d.Len() && !strings.EqualFold(label.Name, role) {
			return label.Name + " (" + strings.ToLower(role) + ")"
		}
	}
	return role
}

// isMeasurement says whether a label has fractions, which no identifier does.
func isMeasurement(label dataset.Column) bool {
	return slices.ContainsFunc(label.Numbers, func(v float64) bool { return math.Abs(v-math.Round(v)) > 0 })
}

func rowMeans(x mat.Matrix) []float64 {
	rows, columns := x.Dims()
	means := make([]float64, rows)
	if sparse, ok := x.(mat.NonZeroDoer); ok {
		sparse.DoNonZero(func(i, _ int, v float64) { means[i] += v / float64(columns) })
		return means
	}
	row := make([]float64, columns)
	for i := range means {
		means[i] = stat.Mean(mat.Row(row, i, x), nil)
	}
	return means
}

func rowNumbers(n int) []float64 { return floats.Span(make([]float64, n), 1, float64(n)) }

// labelColors takes numbers as a scale, and text as classes.
func labelColors(title string, label dataset.Column) *colormap.Coloring {
	if label.Numbers != nil {
		return colormap.Continuous(title, label.Numbers)
	}
	class, names := label.Classes()
	return colormap.Categorical(title, class, names)
}
