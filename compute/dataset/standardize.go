package dataset

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/memory"
)

// wildRatio is how many times the median spread the widest must be to call the units different.
const wildRatio = 30

var keepUnits = advice.Set("Keep the units", "standardize", 0)

// scale is the mean and the standard deviation of the values that a column has.
type scale struct{ mean, spread float64 }

// standardizeIfDue standardises if the user says so or, with no word from them,
// if the features are named measurements in wildly different units.
func (d *Dataset) standardizeIfDue(wanted *bool) error {
	if wanted != nil && !*wanted || wanted == nil && (!d.origin.named || d.Image != image.Point{} || shareUnits(d.Features)) {
		return nil
	}
	scales, note := measure(d.X), Note{Text: "Standardised the features."}
	if wanted == nil {
		widest, ratio := imbalance(scales)
		if ratio <= wildRatio {
			return nil
		}
		note = advice.Notef("Standardised the features, because %s spreads %.0f times as widely as the median one.",
			list(d.Features[widest:widest+1], 1), ratio).Or(keepUnits)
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
	if !s.Standardized {
		s.standardize(measure(d.X))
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
	d.X, d.Raw, d.Standardized, d.origin.scales = x, d.X, true, scales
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
				if v-v == 0 { // finite
					add(&all[j], v)
				}
			}
		}
	}
	each(func(s *sums, v float64) { s.lo, s.hi = min(s.lo, v), max(s.hi, v) })
	each(func(s *sums, v float64) { // Welford's update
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

// imbalance compares the widest column with the median of those that vary. Of
// two columns it takes the narrower, since the wider can never be far from their mean.
func imbalance(scales []scale) (widest int, ratio float64) {
	var spreads []float64
	for j, s := range scales {
		if s.spread > 0 {
			spreads = append(spreads, s.spread)
		}
		if s.spread > scales[widest].spread {
			widest = j
		}
	}
	slices.Sort(spreads)
	switch n := len(spreads); n {
	case 0:
		return 0, 1
	case 2:
		return widest, spreads[1] / spreads[0]
	default:
		return widest, 2 * spreads[n-1] / (spreads[(n-1)/2] + spreads[n/2])
	}
}
