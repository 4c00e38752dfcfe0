package compute

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
)

// Metric says how far apart two rows are.
type Metric = backend.Metric

// Rows are compared by one of these metrics.
const (
	Euclidean = backend.Euclidean
	Manhattan = backend.Manhattan
	// Cosine is one minus the cosine of the angle between two rows.
	Cosine = backend.Cosine
	// Precomputed means that the matrix holds the distances between all rows.
	Precomputed = backend.Precomputed
)

// Metrics names the metrics that apply to features, each at the place of its value.
func Metrics() []string {
	return []string{Euclidean: "euclidean", Manhattan: "manhattan", Cosine: "cosine"}
}

// ParseMetric returns the metric called euclidean, manhattan or cosine.
func ParseMetric(name string) (Metric, error) {
	if i := slices.Index(Metrics(), name); i >= 0 {
		return Metric(i), nil
	}
	return 0, advice.BadOption.Errorf("unknown metric %q; choose euclidean, manhattan or cosine", name)
}

// directions returns x with its rows scaled to unit length.
func directions(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	n, columns := x.Dims()
	lengths := make([]float64, n)
	unit, err := dense.Build(ctx, n, columns, func(i int, row []float64) {
		lengths[i] = floats.Norm(x.RawRowView(i), 2)
		for j, v := range x.RawRowView(i) {
			row[j] = v / lengths[i]
		}
	})
	if i := slices.Index(lengths, 0); err == nil && i >= 0 {
		return nil, advice.BadData.Errorf("row %d is all zeros, so it has no cosine distance; remove it or use another metric", i+1)
	}
	return unit, err
}

// distanceMatrix checks x, and returns it without any rounding errors in its symmetry.
func distanceMatrix(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	n, columns := x.Dims()
	if n != columns {
		return nil, advice.BadData.Errorf("a distance matrix must be square, but this one has %d rows and %d columns", n, columns)
	}
	// These shares of the largest distance allow for three digits in a file, and for distances from float32 dot products.
	const asymmetry, offZero = 1e-2, 1e-3
	largest, err := dense.Largest(ctx, x)
	if err != nil {
		return nil, err
	}
	slack, clean := offZero*largest, x
	for i := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j, a := range x.RawRowView(i)[:i+1] {
			b := x.At(j, i)
			switch {
			case math.IsNaN(a + b):
				return nil, advice.BadData.Errorf("the distance between rows %d and %d is missing; a distance matrix must be complete", j+1, i+1)
			case a < -slack || b < -slack:
				return nil, advice.BadData.Errorf("the distance between rows %d and %d is negative (%g)", j+1, i+1, min(a, b))
			case i == j && a > slack:
				return nil, advice.BadData.Errorf("the distance from row %d to itself is %g, not 0; is this a matrix of similarities?", i+1, a)
			case math.Abs(a-b) > asymmetry*largest:
				return nil, advice.BadData.Errorf("the distance matrix is not symmetric: row %d to %d is %g, but %d to %d is %g", i+1, j+1, a, j+1, i+1, b)
			case a == b && a >= 0 && (i != j || a == 0):
				continue
			}
			if clean == x {
				if clean, err = dense.Copy(ctx, x); err != nil {
					return nil, err
				}
			}
			clean.Set(i, j, max(0, (a+b)/2))
			clean.Set(j, i, max(0, (a+b)/2))
			clean.Set(i, i, 0)
		}
	}
	return clean, nil
}
