package prepare

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// stored returns the values that a row holds, and for a sparse matrix their columns.
func stored(x mat.Matrix, i int) (columns []int, values []float64) {
	if csr, isSparse := x.(*sparse.CSR); isSparse {
		raw := csr.RawMatrix()
		return raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]], raw.Data[raw.Indptr[i]:raw.Indptr[i+1]]
	}
	return nil, x.(*mat.Dense).RawRowView(i)
}

// entries holds the features of some rows that need not be zero.
type entries struct {
	start    []int // Row r has those from start[r] up to start[r+1].
	features []int32
	values   []float64
}

var scratch = sync.Pool{New: func() any { return new(entries) }}

// borrowEntries returns entries with no rows, which may be put back in scratch.
func borrowEntries() *entries {
	e := scratch.Get().(*entries)
	e.reset()
	return e
}

func (e *entries) reset() {
	e.start, e.features, e.values = append(e.start[:0], 0), e.features[:0], e.values[:0]
}

func (e *entries) row(r int) (features []int32, values []float64) {
	return e.features[e.start[r]:e.start[r+1]], e.values[e.start[r]:e.start[r+1]]
}

// add runs the steps on rows and columns over one row of x. They all keep a zero
// at zero, except that for angles, so it need only visit what is stored.
func (e *entries) add(f *Fitted, x mat.Matrix, i int) {
	columns, given := stored(x, i)
	factor := 1.0
	if f.Normalize {
		factor = f.total / floats.Sum(given)
	}
	first := len(e.values)
	e.features, e.values = slices.Grow(e.features, len(given)), slices.Grow(e.values, len(given))
	features, values := e.features[first:][:len(given)], e.values[first:][:len(given)]
	count := keepPlaced(features, values, f.place, columns, given)
	features, values = features[:count], values[:count]
	if f.Log {
		logOfCounts(values, factor)
	} else {
		floats.Scale(factor, values)
	}
	for at := 0; f.scale != nil && at < count; at++ {
		values[at] *= f.scale[features[at]]
	}
	e.features, e.values = e.features[:first+count], e.values[:first+count]
	e.start = append(e.start, first+count)
}

// keepPlaced copies those of the given values whose columns have a place, and counts them.
func keepPlaced(features []int32, values []float64, place []int32, columns []int, given []float64) (count int) {
	for at, v := range given {
		if columns != nil {
			at = columns[at]
		}
		// Counting without a branch spares a misprediction at each column that is dropped.
		feature := place[at]
		features[count], values[count] = feature, v
		count += 1 + int(feature>>31)
	}
	return count
}

// logOfCounts replaces each v by log(1 + factor·v). Most counts are small, and share their logarithms.
func logOfCounts(values []float64, factor float64) {
	var known [64]float64
	for at, v := range values {
		count := uint(int(v))
		if count >= uint(len(known)) || float64(count) != v {
			values[at] = math.Log1p(factor * v)
			continue
		}
		if known[count] == 0 {
			known[count] = math.Log1p(factor * v)
		}
		values[at] = known[count]
	}
}

// fill writes all of a row's features before the principal axes.
func (f *Fitted) fill(row []float64, x mat.Matrix, i int) {
	e := borrowEntries()
	defer scratch.Put(e)
	e.add(f, x, i)
	clear(row)
	for at, feature := range e.features {
		row[feature] += e.values[at]
	}
	for j, mean := range f.mean {
		if at := f.place[j]; at >= 0 && !f.isAngle(j) {
			row[at] -= mean * f.scale[at]
		}
	}
	for j, period := range f.Periods {
		if at := f.place[j]; period > 0 && at >= 0 {
			radius := period / (2 * math.Pi)
			if f.scale != nil {
				radius *= f.scale[at]
			}
			sin, cos := math.Sincos(row[at] / radius)
			row[at], row[at+1] = radius*cos, radius*sin
		}
	}
}

