package dataset

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// hidingRatio is how many times as widely as a column another must spread to hide it.
// The narrow one then makes about a thousandth of the squared distances.
const hidingRatio = 30

var keepUnits = advice.Set("Keep the units", "standardize", 0)

// scale is the mean and the standard deviation of the values that a column has.
type scale struct{ mean, spread float64 }

// standardizeIfDue standardises if the user says so or, with no word from them,
// if the features are named measurements of which some hide others.
func (d *Dataset) standardizeIfDue(wanted *bool, keepSparse bool) error {
	if wanted != nil && !*wanted || wanted == nil && (!d.origin.measurements || d.Image != image.Point{} || shareUnits(d.Features)) {
		return nil
	}
	note := Note{Text: "Standardised the features."}
	if d.Sparse != nil && keepSparse {
		d.Standardized = true
		d.Notes = append(d.Notes, note)
		return nil
	}
	dense, err := d.Dense()
	if err != nil {
		return err
	}
	*d = *dense
	scales := measure(d.X)
	if wanted == nil {
		widest, narrow := extremes(scales)
		if !(scales[widest].spread > hidingRatio*scales[narrow].spread) {
			return nil
		}
		note = advice.Notef("Standardised the features, because %s spreads %.0f times as widely as %s.",
			grid.List(d.Features[widest:widest+1], 1), scales[widest].spread/scales[narrow].spread, grid.List(d.Features[narrow:narrow+1], 1)).Or(keepUnits)
	}
	if err := memory.Check("standardising", 8*int64(d.Len())*int64(len(scales)), keepUnits); err != nil {
		return err
	}
	d.standardize(scales)
	d.Notes = append(d.Notes, note)
	return nil
}

// Standardize returns a copy whose features have mean 0 and, unless they are constant, variance 1.
func (d *Dataset) Standardize() *Dataset {
	s := *d
	if s.Sparse != nil {
		s.X, s.Sparse = s.Sparse.ToDense(), nil
	}
	if !s.Standardized {
		s.standardize(measure(s.X))
	}
	return &s
}

func (d *Dataset) standardize(scales []scale) {
	x := mat.DenseCopyOf(d.X)
	for i := range d.Len() {
		row := x.RawRowView(i)
		for j, s := range scales {
			if row[j] -= s.mean; s.spread > 0 {
				row[j] /= s.spread
			}
		}
	}
	d.X, d.Raw = x, d.X
	d.Standardized, d.origin.scales = true, scales
}

// measure works relative to each column's range, so that a constant column has
// a spread of exactly 0 and no square overflows.
func measure(x *mat.Dense) []scale {
	rows, columns := x.Dims()
	type sums struct{ lo, hi, n, mean, squares float64 }
	all := slices.Repeat([]sums{{lo: math.Inf(1), hi: math.Inf(-1)}}, columns)
	each := func(add func(s *sums, v float64)) {
		for i := range rows {
			for j, v := range x.RawRowView(i) {
				if v-v == 0 { // Only a finite number passes.
					add(&all[j], v)
				}
			}
		}
	}
	each(func(s *sums, v float64) { s.lo, s.hi = min(s.lo, v), max(s.hi, v) })
	each(func(s *sums, v float64) { // This is Welford's update.
		u := (v - s.lo) / (s.hi - s.lo)
		s.n++
		step := u - s.mean
		s.mean += step / s.n
		s.squares += step * (u - s.mean)
	})
	scales := make([]scale, columns)
	for j, s := range all {
		if s.hi > s.lo {
			scales[j] = scale{s.lo + s.mean*(s.hi-s.lo), math.Sqrt(s.squares/s.n) * (s.hi - s.lo)}
		} else if s.n > 0 {
			scales[j].mean = s.lo
		}
	}
	return scales
}

// extremes returns the widest column, and the narrow one that it must not hide. That is the narrowest of
// a few measurements, each of which was chosen. Among very many, such as genes, some are always
// nearly silent, so it moves towards the median. Columns that vary only by rounding do not count.
func extremes(scales []scale) (widest, narrow int) {
	varying := pick.Where(len(scales), func(j int) bool { return scales[j].spread > 1e-12*math.Abs(scales[j].mean) })
	if len(varying) == 0 {
		return 0, 0
	}
	slices.SortStableFunc(varying, func(i, j int) int { return cmp.Compare(scales[i].spread, scales[j].spread) })
	const few = 20
	return varying[len(varying)-1], varying[max(0, len(varying)-few)/2]
}
