package compute

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
)

// Metric says how far apart two rows are.
type Metric = backend.Metric

// The metrics.
const (
	Euclidean = backend.Euclidean
	Manhattan = backend.Manhattan
	// Cosine is one minus the cosine of the angle between two rows.
	Cosine = backend.Cosine
	// Precomputed means that the matrix holds the distances between all rows.
	Precomputed = backend.Precomputed
)

// ParseMetric returns the metric called euclidean, manhattan or cosine.
func ParseMetric(name string) (Metric, error) {
	switch name {
	case "euclidean":
		return Euclidean, nil
	case "manhattan":
		return Manhattan, nil
	case "cosine":
		return Cosine, nil
	}
	return 0, fmt.Errorf("unknown metric %q; choose euclidean, manhattan or cosine", name)
}

// directions returns x with its rows scaled to unit length.
func directions(x *mat.Dense) (*mat.Dense, error) {
	unit := mat.DenseCopyOf(x)
	for i := range unit.RawMatrix().Rows {
		row := unit.RawRowView(i)
		length := floats.Norm(row, 2)
		if length == 0 {
			return nil, fmt.Errorf("row %d is all zeros, so it has no cosine distance; remove it or use another metric", i+1)
		}
		for j := range row {
			row[j] /= length
		}
	}
	return unit, nil
}

// distanceMatrix checks x, and returns it without any rounding errors in its symmetry.
func distanceMatrix(x *mat.Dense) (*mat.Dense, error) {
	n, columns := x.Dims()
	if n != columns {
		return nil, fmt.Errorf("a distance matrix must be square, but this one has %d rows and %d columns", n, columns)
	}
	const rounding = 1e-6
	slack, clean := rounding*mat.Max(x), x
	for i := range n {
		for j, a := range x.RawRowView(i)[:i+1] {
			b := x.At(j, i)
			switch {
			case math.IsNaN(a + b):
				return nil, fmt.Errorf("the distance between rows %d and %d is missing; a distance matrix must be complete", j+1, i+1)
			case a < 0 || b < 0:
				return nil, fmt.Errorf("the distance between rows %d and %d is negative (%g)", j+1, i+1, min(a, b))
			case i == j && a > slack:
				return nil, fmt.Errorf("the distance from row %d to itself is %g, not 0; is this a matrix of similarities?", i+1, a)
			case math.Abs(a-b) > slack:
				return nil, fmt.Errorf("the distance matrix is not symmetric: row %d to %d is %g, but %d to %d is %g", i+1, j+1, a, j+1, i+1, b)
			case a == b && (i != j || a == 0):
				continue
			}
			if clean == x {
				clean = mat.DenseCopyOf(x)
			}
			clean.Set(i, j, (a+b)/2)
			clean.Set(j, i, (a+b)/2)
			clean.Set(i, i, 0)
		}
	}
	return clean, nil
}
