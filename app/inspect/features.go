package inspect

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// features is the state behind the lists of features that explain a selection or a coordinate.
type features struct {
	contrasts workspace.Derived[groupKey, *Ranking]
	trends    workspace.Derived[trendKey, *Ranking]
	// name is what the selection is called for as long as it is the named one.
	name  string
	named *scene.Selection
	// ungreyed is a selection that leaves the other rows in colour, so that a feature can be compared between them.
	ungreyed *scene.Selection
}

// Ranking lists the features that explain something, the strongest first.
type Ranking struct {
	// Leading describes the first few.
	Leading []Feature
	// Table has the columns of the whole list.
	Table []dataset.Column
}

// leadingFeatures is the length of Ranking.Leading, at most.
const leadingFeatures = 10

// Feature is a column of the data with the numbers that show how it explains something.
type Feature struct {
	Name    string
	IsLabel bool
	// Strength is an effect size or a correlation.
	Strength float64
	// For a selection, X holds the middles of a histogram's bins, and Y and Rest the shares of
	// the selected and of the other rows in each. For a coordinate, X is that and Y the feature, in some rows.
	X, Y, Rest []float64
	// Mean and RestMean are the feature's in a selection and outside it.
	Mean, RestMean float64
}

// WriteCSV writes the whole list.
func (r *Ranking) WriteCSV(w io.Writer) error { return dataset.WriteColumns(w, r.Table...) }

// column takes one number from each entry of a list.
func column[T any](name string, list []T, value func(T) float64) dataset.Column {
	c := dataset.Column{Name: name, Numbers: make([]float64, len(list))}
	for i, entry := range list {
		c.Numbers[i] = value(entry)
	}
	return c
}

// Group is a named set of rows, such as a class or a piece.
type Group struct {
	Name string
	Has  func(row int) bool
}

// Class returns the group that a legend with a title has under a name. A bare number gets the title in front, as in "digit 7".
func Class(title, name string, has func(row int) bool) Group {
	if _, err := strconv.ParseFloat(name, 64); err == nil {
		name = strings.TrimSuffix(title, " (class)") + " " + name
	}
	return Group{name, has}
}

// Groups lists the data's classes, and the Subject's pieces if it has several.
func (in *Inspector) Groups() (groups []Group) {
	d := in.w.Sample.Data
	title := in.w.Sample.Palette.Source("class").Title
	for class, name := range d.ClassNames {
		groups = append(groups, Class(title, name, func(row int) bool { return d.Class[row] == class }))
	}
	if r := in.Subject(); r != nil && r.Embedding != nil && r.Embedding.Pieces > 1 {
		for piece := range r.Embedding.Pieces {
			groups = append(groups, Class("Piece", strconv.Itoa(piece+1), func(row int) bool { return r.Embedding.Piece[row] == piece }))
		}
	}
	return groups
}

// SelectGroup selects a group's rows. It turns the inspector from its first page to the features that set them apart.
func (in *Inspector) SelectGroup(g Group) {
	var rows []int
	for row := range in.w.Sample.Data.Len() {
		if g.Has(row) {
			rows = append(rows, row)
		}
	}
	in.w.Selection.Select(scene.Select(rows...))
	in.features.name = g.Name
	in.features.named = in.w.Selection.Members
	in.w.Look.Page = cmp.Or(in.w.Look.Page, FeaturesPage)
}

// GroupName returns the name of the group that is selected, or "" if the selection is none.
func (in *Inspector) GroupName() string {
	if f := &in.features; f.named != nil && f.named == in.w.Selection.Members {
		return f.name
	}
	return ""
}

// ColorBy colours all rows by a feature. The selection stays, but greys nothing out until it or the page changes.
func (in *Inspector) ColorBy(f Feature) {
	in.w.Look.Color = in.w.Sample.Palette.Column(f.Name, f.IsLabel)
	in.features.ungreyed = in.w.Selection.Members
}

type groupKey struct {
	data    *dataset.Dataset
	members *scene.Selection
}

// Contrasts ranks the features that set the selection apart from the rest. There must be a sample and a selection.
func (in *Inspector) Contrasts() Answer[*Ranking] {
	key := groupKey{in.w.Sample.Data, in.w.Selection.Members}
	return derive(in, &in.features.contrasts, key, key.rank)
}

