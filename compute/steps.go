package compute

import (
	"context"
	"reflect"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/prepare"
)

// Steps turn columns into the features that distances are measured on, and apply to new rows too.
// In order, they Normalize each row to the median total, take the Log of 1 + x, keep so many
// Variable columns, Standardize them, wrap the columns that have Periods around circles, and keep
// so many principal Axes. A sparse matrix stays sparse up to those axes.
type Steps = prepare.Steps

// rowsOf returns x as contiguous dense rows or as compressed sparse ones, copying it only if it is neither.
func rowsOf(ctx context.Context, x mat.Matrix) (mat.Matrix, error) {
	if rows, columns := x.Dims(); rows == 0 || columns == 0 {
		return nil, advice.BadData.Errorf("the data is empty; it needs rows of numbers")
	}
	if s, ok := x.(sparse.TypeConverter); ok {
		return s.ToCSR(), nil
	}
	if rows, ok := x.(*mat.Dense); ok && rows.RawMatrix().Stride == rows.RawMatrix().Cols {
		return rows, nil
	}
	return dense.Copy(ctx, x)
}

// fitSteps returns x's features. The fitted steps are nil if x is dense and there are none.
func fitSteps(ctx context.Context, x mat.Matrix, steps Steps) (*prepare.Fitted, *mat.Dense, error) {
	x, err := rowsOf(ctx, x)
	if err != nil {
		return nil, nil, err
	}
	if _, columns := x.Dims(); steps.Periods != nil && len(steps.Periods) != columns {
		return nil, nil, advice.BadOption.Errorf("there are %d periods for %d columns", len(steps.Periods), columns)
	}
	if rows, ok := x.(*mat.Dense); ok && reflect.ValueOf(steps).IsZero() {
		return nil, rows, nil
	}
	return prepare.Fit(ctx, x, steps)
}

// queries returns new rows in the terms of the data's input.
func (d *Data) queries(ctx context.Context, x mat.Matrix) (features *mat.Dense, err error) {
	if d.steps == nil {
		_, features, err = fitSteps(ctx, x, Steps{})
	} else if x, err = rowsOf(ctx, x); err == nil {
		features, err = d.steps.Apply(ctx, x)
	}
	if err != nil {
		return nil, err
	}
	return measurable(ctx, features, d.input.Metric)
}
