package chart

import (
	"math"
	"slices"
)

// Axis is one side of a chart. The zero value is linear and fits the data.
type Axis struct {
	Title string
	Log   bool
	// Min and Max, if they differ, fix the range. Values beyond it are marked at its edge.
	Min, Max float64
	Zero     bool      // A fitted range includes 0.
	Ticks    []float64 // If it is nil, round numbers are chosen.
}

// Scale maps an axis's values to [0, 1].
type Scale struct {
	Axis
	lo, hi float64
}

func (a Axis) transform(v float64) float64 {
	if a.Log {
		return math.Log10(v)
	}
	return v
}

func (a Axis) fit(values ...[]float64) Scale {
	if a.Min != a.Max {
		return Scale{a, a.transform(a.Min), a.transform(a.Max)}
	}
	lo, hi := math.Inf(1), math.Inf(-1)
	if a.Zero && !a.Log {
		lo, hi = 0, 0
	}
	for _, list := range append(values, a.Ticks) {
		for _, v := range list {
			if v = a.transform(v); finite(v) {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
	}
	switch {
	case lo > hi || lo == 0 && hi == 0:
		lo, hi = 0, 1
	case lo == hi:
		lo, hi = lo-math.Abs(lo)/2, hi+math.Abs(hi)/2
	}
	margin := (hi - lo) * 0.04
	if a.Zero && lo == 0 {
		return Scale{a, 0, hi + margin}
	}
	return Scale{a, lo - margin, hi + margin}
}

// Unit returns where a value lies: 0 and 1 are the ends of the axis.
func (s Scale) Unit(v float64) float64 { return (s.transform(v) - s.lo) / (s.hi - s.lo) }

// Clamped is Unit, with values beyond the axis moved to its ends.
func (s Scale) Clamped(v float64) float64 { return min(max(s.Unit(v), 0), 1) }

// Shows reports whether a value has a place on the axis or beyond it. NaN has none, nor has 0 on a logarithmic axis.
func (s Scale) Shows(v float64) bool { return finite(s.Unit(v)) }

// Value is the inverse of Unit.
func (s Scale) Value(unit float64) float64 {
	v := s.lo + unit*(s.hi-s.lo)
	if s.Log {
		return math.Pow(10, v)
	}
	return v
}

// Marks returns the axis's own Ticks, or else about the given number of round values in its range.
func (s Scale) Marks(count int) []float64 {
	if s.Ticks != nil {
		return s.Ticks
	}
	lo := s.lo
	hi := s.hi
	decades := s.Log && s.hi-s.lo >= 2
	if s.Log && !decades {
		lo, hi = math.Pow(10, lo), math.Pow(10, hi)
	}
	rough := (hi - lo) / float64(max(count, 2))
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	factors := []float64{1, 2, 5, 10}
	step *= factors[max(0, slices.IndexFunc(factors, func(f float64) bool { return f*step*1.3 >= rough }))]
	if decades {
		step = max(step, 1)
	}
	var ticks []float64
	for i := math.Ceil(lo / step); i*step <= hi+step*1e-9 && len(ticks) < 50; i++ {
		v := i*step + 0 // Adding 0 turns −0 into 0.
		if decades {
			v = math.Pow(10, v)
		}
		ticks = append(ticks, v)
	}
	return ticks
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
