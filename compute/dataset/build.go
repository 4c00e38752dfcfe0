package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Dataset gives the columns their roles, then standardises and samples, as the options say.
// The result may share its numbers with the table.
func (t *Table) Dataset(ctx context.Context, o ReadOptions) (*Dataset, error) {
	d, err := t.dataset(ctx, o)
	if err != nil {
		return nil, t.failure(err)
	}
	return d, nil
}

func (t *Table) dataset(ctx context.Context, o ReadOptions) (*Dataset, error) {
	if o.Sample < 0 {
		return nil, advice.BadOption.Errorf("a sample cannot have %d rows; give a positive number", o.Sample)
	}
	roles, err := t.assign(o)
	if err != nil {
		return nil, err
	}
	d, err := t.build(ctx, roles, roles.features())
	if err != nil {
		return nil, err
	}
	if o.IsSquare() {
		if d, err = d.square(o); err != nil {
			return nil, err
		}
	} else {
		if err := d.setImage(o.Image, t.grid.Image); err != nil {
			return nil, err
		}
		d.ImageByColumn = t.grid.ByColumn && d.runsDownColumns()
		d.hintAtKind()
		if d.Image != (image.Point{}) || len(d.Features) <= 3 { // These are drawn as they are.
			if d, err = d.Dense(); err != nil {
				return nil, err
			}
		}
		if err := d.standardizeIfDue(o.Standardize, o.KeepSparse); err != nil {
			return nil, err
		}
	}
	d.origin.choices = t.spellOut(o, roles, d)
	if n := d.Len(); o.Sample > 0 && o.Sample < n {
		rows := rand.New(rand.NewPCG(o.Seed, 0)).Perm(n)[:o.Sample]
		slices.Sort(rows)
		d = d.Excerpt(rows)
		d.Notes = append(d.Notes, advice.Notef("Kept a random %d of the %d rows.", o.Sample, n))
	}
	return d, nil
}

// build copies the columns into a data set, with the features in the given order.
func (t *Table) build(ctx context.Context, roles *assignment, features []int) (*Dataset, error) {
	if err := t.checkNumbers(features, roles.target); err != nil {
		return nil, err
	}
	if err := t.checkFinite(features, roles.anyDiagonal); err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(roles.columns(false), func(j int) bool {
		_, isLeftOut := slices.BinarySearch(roles.leftOut, j)
		return isLeftOut
	})
	labels, err := t.labels(ctx, others)
	if err != nil {
		return nil, err
	}
	d := &Dataset{Name: displayName(t.path), Features: some(t.Names, features), Labels: labels, Counts: t.grid.Counts}
	d.origin = origin{
		named: t.named(), measurements: t.namesMeasurements(), transposed: t.transposed, width: len(t.columns), columns: features,
	}
	if t.grid.Sparse != nil {
		d.Sparse, err = grid.SomeColumns(ctx, t.grid.Sparse, some(t.columns, features))
	} else {
		d.X, err = t.matrix(ctx, features)
	}
	if err != nil {
		return nil, err
	}
	d.Periods = some(some(t.grid.Periods, t.columns), features)
	for _, e := range t.grid.Embeddings {
		d.Embeddings = append(d.Embeddings, Embedding(e))
	}
	d.Notes = append(d.Notes, advice.Notef("Read %s of %s: %s.", advice.Count(d.Len(), "row"), advice.Count(len(features), "feature"), grid.List(d.Features, 20)))
	described := some(t.Names, others)
	if c := slices.Index(others, roles.class); c >= 0 {
		d.Class, d.ClassNames = labels[c].Classes()
		described[c] += " (the class)"
	}
	if c := slices.Index(others, roles.target); c >= 0 {
		d.Target = labels[c].Numbers
		described[c] += " (the target)"
	}
	if len(others) > 0 {
		d.Notes = append(d.Notes, advice.Notef("Kept as labels: %s.", grid.List(described, 20)))
	}
	d.Notes = slices.Concat(d.Notes, t.grid.Notes, roles.notes)
	d.Truth = trueCoordinates(labels, d.Len())
	return d, nil
}

