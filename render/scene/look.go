package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/unroll-app/unroll/render/colormap"
)

// Every renderer of a scene agrees on these. Lengths are in device-independent pixels.
const (
	// Fog is how far the farthest point fades into the background.
	Fog = 0.38
	// Swell is how much larger the nearest point is, and how much smaller the farthest.
	Swell = 0.16
	// GreyInk and FrameInk are the strengths of greyed rows and of the frame.
	GreyInk, FrameInk = 0.16, 0.17
	// MarkRadius and MarkStroke are the size of a mark and the width of its line.
	MarkRadius, MarkStroke = 5.5, 1.8

	smallestRadius, largestRadius = 0.7, 4.0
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
	cover := 0.6 + 0.6*float64(v.Box().Solid) // A solid view shows several layers.
	fitted := v.Camera
	fitted.Zoom /= 2
	box := v.Box()
	p := fitted.Project(box, v.Size)
	var area float64
	for i := range 3 {
		j := (i + 1) % 3
		area += 4 * math.Abs(float64(box.Half[i]*box.Half[j]*(p.Right[i]*p.Down[j]-p.Right[j]*p.Down[i])))
	}
	// Points on a line have no area, and still want to be seen.
	area = max(area, 0.1*math.Pow(float64(min(v.Size.X, v.Size.Y)), 2)*math.Exp2(v.Camera.Zoom))
	radius := math.Sqrt(cover * area / (math.Pi * float64(max(points, 1))))
	return min(max(float32(radius), smallestRadius*v.Dp()), largestRadius*v.Dp()) * v.pointScale()
}

func (v *View) pointScale() float32 { return cmp.Or(v.PointScale, 1) }

// Radius is the view's, or less if lines lie under the points or pictures over them.
func (s *Scene) Radius(points int) float32 {
	radius := s.View.Radius(points)
	if s.Images != nil {
		return min(radius, 1.5*s.Dp()*s.pointScale())
	}
	if slices.ContainsFunc(s.Lines, func(l *Lines) bool { return l.Under }) {
		return max(radius/2, smallestRadius*s.Dp())
	}
	return radius
}

// SelectedRadius enlarges a radius for selected rows, so that a few stand out of a million.
func (v *View) SelectedRadius(radius float32) float32 {
	return max(radius, min(v.Radius(8*v.Selection.Len()), 2.5*v.Dp()*v.pointScale()))
}

// AddedRadius is the size in dp of an added row's diamond. Many are smaller, so as not to bury the points.
func (v *View) AddedRadius() float32 {
	return min(max(v.Radius(8*v.Added.Len())/v.Dp(), 1.2), 3.5)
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
