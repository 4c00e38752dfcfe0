// Package prepare turns a table's columns into the features that distances are measured on.
// Steps are fitted once and then apply to new rows alike. A sparse matrix stays
// sparse up to its principal axes.
package prepare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Steps run in the order of their fields. The zero value changes nothing.
type Steps struct {
	// Normalize scales each row to the median total. A row whose total is zero cannot be, and counts as missing.
	Normalize bool
	// Log replaces each value x by log(1 + x).
	Log bool
	// Variable, unless 0, keeps that many columns of most variance.
	Variable int
	// Standardize brings each column to mean 0 and variance 1.
	Standardize bool
	// Periods, unless nil, gives each column's period, or 0 if it is no angle. An angle
	// becomes a point on a circle of that circumference, so short distances stay as they were.
	Periods []float64
	// Axes, unless 0, replaces the columns by that many principal axes.
	Axes int
}

// Fitted holds what the steps learnt from the rows that they were fitted to.
type Fitted struct {
	// Steps are those that took effect, with counts that the data could meet.
	Steps
	// Columns lists the input columns that were kept. Each gives one feature, and an angle two.
	Columns []int
	// Empty counts the rows that could not be normalised.
	Empty int

	total float64   // Rows are scaled to this total.
	place []int32   // Each input column goes to this feature, or to none at -1.
	scale []float64 // Each feature is multiplied by this, unless it is nil.
	mean  []float64 // Each input column is then centred on this, unless principal axes will do that.
	width int       // There are so many features before the principal axes.
	axes  *Axes
}

// Fit learns the steps from x, which is a *mat.Dense or a *sparse.CSR, and returns x's features.
// A row with a missing value takes no part, and its features are missing.
func Fit(ctx context.Context, x mat.Matrix, steps Steps) (*Fitted, *mat.Dense, error) {
	if (steps.Normalize || steps.Log) && slices.ContainsFunc(steps.Periods, func(period float64) bool { return period > 0 }) {
		return nil, nil, advice.BadOption.Errorf("totals and logarithms are for counts, and would distort the angles; leave out one or the other")
	}
	_, columns := x.Dims()
	f := &Fitted{Steps: steps}
	f.Periods = nil // Until the columns are chosen, each gives one feature.
	f.keep(pick.All(columns), columns)
	complete, err := f.fitTotals(ctx, x)
	if err != nil {
		return nil, nil, err
	}
	if f.Variable >= columns {
		f.Variable = 0
	}
	if len(complete) < 2 && (f.Variable > 0 || f.Standardize || f.Axes > 0) {
		return nil, nil, advice.BadData.Errorf("these steps need at least 2 rows with no missing value, but the data has %d", len(complete))
	}
	kept := f.Columns
	var means, variances []float64
	if f.Variable > 0 || f.Standardize {
		if means, variances, err = f.moments(ctx, x, complete); err != nil {
			return nil, nil, err
		}
		for j, period := range steps.Periods {
			if period > 0 {
				variances[j] = circularVariance(x, complete, j, period)
			}
		}
	}
	if f.Variable > 0 {
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(variances[b], variances[a]) })
		kept = slices.Sorted(slices.Values(kept[:f.Variable]))
	}
	if f.Axes > 0 && means != nil { // Principal axes hide the order of the columns, and formScatter has a preference.
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(means[b], means[a]) })
	}
	f.Periods = steps.Periods
	f.keep(kept, columns)
	if f.Standardize {
		f.scale = make([]float64, f.width)
		for _, j := range kept {
			f.scale[f.place[j]] = 1 / math.Sqrt(cmp.Or(variances[j], 1))
		}
		if steps.Axes == 0 {
			f.mean = means
		}
	}

	if f.Axes = min(f.Axes, f.width, len(complete)-1); f.Axes > 0 {
		if f.axes, err = f.fitAxes(ctx, x, complete); err != nil {
			return nil, nil, err
		}
	}
	features, err := f.features(ctx, x, complete)
	return f, features, err
}

// keep numbers the features that some of the input's columns give.
func (f *Fitted) keep(kept []int, columns int) {
	f.Columns, f.place, f.width = kept, slices.Repeat([]int32{-1}, columns), 0
	for _, j := range kept {
		f.place[j] = int32(f.width)
		if f.width++; f.isAngle(j) {
			f.width++
		}
	}
}

func (f *Fitted) isAngle(column int) bool { return f.Periods != nil && f.Periods[column] > 0 }

// Apply returns the features of further rows.
func (f *Fitted) Apply(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	if _, columns := x.Dims(); columns != len(f.place) {
		return nil, advice.BadData.Errorf("the new rows have %d columns, but the embedded rows have %d", columns, len(f.place))
	}
	_, complete, err := f.totals(ctx, x)
	if err != nil {
		return nil, err
	}
	return f.features(ctx, x, complete)
}

// Names calls the features after the input's columns.
func (f *Fitted) Names(columns []string) (names []string) {
	for axis := range f.Axes {
		names = append(names, fmt.Sprint("PC", axis+1))
	}
	if names != nil || columns == nil {
		return names
	}
	for _, j := range f.Columns {
		if f.isAngle(j) {
			names = append(names, "cos "+columns[j], "sin "+columns[j])
		} else {
			names = append(names, columns[j])
		}
	}
	return names
}

// features runs all steps, and gives NaN to the rows that are not among the complete ones.
func (f *Fitted) features(ctx context.Context, x mat.Matrix, complete []int) (rows *mat.Dense, err error) {
	if csr, isSparse := x.(*sparse.CSR); isSparse && f.axes != nil && f.Periods == nil {
		rows, err = f.projectSparse(ctx, csr)
	} else if rows, err = f.dense(ctx, x); err == nil && f.axes != nil {
		rows, err = f.axes.Project(ctx, rows)
	}
	if err != nil || rows == x {
		return rows, err
	}
	for i := range rows.RawMatrix().Rows {
		if len(complete) > 0 && complete[0] == i {
			complete = complete[1:]
		} else {
			floats.AddConst(math.NaN(), rows.RawRowView(i))
		}
	}
	return rows, nil
}

// dense returns the features before the principal axes.
func (f *Fitted) dense(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	n, columns := x.Dims()
	if rows, isDense := x.(*mat.Dense); isDense && !f.Normalize && !f.Log && f.scale == nil && f.Periods == nil && f.width == columns {
		return rows, nil
	}
	err := memory.Check("preparing the features", 8*int64(n)*int64(f.width), advice.Set("Reduce them to principal axes", "pca", 50), advice.FewerRows)
	if err != nil {
		return nil, err
	}
	return dense.Build(ctx, n, f.width, func(i int, row []float64) { f.fill(row, x, i) })
}
