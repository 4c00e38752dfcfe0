package backend

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Metric says how far apart two rows are.
type Metric int

const (
	Euclidean Metric = iota
	Manhattan
	// Cosine is one minus the cosine of the angle. Rows must have unit length,
	// which makes it half the squared Euclidean distance.
	Cosine
	// Precomputed means that a row, or a query, holds its distances to all rows.
	Precomputed
)

// Points is a set of rows and the metric between them. All distances must be finite.
type Points struct {
	X      *mat.Dense
	Metric Metric
	// Distances, unless nil, holds those between all rows. They are the ones to rank by, since X has been rounded.
	Distances *mat.Dense
}

// Tabulated returns the same rows as a matrix of their Distances, if they have one.
func (p Points) Tabulated() Points {
	if p.Distances == nil {
		return p
	}
	return Points{X: p.Distances, Metric: Precomputed}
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
		return simd.Absolutes.Sum(query, p.X.RawRowView(j))
	default:
		return p.Metric.FromSum(simd.Squares.Sum(query, p.X.RawRowView(j)))
	}
}

// Only returns the given rows, which ascend: p itself if they are all.
func (p Points) Only(rows []int) Points {
	if len(rows) < p.Len() {
		p.X = p.Queries(p.X, rows, rows)
		if p.Distances != nil {
			p.Distances = p.Tabulated().Only(rows).X
		}
	}
	return p
}

// Queries returns the chosen queries in the form that Only(rows) takes:
// precomputed distances keep only the columns of those rows.
func (p Points) Queries(queries *mat.Dense, chosen, rows []int) *mat.Dense {
	if p.Metric != Precomputed {
		return pick.Rows(queries, chosen)
	}
	picked := mat.NewDense(len(chosen), len(rows), nil)
	for i, q := range chosen {
		from, to := queries.RawRowView(q), picked.RawRowView(i)
		for j, row := range rows {
			to[j] = from[row]
		}
	}
	return picked
}

// FromSum returns the distance between two rows, given the sum of their
// differences: absolute ones for Manhattan, and squared ones otherwise.
func (m Metric) FromSum(sum float64) float64 {
	switch m {
	case Euclidean:
		return math.Sqrt(sum)
	case Cosine:
		return sum / 2
	default:
		return sum
	}
}

// ToSum is the inverse of FromSum, up to rounding.
func (m Metric) ToSum(distance float64) float64 {
	switch m {
	case Euclidean:
		return distance * distance
	case Cosine:
		return distance * 2
	default:
		return distance
	}
}