// checkNumbers refuses text among the features and in the target.
func (t *Table) checkNumbers(features []int, target int) error {
	if len(features) == 0 {
		return advice.BadData.Errorf("none of its columns (%s) is left as a numeric feature", grid.List(t.Names, 12)).
			Try(advice.Remedy{Label: "Check the file"}, nameFeatures)
	}
	for _, j := range append(slices.Clip(features), target) {
		switch {
		case j < 0:
		case j >= len(t.columns) && j != target:
			return fmt.Errorf("%s is a label of the rows, and cannot be a feature", grid.Quote(t.Names[j]))
		case j < len(t.columns) && t.tally(j).Texts > 0:
			return t.notANumber(j, j == target)
		case !t.numeric(j):
			return fmt.Errorf("column %s holds no numbers; choose another", grid.Quote(t.Names[j]))
		}
	}
	return nil
}

// notANumber reports the first text in a column that should hold numbers.
func (t *Table) notANumber(column int, isTarget bool) error {
	row := t.tally(column).FirstText
	remedies := []advice.Remedy{{Label: "Correct it"}}
	switch {
	case isTarget:
		remedies = append(remedies, advice.Choose("Choose a numeric target", "target"))
	case row == 0 && t.named():
		remedies = append(remedies, advice.Remedy{Label: "Put # before the title above it if that line is the header"})
	case row == 0:
		remedies = append(remedies, advice.Set("Take that line as the header", "header", 1))
	}
	if !isTarget {
		remedies = append(remedies, advice.Remedy{Label: "Keep the column as a label", Param: "ignore", Text: t.Names[column]})
	}
	return advice.BadData.Errorf("%s, which is not a number", t.cell(row, column)).Try(remedies...)
}

// checkFinite refuses an infinity in a table, where it can name the line.
func (t *Table) checkFinite(features []int, anyDiagonal bool) error {
	for c, j := range features {
		for row := 0; t.tally(j).Infinite && row < t.Len(); row++ {
			if !math.IsInf(t.value(row, j), 0) || anyDiagonal && row == c {
				continue
			}
			remedies := []advice.Remedy{{Label: "Correct it"}}
			if row == c && len(features) == t.Len() {
				remedies = append(remedies, asSimilarities)
			} else if !anyDiagonal {
				remedies = append(remedies, advice.Remedy{Label: "Empty the cell to leave the row unplaced"})
			}
			return advice.BadData.Errorf("%s, which is infinite", t.cell(row, j)).Try(remedies...)
		}
	}
	return nil
}

