package backend

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Metric says how far apart two rows are.
type Metric int

// The metrics.
const (
	Euclidean Metric = iota
	Manhattan
	// Cosine is one minus the cosine of the angle. Rows must have unit length,
	// which makes it half the squared Euclidean distance.
	Cosine
	// Precomputed means that a row, or a query, holds its distances to all rows.
	Precomputed
)

// Points is a set of finite rows and the metric between them.
type Points struct {
	X      *mat.Dense
	Metric Metric
}

// Len is the number of rows.
func (p Points) Len() int { return p.X.RawMatrix().Rows }

// Columns is the length of a row.
func (p Points) Columns() int { return p.X.RawMatrix().Cols }

// Distance returns the distance from a query to row j. It is the definition by
// which every back end ranks neighbours, so that all agree on ties.
func (p Points) Distance(query []float64, j int) float64 {
	switch p.Metric {
	case Precomputed:
		return query[j]
	case Manhattan:
		return floats.Distance(query, p.X.RawRowView(j), 1)
	case Cosine:
		return squaredDistance(query, p.X.RawRowView(j)) / 2
	default:
		return math.Sqrt(squaredDistance(query, p.X.RawRowView(j)))
	}
}

func squaredDistance(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += (v - b[i]) * (v - b[i])
	}
	return sum
}