// totals returns each row's sum, and the rows that do not count as missing. It refuses what the steps cannot take.
func (f *Fitted) totals(ctx context.Context, x mat.Matrix) (totals []float64, complete []int, err error) {
	n, _ := x.Dims()
	totals = make([]float64, n)
	negative := make([]bool, n)
	err = parallel.For(ctx, n, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			_, values := stored(x, i)
			totals[i] = floats.Sum(values)
			negative[i] = (f.Normalize || f.Log) && slices.ContainsFunc(values, func(v float64) bool { return v < 0 })
		}
	})
	if err != nil {
		return nil, nil, err
	}
	if i := slices.Index(negative, true); i >= 0 {
		return nil, nil, advice.BadData.Errorf("row %d has a negative value, but totals and logarithms are for counts", i+1).
			Try(advice.Remedy{Label: "Use the values as they are", Param: "prepare", Text: "none"})
	}
	if i := slices.IndexFunc(totals, func(total float64) bool { return math.IsInf(total, 0) }); i >= 0 {
		return nil, nil, advice.BadData.Errorf("row %d has an infinite or vast value; correct it or mark it as missing", i+1)
	}
	return totals, pick.Where(n, func(i int) bool { return !math.IsNaN(totals[i]) && !(f.Normalize && totals[i] == 0) }), nil
}

// rowGrain is the number of rows in a chunk of work.
const rowGrain = 256

// fitTotals learns the median total of the complete rows, and returns those.
func (f *Fitted) fitTotals(ctx context.Context, x mat.Matrix) ([]int, error) {
	totals, complete, err := f.totals(ctx, x)
	if err != nil {
		return nil, err
	}
	if f.Normalize && len(complete) > 0 {
		f.Empty = floats.Count(func(total float64) bool { return total == 0 }, totals)
		totals = pick.Values(totals, complete)
		slices.Sort(totals)
		f.total = (totals[(len(totals)-1)/2] + totals[len(totals)/2]) / 2
	}
	return complete, nil
}

// moments returns each column's mean and variance over some rows. The sums run about the
// first row's values in a dense matrix, so that a large mean cancels no digits.
func (f *Fitted) moments(ctx context.Context, x mat.Matrix, rows []int) (means, variances []float64, err error) {
	const parts = 8
	origin := make([]float64, f.width)
	if _, isDense := x.(*mat.Dense); isDense {
		f.fill(origin, x, rows[0])
	}
	grain := parallel.Chunks(len(rows), parts)
	moments := make([][][2]float64, parallel.Chunks(len(rows), grain))
	err = parallel.For(ctx, len(rows), grain, func(lo, hi int) {
		sums, e := make([][2]float64, f.width), new(entries)
		for at := lo; at < hi && ctx.Err() == nil; at++ {
			e.reset()
			e.add(f, x, rows[at])
			features, values := e.row(0)
			for k, j := range features {
				v, sum := values[k]-origin[j], &sums[j]
				sum[0] += v
				sum[1] += v * v
			}
		}
		moments[lo/grain] = sums
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	means, variances = make([]float64, f.width), make([]float64, f.width)
	n := float64(len(rows))
	for j := range variances {
		var sum, squares float64
		for _, part := range moments {
			sum += part[j][0]
			squares += part[j][1]
		}
		means[j] = origin[j] + sum/n
		variances[j] = max(0, squares/n-sum*sum/(n*n))
	}
	return means, variances, nil
}

// circularVariance is that of a column's points on its circle, which does not depend on where the angles wrap around.
func circularVariance(x mat.Matrix, rows []int, column int, period float64) float64 {
	radius := period / (2 * math.Pi)
	sines, cosines := make([]float64, len(rows)), make([]float64, len(rows))
	for at, i := range rows {
		sines[at], cosines[at] = math.Sincos((x.At(i, column) - x.At(rows[0], column)) / radius)
	}
	return radius * radius * (stat.PopVariance(sines, nil) + stat.PopVariance(cosines, nil))
}
