package colormap

import (
	"image/color"
	"math"
	"slices"
	"testing"
)

// lightness is CIE L* of an sRGB colour.
func lightness(c color.NRGBA) float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	return 116*math.Cbrt(0.2126*linear(c.R)+0.7152*linear(c.G)+0.0722*linear(c.B)) - 16
}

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

func TestThirtyClassesHaveTheirOwnColours(t *testing.T) {
	classes := Categorical("", []int{29}, []string{"first"}).Classes
	seen := map[color.NRGBA]bool{}
	for _, class := range classes {
		seen[class.Color] = true
	}
	if len(seen) != 30 || classes[0].Name != "first" || classes[29].Name != "29" {
		t.Errorf("%d colours in %v", len(seen), classes)
	}
}
