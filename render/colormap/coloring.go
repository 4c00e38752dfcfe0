package colormap

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
)

// Coloring holds a colour for each row and the legend that explains them. It
// must not change once made: renderers know it by its address.
type Coloring struct {
	Legend
	Colors []color.NRGBA

	// values are those that a Ramp was applied to.
	values []float64
}

// Legend explains colours, either by a Ramp from Min to Max or by Classes.
type Legend struct {
	Title    string
	Ramp     Ramp
	Min, Max float64
	// Below and Above say that Within has left values beyond those ends.
	Below, Above bool
	Classes      []Class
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

// Between spreads a ramp from lo to hi. Values beyond them take the end colours. It keeps the values, which must not change.
func Between(title string, values []float64, ramp Ramp, lo, hi float64) *Coloring {
	c := &Coloring{Legend{Title: title, Ramp: ramp, Min: lo, Max: hi}, make([]color.NRGBA, len(values)), values}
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

// Within returns the colouring with its ramp spread over another range. One by classes stays as it is.
func (c *Coloring) Within(lo, hi float64) *Coloring {
	if c.Ramp == nil || lo == c.Min && hi == c.Max {
		return c
	}
	within := Between(c.Title, c.values, c.Ramp, lo, hi)
	least, greatest := finiteRange(c.values)
	within.Below, within.Above = least < lo, greatest > hi
	within.Note = c.Note
	return within
}

// Categorical colours each row by its class. A negative class is missing, and one beyond the names
// is called by its number. If there are more than MostClasses, the smallest share one colour and one entry.
func Categorical(title string, class []int, names []string) *Coloring {
	c := &Coloring{Legend: Legend{Title: title}, Colors: make([]color.NRGBA, len(class))}
	count := len(names)
	for _, k := range class {
		count = max(count, k+1)
	}
	colors := slices.Repeat([]color.NRGBA{pooled}, count)
	for i, k := range largest(class, count) {
		name := strconv.Itoa(k)
		if k < len(names) {
			name = names[k]
		}
		colors[k] = Category(i)
		c.Classes = append(c.Classes, Class{name, colors[k]})
	}
	if rest := count - len(c.Classes); rest > 0 {
		c.Classes = append(c.Classes, Class{"the " + strconv.Itoa(rest) + " smallest classes", pooled})
	}
	for i, k := range class {
		if k < 0 {
			c.Colors[i] = Missing
			c.HasMissing = true
		} else {
			c.Colors[i] = colors[k]
		}
	}
	return c
}

// pooled is the colour of the classes that have none of their own.
var pooled = RGB(0xbdb5ad)

// largest lists, in ascending order, the classes that get a colour of their own.
func largest(class []int, count int) []int {
	all := make([]int, count)
	sizes := make([]int, count)
	for k := range all {
		all[k] = k
	}
	if count <= MostClasses {
		return all
	}
	for _, k := range class {
		if k >= 0 {
			sizes[k]++
		}
	}
	slices.SortFunc(all, func(a, b int) int { return cmp.Or(sizes[b]-sizes[a], a-b) })
	return slices.Sorted(slices.Values(all[:MostClasses-1]))
}

// Entries lists the classes, and then the colour of missing values if the legend has no Note in its place.
func (l Legend) Entries() []Class {
	if l.HasMissing && l.Note == "" {
		return append(slices.Clip(l.Classes), Class{"no value", Missing})
	}
	return l.Classes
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
