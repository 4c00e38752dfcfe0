package colormap

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// cielab converts an sRGB colour that is not nearly black.
func cielab(c color.NRGBA) []float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	r, g, b := linear(c.R), linear(c.G), linear(c.B)
	x, y, z := math.Cbrt((0.4124*r+0.3576*g+0.1805*b)/0.9505), math.Cbrt(0.2126*r+0.7152*g+0.0722*b), math.Cbrt((0.0193*r+0.1192*g+0.9505*b)/1.089)
	return []float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}

func lightness(c color.NRGBA) float64 { return cielab(c)[0] }

func TestRampsChangeEvenlyInLightness(t *testing.T) {
	for _, c := range []struct {
		ramp        Ramp
		dark, light float64
	}{{Viridis, 0, 1}, {BlueOrange, 0, 0.5}, {BlueOrange, 1, 0.5}} {
		lo, hi := lightness(c.ramp.At(c.dark)), lightness(c.ramp.At(c.light))
		for share := 0.0; share < 1; share += 0.05 {
			got, want := lightness(c.ramp.At(c.dark+share*(c.light-c.dark))), lo+share*(hi-lo)
			if math.Abs(got-want) > 2 || hi-lo < 40 {
				t.Errorf("%x at %.2f: L* is %.1f, want %.1f", c.ramp, share, got, want)
			}
		}
	}
}

func TestColorings(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, c := range map[string]struct {
		got  *Coloring
		want []color.NRGBA
	}{
		"continuous":  {Continuous("", []float64{2, nan, 4, inf}), []color.NRGBA{RGB(0x440154), Missing, RGB(0xfde725), RGB(0xfde725)}},
		"constant":    {Continuous("", []float64{3, 3}), []color.NRGBA{Viridis.At(0.5), Viridis.At(0.5)}},
		"diverging":   {Diverging("", []float64{0, 3, -1}), []color.NRGBA{RGB(BlueOrange[3]), RGB(BlueOrange[6]), RGB(BlueOrange[2])}},
		"categorical": {Categorical("", []int{1, -1}, nil), []color.NRGBA{RGB(0xffa90e), Missing}},
	} {
		if !slices.Equal(c.got.Colors, c.want) || c.got.HasMissing != slices.Contains(c.want, Missing) {
			t.Errorf("%s: got %+v, want %v", name, c.got, c.want)
		}
	}
}

func TestClassesCanBeToldApart(t *testing.T) {
	for count, want := range map[int]float64{20: 19, MostClasses: 5} {
		for i := range count {
			for _, other := range append(Categorical("", []int{i - 1}, nil).Classes, Class{"white", RGB(0xffffff)}, Class{"dark", RGB(0x15171b)}) {
				if gap := floats.Distance(cielab(Category(i)), cielab(other.Color), 2); gap < want {
					t.Errorf("classes %d and %s are %.1f apart in CIELAB", i, other.Name, gap)
				}
			}
		}
	}
}

func TestEveryColourHasOneEntry(t *testing.T) {
	class := []int{-1, 999, 999}
	for k := range 1000 {
		class = append(class, k)
	}
	c := Categorical("", class, []string{"first"})
	names := map[color.NRGBA]string{}
	for _, entry := range c.Entries() {
		names[entry.Color] = entry.Name
	}
	if len(names) != MostClasses+1 {
		t.Errorf("%d colours for %d entries", len(names), len(c.Entries()))
	}
	for row, want := range map[int]string{0: "no value", 1: "999", 3: "first", 500: "the 881 smallest classes"} {
		if got := names[c.Colors[row]]; got != want {
			t.Errorf("row %d is explained as %q, want %q", row, got, want)
		}
	}
}
