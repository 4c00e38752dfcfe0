// Package colormap turns values and classes into colours that readers with any
// common colour-vision deficiency can tell apart, and describes them for a legend.
package colormap

import (
	"image/color"
	"math"
)

// Ramp is a continuous colour map: evenly spaced stops, each 0xRRGGBB.
type Ramp []uint32

var (
	// Viridis, by Smith and van der Walt, rises evenly in lightness.
	Viridis = Ramp{0x440154, 0x482878, 0x3e4a89, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6dcd59, 0xb4de2c, 0xfde725}
	// BlueOrange is lightest in the middle and darkens evenly towards both ends.
	BlueOrange = Ramp{0x1c5fb8, 0x6183c4, 0x98a9ce, 0xd2d0cf, 0xd29f7f, 0xc26f3b, 0xa63c06}
)

// At returns the colour at t, which is clamped to [0, 1]. NaN gives Missing.
func (r Ramp) At(t float64) color.NRGBA {
	if math.IsNaN(t) {
		return Missing
	}
	t = min(max(t, 0), 1) * float64(len(r)-1)
	i := min(int(t), len(r)-2)
	return Mix(RGB(r[i]), RGB(r[i+1]), t-float64(i))
}

// Missing is the colour of a row that has no value.
var Missing = color.NRGBA{R: 0x8c, G: 0x8c, B: 0x8c, A: 0xff}

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Mix returns the colour a fraction t of the way from a to b.
func Mix(a, b color.NRGBA, t float64) color.NRGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + (float64(y)-float64(x))*t + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}