// matrix gathers columns.
func (t *Table) matrix(ctx context.Context, columns []int) (*mat.Dense, error) {
	g, own := t.grid, some(t.columns, columns)
	values := g.Values
	if len(own) < g.Columns || !slices.IsSorted(own) {
		if err := memory.Check("copying the features", 8*int64(g.Rows)*int64(len(own)), advice.Remedy{Label: "Keep fewer rows or columns in the file"}); err != nil {
			return nil, err
		}
		values = huge.Make[float64](g.Rows * len(own))
		err := parallel.For(ctx, g.Rows, g.Grain(), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				from, to := g.Values[i*g.Columns:], values[i*len(own):]
				for c, j := range own {
					to[c] = from[j]
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return mat.NewDense(g.Rows, len(own), values), nil
}

// Classes numbers a column's different values in the order that a reader expects,
// with "type 2" before "type 10". A missing value gets −1.
func (c Column) Classes() (class []int, names []string) {
	if c.Numbers != nil {
		class, values := rank(c.Numbers, math.IsNaN, slices.Sort)
		for _, v := range values {
			names = append(names, string(grid.AppendNumber(nil, v)))
		}
		return class, names
	}
	composed := make([]string, len(c.Text))
	for i, text := range c.Text {
		composed[i] = norm.NFC.String(text) // An é is one class, however it was typed.
	}
	return rank(composed, grid.Missing, sortNaturally)
}

var digitRun = regexp.MustCompile(`[0-9]+`)

// sortNaturally sorts text whatever its case, and runs of digits by their value.
// Package collate's Numeric option would put "type 0 b" after "type 10".
func sortNaturally(names []string) {
	keys := make(map[string]string, len(names))
	for _, name := range names {
		keys[name] = digitRun.ReplaceAllStringFunc(strings.ToLower(name), func(run string) string { return fmt.Sprintf("%020s", run) })
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(strings.Compare(keys[a], keys[b]), strings.Compare(a, b)) })
}

func rank[T comparable](values []T, missing func(T) bool, sort func([]T)) (ranks []int, distinct []T) {
	seen := map[T]int{} // Values are numbered as they are met, and then renumbered.
	ranks = make([]int, len(values))
	for i, v := range values {
		n, known := seen[v]
		if !known && !missing(v) {
			n, distinct = len(seen)+1, append(distinct, v)
			seen[v] = n
		}
		ranks[i] = n
	}
	sort(distinct)
	sorted := slices.Repeat([]int{-1}, len(distinct)+1)
	for rank, v := range distinct {
		sorted[seen[v]] = rank
	}
	for i, n := range ranks {
		ranks[i] = sorted[n]
	}
	return ranks, distinct
}

// trueCoordinates gathers the columns true1, true2… that Generate's files have, or returns nil.
func trueCoordinates(labels []Column, rows int) *mat.Dense {
	var axes [][]float64
	for _, c := range labels {
		if n, ok := numberAfter("true", c.Name); ok && n == len(axes)+1 && c.Numbers != nil {
			axes = append(axes, c.Numbers)
		}
	}
	if axes == nil {
		return nil
	}
	truth := mat.NewDense(rows, len(axes), nil)
	for j, axis := range axes {
		truth.SetCol(j, axis)
	}
	return truth
}

// setImage takes the size that the user gave, or else the file's own, if the features still fill it.
func (d *Dataset) setImage(given, own image.Point) error {
	size, n := cmp.Or(given, own), len(d.Features)
	if pixels := size.X * size.Y; size.X <= n && size.Y <= n && (pixels == n || 3*pixels == n) {
		d.Image = size
	} else if given != (image.Point{}) {
		return fmt.Errorf("an image of %d × %d has %d pixels, but there are %s; correct the size, or leave out the other columns",
			size.X, size.Y, pixels, advice.Count(n, "feature"))
	}
	return nil
}

// square checks a matrix of distances or of similarities. Only similarities may stay sparse.
func (d *Dataset) square(o ReadOptions) (*Dataset, error) {
	d.Distances, d.Affinities = true, o.Affinities
	kind, option, n := "distances", "distances", d.Len()
	if o.Affinities {
		kind, option = "similarities", "affinities"
	}
	switch {
	case len(d.Features) != n:
		return nil, advice.BadData.Errorf("a matrix of %s must be square, but this has %s and %s",
			kind, advice.Count(n, "row"), advice.Count(len(d.Features), "numeric column")).
			Try(advice.Remedy{Label: "Check its header"}, advice.Set("Read it as a table of samples", option, 0))
	case o.Standardize != nil && *o.Standardize:
		return nil, advice.BadOption.Errorf("a matrix of %s cannot be standardised", kind).Try(keepUnits)
	}
	d.Notes[0] = advice.Notef("Read the %s between %s.", kind, advice.Count(n, "row"))
	if o.Affinities {
		return d, nil
	}
	if d.Sparse != nil && 2*d.Sparse.NNZ() <= n*(n-1) {
		return nil, errors.New("it is sparse, so most of its distances are not given; give them all")
	}
	return d.Dense()
}
