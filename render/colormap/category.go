package colormap

import (
	"image/color"
	"math"
	"slices"
	"sync"
)

// MostClasses is the number of classes that can each have a colour of their own.
const MostClasses = 120

// petroff is the ten-colour sequence of Petroff's "Accessible Color Sequences for Data Visualization".
var petroff = [...]uint32{0x3f90da, 0xffa90e, 0xbd1f01, 0x94a4a2, 0x832db6, 0xa96b59, 0xe76300, 0xb9ac70, 0x717581, 0x92dadd}

// Category returns the colour of class i, which repeats after MostClasses. A negative class gives Missing.
func Category(i int) color.NRGBA {
	switch {
	case i < 0:
		return Missing
	case i < len(petroff):
		return RGB(petroff[i])
	default:
		return categories()[i%MostClasses]
	}
}

// categories continues Petroff's colours greedily: each new one is the farthest from all
// before it, and from Missing, among those that show on both a white and a dark background.
var categories = sync.OnceValue(func() (chosen []color.NRGBA) {
	const step, darkest, lightest = 17, 0.42, 0.86
	var (
		candidates []color.NRGBA
		places     [][3]float64
	)
	for i := range 16 * 16 * 16 {
		c := color.NRGBA{R: uint8(i >> 8 * step), G: uint8(i >> 4 & 15 * step), B: uint8(i & 15 * step), A: 0xff}
		if lab := oklab(c); lab[0] >= darkest && lab[0] <= lightest {
			candidates = append(candidates, c)
			places = append(places, lab)
		}
	}
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(candidates))
	avoid := func(c color.NRGBA) {
		const redGreen = 0.7 // This axis counts for less, since colour-blind readers lose it.
		from := oklab(c)
		for i, to := range places {
			l, a, b := to[0]-from[0], redGreen*(to[1]-from[1]), to[2]-from[2]
			gaps[i] = min(gaps[i], math.Round(1e6*(l*l+a*a+b*b))) // Rounding makes every platform choose alike.
		}
	}
	avoid(Missing)
	for i := range MostClasses {
		next := candidates[slices.Index(gaps, slices.Max(gaps))]
		if i < len(petroff) {
			next = RGB(petroff[i])
		}
		avoid(next)
		chosen = append(chosen, next)
	}
	return chosen
})

// oklab converts to Ottosson's colour space, in which equal distances look about equal.
func oklab(c color.NRGBA) [3]float64 {
	linear := func(v uint8) float64 { return math.Pow(float64(v)/255, 2.2) }
	r, g, b := linear(c.R), linear(c.G), linear(c.B)
	l := math.Cbrt(0.4122*r + 0.5363*g + 0.0514*b)
	m := math.Cbrt(0.2119*r + 0.6807*g + 0.1074*b)
	s := math.Cbrt(0.0883*r + 0.2817*g + 0.6300*b)
	return [3]float64{0.2105*l + 0.7936*m - 0.0041*s, 1.9780*l - 2.4286*m + 0.4506*s, 0.0259*l + 0.7828*m - 0.8087*s}
}
