package nearest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Frame moves rows to where float32 holds them best: near the origin, at about unit size.
type Frame struct {
	// Columns lists those that vary, roughly from most to least, or just the first if none does.
	Columns []int
	// Scale is a power of two.
	Scale float64
	// Centre has an entry for every column. It is a median, which outliers do not move.
	Centre []float64
}

// NewFrame returns a frame for the rows of x and of queries, which may be nil.
func NewFrame(ctx context.Context, x, queries *mat.Dense) (*Frame, error) {
	rows, columns := x.Dims()
	f := &Frame{Centre: make([]float64, columns)}
	sample := make([]float64, min(rows, 15))
	for j := range columns {
		for i := range sample {
			sample[i] = x.At(i*rows/len(sample), j)
		}
		f.Centre[j] = pick.Median(sample)
	}

	spread := make([]float64, columns)
	for _, m := range []*mat.Dense{x, queries} {
		if m == nil {
			continue
		}
		if err := f.addSpread(ctx, spread, m); err != nil {
			return nil, err
		}
	}
	for j, s := range spread {
		if s > 0 {
			f.Columns = append(f.Columns, j)
		}
	}
	slices.SortStableFunc(f.Columns, func(a, b int) int { return math.Ilogb(spread[b]) - math.Ilogb(spread[a]) })
	if f.Columns == nil {
		f.Columns = []int{0}
	}
	f.Scale = UnitScale(floats.Max(spread) / float64(rows))
	return f, nil
}

// UnitScale returns a power of two that brings a magnitude near 1. It stops short of
// enlarging differences whose squares even float64 cannot tell apart.
func UnitScale(magnitude float64) float64 {
	_, exponent := math.Frexp(magnitude)
	return math.Ldexp(1, -max(-400, min(exponent, 500)))
}

// addSpread adds each column's absolute deviations from the centre.
func (f *Frame) addSpread(ctx context.Context, spread []float64, x *mat.Dense) error {
	raw := x.RawMatrix()
	grain := max(16, 1<<17/raw.Cols)
	parts := make([][]float64, parallel.Chunks(raw.Rows, grain))
	err := parallel.For(ctx, raw.Rows, grain, func(lo, hi int) {
		const cacheLine = 8 // The padding keeps two cores from writing to one cache line.
		centre := f.Centre
		part := make([]float64, len(centre), len(centre)+cacheLine)
		for i := lo; i < hi; i++ {
			for j, v := range raw.Data[i*raw.Stride:][:len(centre)] {
				part[j] += math.Abs(v - centre[j])
			}
		}
		parts[lo/grain] = part
	})
	if err != nil {
		return err
	}
	for _, part := range parts {
		floats.Add(spread, part)
	}
	return nil
}

// Put writes a row's coordinates in the frame to every stride-th entry of dst,
// and returns their Euclidean norm.
func (f *Frame) Put(dst []float32, stride int, row []float64) (norm float64) {
	centre, scale := f.Centre[:len(row)], f.Scale
	for i, j := range f.Columns {
		v := (row[j] - centre[j]) * scale
		dst[i*stride] = float32(v)
		norm += v * v
	}
	return math.Sqrt(norm)
}

// PutSideBySide is Put for each of some rows, whose first coordinates go to the start of dst.
// It takes four rows and a run of columns at a time, so that it writes to the first cache only.
func (f *Frame) PutSideBySide(dst []float32, stride int, rows [][]float64, norms []float64) {
	const run = 128
	whole, centre, scale := len(rows)&^3, f.Centre, f.Scale
	clear(norms)
	for first := 0; first < len(f.Columns); first += run {
		columns := f.Columns[first:min(first+run, len(f.Columns))]
		for r := 0; r < whole; r += 4 {
			a, b, c, d := rows[r][:len(centre)], rows[r+1][:len(centre)], rows[r+2][:len(centre)], rows[r+3][:len(centre)]
			sumA, sumB, sumC, sumD, at := norms[r], norms[r+1], norms[r+2], norms[r+3], first*stride+r
			for _, j := range columns {
				vA, vB, vC, vD := (a[j]-centre[j])*scale, (b[j]-centre[j])*scale, (c[j]-centre[j])*scale, (d[j]-centre[j])*scale
				to := (*[4]float32)(dst[at : at+4])
				to[0], to[1], to[2], to[3] = float32(vA), float32(vB), float32(vC), float32(vD)
				sumA, sumB, sumC, sumD, at = sumA+vA*vA, sumB+vB*vB, sumC+vC*vC, sumD+vD*vD, at+stride
			}
			norms[r], norms[r+1], norms[r+2], norms[r+3] = sumA, sumB, sumC, sumD
		}
	}
	for r, row := range rows {
		if r < whole {
			norms[r] = math.Sqrt(norms[r])
		} else {
			norms[r] = f.Put(dst[r:], stride, row)
		}
	}
}
