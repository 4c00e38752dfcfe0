//go:build cgo

package gpu

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// sum is what tile.glsl adds up over the columns of a pair of rows.
type sum int

const (
	// products is four times as fast as the others, but its error grows with the
	// rows' distance from the centre. It only ever serves as a bound.
	products sum = iota
	// squares and lengths subtract numbers that are each kept as two floats, so
	// their error is relative to the distance itself.
	squares
	lengths
)

const (
	// strip is the number of rows that are interleaved: a cache line of each column.
	strip = 16
	// slab is the number of stored columns that a shader takes at a time.
	slab = 8
	// fewestForProducts is the width below which a search is not bound by arithmetic.
	fewestForProducts = 16
	sampleRows        = 512
	// longest is the length in the frame up to which a row's products cannot overflow.
	longest = 0x1p50
)

// layout says how rows are stored on the device.
type layout struct {
	*nearest.Frame
	metric backend.Metric
	sum    sum
	// quiet columns are stored as one, which holds their length. That can only
	// shorten a distance, and its square by at most four times the product of the two lengths.
	quiet []int
}

// newLayout returns a layout from which distances can be read.
func newLayout(ctx context.Context, p backend.Points, queries *mat.Dense) (*layout, error) {
	frame, err := nearest.NewFrame(ctx, p.X, queries)
	l := &layout{Frame: frame, metric: p.Metric, sum: squares}
	if p.Metric == backend.Manhattan {
		l.sum = lengths
	}
	return l, err
}

// newQuickLayout returns the quickest layout from which distances can be bounded.
func newQuickLayout(ctx context.Context, p backend.Points, queries *mat.Dense) (*layout, error) {
	if p.Metric == backend.Manhattan || p.Columns() < fewestForProducts {
		return newLayout(ctx, p, queries)
	}
	sample := p.X.RawMatrix()
	step := groups(sample.Rows, sampleRows)
	sample.Rows, sample.Stride = groups(sample.Rows, step), sample.Stride*step
	var x mat.Dense
	x.SetRawMatrix(sample)

	l, err := newLayout(ctx, backend.Points{X: &x, Metric: p.Metric}, nil)
	if err == nil && len(l.Columns) > p.Columns()/2 {
		// Folding takes care of those that only seem constant, which saves reading the table.
		l.Columns = pick.All(p.Columns())
	} else if l, err = newLayout(ctx, p, queries); err != nil {
		return nil, err
	}
	l.sum = products
	l.foldQuietColumns(&x)
	return l, nil
}

// foldQuietColumns sets aside the columns that, in a sample of rows, vary far
// less than the median column, as the margins of images do.
func (l *layout) foldQuietColumns(sample *mat.Dense) {
	const quietShare = 1.0 / 16
	energy := make([]float64, len(l.Columns))
	for i := range sample.RawMatrix().Rows {
		row := sample.RawRowView(i)
		for at, j := range l.Columns {
			v := row[j] - l.Centre[j]
			energy[at] += v * v
		}
	}
	least := quietShare * pick.Median(slices.Clone(energy))
	var loud []int
	for at, j := range l.Columns {
		if energy[at] < least {
			l.quiet = append(l.quiet, j)
		} else {
			loud = append(loud, j)
		}
	}
	l.Columns = loud
}

// slabs is the stored length of a row.
func (l *layout) slabs() int {
	if l.sum == products {
		return groups(len(l.Columns)+min(len(l.quiet), 1), slab)
	}
	return groups(2*len(l.Columns), slab)
}

// put stores a row in every strip-th entry of dst. It returns the row's bounds.
func (l *layout) put(dst []float32, row []float64) rowState {
	var length, folded float64
	if l.sum != products {
		for at, j := range l.Columns {
			v := (row[j] - l.Centre[j]) * l.Scale
			rounded := float32(v)
			dst[2*at*strip], dst[(2*at+1)*strip] = rounded, float32(v-float64(rounded))
			length += v * v
		}
		return l.state(math.Sqrt(length), 0)
	}
	for _, j := range l.quiet {
		v := (row[j] - l.Centre[j]) * l.Scale
		folded += v * v
	}
	if folded = math.Sqrt(folded); l.quiet != nil {
		dst[len(l.Columns)*strip] = float32(folded)
	}
	if length = math.Hypot(l.Put(dst, strip, row), folded); length <= longest {
		return l.state(length, folded)
	}
	for at := 0; at < len(dst); at += strip {
		dst[at] = 0
	}
	return unbounded
}

// sumAt returns what the squares or lengths of two rows that far apart add up to.
func (l *layout) sumAt(distance float64) float64 {
	if l.sum == lengths {
		return distance * l.Scale
	}
	return l.metric.ToSum(distance) * l.Scale * l.Scale
}
