package colormap

import (
	"image/color"
	"math"
	"strconv"
)

// Coloring holds a colour for each row and the legend that explains them. It
// must not change once made: renderers know it by its address.
type Coloring struct {
	Legend
	Colors []color.NRGBA
}

// Legend explains colours, either by a Ramp from Min to Max or by Classes.
type Legend struct {
	Title    string
	Ramp     Ramp
	Min, Max float64
	Classes  []Class
	// HasMissing says that some rows have the colour Missing.
	HasMissing bool
	// Note, if set, says why they have, in place of an entry for that colour.
	Note string
}

// Class is one entry of a categorical legend.
type Class struct {
	Name  string
	Color color.NRGBA
}

// Continuous spreads Viridis from the least finite value to the greatest.
func Continuous(title string, values []float64) *Coloring {
	lo, hi := finiteRange(values)
	return Between(title, values, Viridis, lo, hi)
}

// Diverging centres BlueOrange on zero.
func Diverging(title string, values []float64) *Coloring {
	lo, hi := finiteRange(values)
	reach := max(math.Abs(lo), math.Abs(hi))
	return Between(title, values, BlueOrange, -reach, reach)
}

// Between spreads a ramp from lo to hi. Values beyond them take the end colours.
func Between(title string, values []float64, ramp Ramp, lo, hi float64) *Coloring {
	c := &Coloring{Legend{Title: title, Ramp: ramp, Min: lo, Max: hi}, make([]color.NRGBA, len(values))}
	for i, v := range values {
		t := (v - lo) / (hi - lo)
		if hi == lo && v == lo {
			t = 0.5
		}
		c.Colors[i] = ramp.At(t)
		c.HasMissing = c.HasMissing || math.IsNaN(t)
	}
	return c
}

// Categorical colours each row by its class. A negative class is missing, and
// one beyond the names is called by its number.
func Categorical(title string, class []int, names []string) *Coloring {
	c := &Coloring{Legend{Title: title}, make([]color.NRGBA, len(class))}
	count := len(names)
	for i, k := range class {
		c.Colors[i] = Category(k)
		c.HasMissing = c.HasMissing || k < 0
		count = max(count, k+1)
	}
	for k := range count {
		name := strconv.Itoa(k)
		if k < len(names) {
			name = names[k]
		}
		c.Classes = append(c.Classes, Class{name, Category(k)})
	}
	return c
}

// finiteRange returns zeros if no value is finite.
func finiteRange(values []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	if lo > hi {
		return 0, 0
	}
	return lo, hi
}
