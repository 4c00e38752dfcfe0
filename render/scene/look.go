package scene

import (
	"image/color"
	"math"

	"github.com/unroll-app/unroll/render/colormap"
)

// Dp is the number of pixels in a device-independent pixel.
func (v *View) Dp() float32 {
	if v.Scale <= 0 {
		return 1
	}
	return v.Scale
}

// Radius returns the radius in pixels at which that many points cover a fixed
// share of the box's picture. It grows slowly with the zoom, so that crowds come apart.
func (v *View) Radius(points int) float32 {
	const (
		cover             = 0.5
		smallest, largest = 0.7, 4.0
	)
	fitted := v.Camera
	fitted.Zoom /= 2
	box := v.Box()
	scale := float64(fitted.Project(box, v.Size).Scale)
	x, y, z := float64(box.Half[0]), float64(box.Half[1]), float64(box.Half[2])
	// Points on a line have no area, and still want to be seen.
	area := 4 * scale * scale * max(x*y, x*z, y*z, 0.1)
	radius := math.Sqrt(cover * area / (math.Pi * float64(max(points, 1))))
	return min(max(float32(radius), smallest*v.Dp()), largest*v.Dp())
}

// Paper is the colour of the background.
func (v *View) Paper() color.NRGBA {
	if v.Background.A == 0 {
		return colormap.RGB(0xffffff)
	}
	return v.Background
}

// Ink returns the colour a fraction of the way from the background to the
// one, black or white, that stands out most against it.
func (v *View) Ink(strength float64) color.NRGBA {
	paper, ink := v.Paper(), colormap.RGB(0)
	if color.GrayModel.Convert(paper).(color.Gray).Y < 128 {
		ink = colormap.RGB(0xffffff)
	}
	return colormap.Mix(paper, ink, strength)
}

// Color returns a row's own colour, before greying and depth cues.
func (v *View) Color(row int) color.NRGBA {
	if v.Colors == nil || row >= len(v.Colors.Colors) {
		return colormap.Category(0)
	}
	return v.Colors.Colors[row]
}
