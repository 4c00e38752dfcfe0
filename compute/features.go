package compute

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Contrast compares one feature between a group of rows and the rest, in the feature's own units.
type Contrast struct {
	Name string
	// Column is the feature's place in the data set's Features.
	Column int
	// Effect is Cohen's d: Mean less RestMean, over the root of the mean of the two variances.
	// It is infinite if the feature has one value in the group and another in the rest.
	Effect         float64
	Mean, RestMean float64
	// Rows and RestRows count the rows that have a value.
	Rows, RestRows int
}

// Trend says how closely a feature, or a numeric label, follows a coordinate.
type Trend struct {
	Name string
	// Column is its place in the data set's Labels if IsLabel is set, and otherwise in its Features.
	Column  int
	IsLabel bool
	// Correlation is Pearson's r over the Rows that have both a value and a coordinate.
	Correlation float64
	Rows        int
}

// Contrasts ranks the features by how far they set a group of rows apart from the rest, the largest effect first.
// It leaves out a feature that is constant, or that has no value on one side. A matrix of distances has no features.
func Contrasts(ctx context.Context, d *dataset.Dataset, group []int) ([]Contrast, error) {
	inside := slices.Repeat([]float64{math.NaN()}, d.Len())
	outside := make([]float64, d.Len())
	for _, row := range group {
		if row < 0 || row >= d.Len() {
			return nil, advice.BadOption.Errorf("there is no row %d among %d", row+1, d.Len())
		}
		inside[row], outside[row] = 0, math.NaN()
	}
	ours, err := featureMoments(ctx, d, inside)
	if err != nil {
		return nil, err
	}
	rest, err := featureMoments(ctx, d, outside)
	if err != nil {
		return nil, err
	}
	var contrasts []Contrast
	for j, a := range ours {
		// Pooling the variances by size would let one odd row decide for a small group.
		b := rest[j]
		effect := (a.meanX - b.meanX) / math.Sqrt(a.variance()/2+b.variance()/2)
		if a.n > 0 && b.n > 0 && !math.IsNaN(effect) {
			contrasts = append(contrasts, Contrast{d.Features[j], j, effect, a.meanX, b.meanX, int(a.n), int(b.n)})
		}
	}
	sortByMagnitude(contrasts, func(c Contrast) float64 { return c.Effect })
	return contrasts, nil
}

// Trends ranks the features and the numeric labels by how closely they follow a coordinate, the closest first.
// The coordinate has a value for each row, or NaN. What is constant, or has fewer than three values, is left out.
func Trends(ctx context.Context, d *dataset.Dataset, coordinate []float64) ([]Trend, error) {
	if len(coordinate) != d.Len() {
		return nil, advice.BadOption.Errorf("the coordinate has %d values, but the data has %d rows", len(coordinate), d.Len())
	}
	features, err := featureMoments(ctx, d, coordinate)
	if err != nil {
		return nil, err
	}
	var trends []Trend
	add := func(name string, column int, isLabel bool, m moments) {
		if m.n >= 3 && m.xx > 0 && m.yy > 0 {
			r := m.xy / math.Sqrt(m.xx) / math.Sqrt(m.yy)
			trends = append(trends, Trend{name, column, isLabel, min(max(r, -1), 1), int(m.n)})
		}
	}
	for j, m := range features {
		add(d.Features[j], j, false, m)
	}
	for j, label := range d.Labels {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var m moments
		for row, x := range label.Numbers {
			if isNumber(x) && isNumber(coordinate[row]) {
				m.add(x, coordinate[row])
			}
		}
		add(label.Name, j, true, m)
	}
	sortByMagnitude(trends, func(t Trend) float64 { return t.Correlation })
	return trends, nil
}

func sortByMagnitude[T any](list []T, value func(T) float64) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(math.Abs(value(b)), math.Abs(value(a))) })
}

func isNumber(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// moments summarises n pairs (x, y) by their means, and by the sums of the squares and products of their deviations.
type moments struct{ n, meanX, meanY, xx, yy, xy float64 }

// add is Welford's update. A constant gets a variance of exactly zero, and a large offset costs little precision.
func (m *moments) add(x, y float64) {
	m.n++
	share := 1 / m.n
	dx, dy := x-m.meanX, y-m.meanY
	m.meanX += dx * share
	m.meanY += dy * share
	m.xx += dx * (x - m.meanX)
	m.yy += dy * (y - m.meanY)
	m.xy += dx * (y - m.meanY)
}

// variance is the unbiased one of x, and zero for a single value.
func (m *moments) variance() float64 { return m.xx / max(m.n-1, 1) }

// addZeros completes the moments of a sparse column's stored values. Each row of all that is neither stored nor missing holds a zero.
func (m *moments) addZeros(all, missing moments) {
	n := all.n - missing.n
	if n == m.n {
		return
	}
	meanY := all.meanY + missing.n/n*(all.meanY-missing.meanY)
	gap := missing.meanY - meanY
	*m = moments{
		n: n, meanX: m.meanX * m.n / n, meanY: meanY,
		xx: m.xx + m.n*(n-m.n)/n*m.meanX*m.meanX,
		yy: all.yy - missing.yy - missing.n*n/all.n*gap*gap,
		xy: m.xy + m.n*m.meanX*(m.meanY-meanY),
	}
	if m.yy <= 1e-13*all.yy { // Only rounding is left, so y is constant on these rows.
		m.yy = 0
	}
}

// featureMoments pairs each feature with y, over the rows in which both are numbers. It reads each stored value once.
func featureMoments(ctx context.Context, d *dataset.Dataset, y []float64) ([]moments, error) {
	if d.Distances {
		return nil, ctx.Err()
	}
	const cellsPerStep = 1 << 18
	var all moments
	stored := make([]moments, len(d.Features))
	missing := make([]moments, len(d.Features))
	add := func(column int, x, y float64) {
		if isNumber(x) {
			stored[column].add(x, y)
		} else {
			missing[column].add(0, y)
		}
	}
	err := parallel.InOrder(ctx, d.Len(), 1+cellsPerStep/len(stored), func(lo, hi int) {
		for row := lo; row < hi; row++ {
			if !isNumber(y[row]) {
				continue
			}
			all.add(0, y[row])
			if d.Sparse == nil {
				for j, x := range cmp.Or(d.Raw, d.X).RawRowView(row) {
					add(j, x, y[row])
				}
				continue
			}
			m := d.Sparse.RawMatrix()
			for k := m.Indptr[row]; k < m.Indptr[row+1]; k++ {
				add(m.Ind[k], m.Data[k], y[row])
			}
		}
	})
	for j := range stored {
		stored[j].addZeros(all, missing[j])
	}
	return stored, err
}