func (k groupKey) rank(ctx context.Context) (*Ranking, error) {
	const histogramRows = 2000
	var group, rest []int
	for row := range k.data.Len() {
		if k.members.Has(row) {
			group = append(group, row)
		} else {
			rest = append(rest, row)
		}
	}
	all, err := compute.Contrasts(ctx, k.data, group)
	if err != nil {
		return nil, err
	}
	r := new(Ranking)
	names := dataset.Column{Name: "feature"}
	for i, c := range all {
		names.Text = append(names.Text, c.Name)
		if i < leadingFeatures {
			f := Feature{Name: c.Name, Strength: c.Effect, Mean: c.Mean, RestMean: c.RestMean}
			value := featureOf(k.data, c.Column)
			f.X, f.Y, f.Rest = histograms(sampleOf(group, histogramRows, value), sampleOf(rest, histogramRows, value))
			r.Leading = append(r.Leading, f)
		}
	}
	r.Table = []dataset.Column{
		names,
		column("cohens_d", all, func(c compute.Contrast) float64 { return c.Effect }),
		column("mean", all, func(c compute.Contrast) float64 { return c.Mean }),
		column("rest_mean", all, func(c compute.Contrast) float64 { return c.RestMean }),
		column("rows", all, func(c compute.Contrast) float64 { return float64(c.Rows) }),
		column("rest_rows", all, func(c compute.Contrast) float64 { return float64(c.RestRows) }),
	}
	return r, nil
}

// featureOf returns what reads a feature in its own units.
func featureOf(d *dataset.Dataset, column int) func(row int) float64 {
	x := d.Original()
	return func(row int) float64 { return x.At(row, column) }
}

// sampleOf returns the values of at most so many of some rows, spread evenly.
func sampleOf(rows []int, most int, value func(row int) float64) []float64 {
	values := make([]float64, min(len(rows), most))
	for i := range values {
		values[i] = value(rows[scene.Sample(i, len(values), len(rows))])
	}
	return values
}

// histograms bins two sets of values alike, and gives the share of each set in each bin. It reorders the values.
// The range leaves out each set's outermost hundredths, which count towards the bins at its ends.
func histograms(a, b []float64) (middles, sharesA, sharesB []float64) {
	sets := [][]float64{slices.DeleteFunc(a, math.IsNaN), slices.DeleteFunc(b, math.IsNaN)}
	lo, hi := math.Inf(1), math.Inf(-1)
	whole := true
	for _, set := range sets {
		if len(set) == 0 {
			return nil, nil, nil
		}
		slices.Sort(set)
		tail := len(set) / 100
		lo, hi = min(lo, set[tail]), max(hi, set[len(set)-1-tail])
		whole = whole && !slices.ContainsFunc(set, func(v float64) bool { return v != math.Round(v) })
	}
	const mostBins = 20
	bins := mostBins
	width := (hi - lo) / mostBins
	if whole || lo == hi {
		// Each bin takes equally many whole numbers, or else counts would look like a comb.
		width = math.Ceil((hi - lo + 1) / mostBins)
		bins = min(max(2, int(math.Ceil((hi-lo+1)/width))), mostBins)
		lo -= 0.5
	}
	for bin := range bins {
		middles = append(middles, lo+(float64(bin)+0.5)*width)
	}
	shares := func(set []float64) []float64 {
		shares := make([]float64, bins)
		for _, v := range set {
			shares[max(0, int(min((v-lo)/width, float64(bins-1))))] += 1 / float64(len(set))
		}
		return shares
	}
	return middles, shares(sets[0]), shares(sets[1])
}

type trendKey struct {
	data   *dataset.Dataset
	coords *mat.Dense
	column int
}

// Trends ranks the features and numeric labels that follow a column of coordinates of the sample.
func (in *Inspector) Trends(coords *mat.Dense, column int) Answer[*Ranking] {
	key := trendKey{in.w.Sample.Data, coords, column}
	return derive(in, &in.features.trends, key, key.rank)
}

func (k trendKey) rank(ctx context.Context) (*Ranking, error) {
	const dots = 200
	coordinate := mat.Col(nil, k.column, k.coords)
	all, err := compute.Trends(ctx, k.data, coordinate)
	if err != nil {
		return nil, err
	}
	var placed []int
	for row, v := range coordinate {
		if !math.IsNaN(v) {
			placed = append(placed, row)
		}
	}
	x := sampleOf(placed, dots, func(row int) float64 { return coordinate[row] })
	r := new(Ranking)
	names := dataset.Column{Name: "column"}
	roles := dataset.Column{Name: "role"}
	for i, t := range all {
		role := "feature"
		value := featureOf(k.data, t.Column)
		if t.IsLabel {
			role = "label"
			value = func(row int) float64 { return k.data.Labels[t.Column].Numbers[row] }
		}
		names.Text = append(names.Text, t.Name)
		roles.Text = append(roles.Text, role)
		if i < leadingFeatures {
			r.Leading = append(r.Leading, Feature{Name: t.Name, IsLabel: t.IsLabel, Strength: t.Correlation, X: x, Y: sampleOf(placed, dots, value)})
		}
	}
	r.Table = []dataset.Column{
		names, roles,
		column("pearson_r", all, func(t compute.Trend) float64 { return t.Correlation }),
		column("rows", all, func(t compute.Trend) float64 { return float64(t.Rows) }),
	}
	return r, nil
}
