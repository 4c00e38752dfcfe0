package dataset

import (
	"image"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// Excerpt is Subset with a label that says which rows of the input were kept, unless there is one.
func (d *Dataset) Excerpt(rows []int) *Dataset {
	const name = "input row number"
	s := d.Subset(rows)
	if slices.ContainsFunc(s.Labels, func(c Column) bool { return c.Name == name }) {
		return s
	}
	numbers := make([]float64, len(rows))
	for i, row := range rows {
		numbers[i] = float64(row + 1)
	}
	s.Labels = append(s.Labels, Column{Name: name, Numbers: numbers})
	return s
}

// WithFeatures returns the same rows with other features, which are written as they are.
func (d *Dataset) WithFeatures(x *mat.Dense, names []string) *Dataset {
	s := *d
	s.X, s.Features = x, names
	s.Raw, s.Sparse = nil, nil
	if !slices.Equal(names, d.Features) {
		s.Image = image.Point{}
	}
	return &s
}

// WithLabels returns the data with some labels before its own. One of its own that has the same name gets a prefix.
func (d *Dataset) WithLabels(first []Column) *Dataset {
	s := *d
	s.Labels = slices.Clone(first)
	for _, own := range d.Labels {
		if slices.ContainsFunc(first, func(c Column) bool { return c.Name == own.Name }) {
			own.Name = "input_" + own.Name
		}
		s.Labels = append(s.Labels, own)
	}
	return &s
}

// Feature finds a feature by its name in any letter case, or by its column's number in the file.
func (d *Dataset) Feature(name string) (int, error) {
	j, err := (&Table{Names: d.Features}).finder(d.origin.columns == nil)(name)
	if number, notNumber := strconv.Atoi(name); err != nil && notNumber == nil && slices.Contains(d.origin.columns, number-1) {
		return slices.Index(d.origin.columns, number-1), nil
	}
	if err != nil && slices.ContainsFunc(d.Labels, func(c Column) bool { return loosely(c.Name) == loosely(name) }) {
		return 0, advice.BadOption.Errorf("%s is a label, and not among the features %s", grid.Quote(name), grid.List(d.Features, 30)).Try(nameFeatures)
	}
	return j, err
}
