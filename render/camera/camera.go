// Package camera maps a box of points to pixels. The projection is
// orthographic and has one scale for all axes, so lengths can be compared.
package camera

import (
	"image"
	"math"
)

// Camera is what the user did to a view. The zero value shows the whole box.
// Pixels count from the view's top left corner.
type Camera struct {
	// Angles turn a 3-D view away from its home position.
	Angles Angles
	// Zoom is the base-2 logarithm of the magnification.
	Zoom float64
	// X and Y shift the picture right and down, in units of the view's shorter side.
	X, Y float64
}

// Angles are radians about the vertical axis, and then about the horizontal one.
type Angles struct{ Yaw, Pitch float64 }

const (
	// From home one looks nearly along the second axis, and so into a swiss roll.
	homeYaw, homePitch = 0.085, 0.11

	radiansPerView = 3.5
	// Beyond maxZoom float32 positions would show their steps.
	minZoom, maxZoom = -3, 14
	// maxPan is how many times its own size a picture can be moved out of the view.
	maxPan = 64
)

// Orbit turns a 3-D view by a drag of (dx, dy) pixels.
func (c Camera) Orbit(dx, dy float64, size image.Point) Camera {
	step := radiansPerView / shorter(size)
	c.Angles.Yaw = math.Remainder(c.Angles.Yaw-dx*step, 2*math.Pi)
	c.Angles.Pitch = min(max(c.Angles.Pitch+dy*step, -math.Pi/2-homePitch), math.Pi/2-homePitch)
	return c
}

// Pan moves the picture by (dx, dy) pixels.
func (c Camera) Pan(dx, dy float64, size image.Point) Camera {
	c.X += dx / shorter(size)
	c.Y += dy / shorter(size)
	return c.Bounded()
}

// ZoomAt magnifies by a positive factor and keeps what lies under pixel (x, y) in place.
func (c Camera) ZoomAt(factor, x, y float64, size image.Point) Camera {
	zoom := min(max(c.Zoom+math.Log2(factor), minZoom), maxZoom)
	factor = math.Exp2(zoom - c.Zoom)
	x, y = (x-float64(size.X)/2)/shorter(size), (y-float64(size.Y)/2)/shorter(size)
	c.Zoom, c.X, c.Y = zoom, x+(c.X-x)*factor, y+(c.Y-y)*factor
	return c
}

// Bounded returns the nearest camera that the pointer could have made. One read from a file may be anything.
func (c Camera) Bounded() Camera {
	c.Zoom = min(max(c.Zoom, minZoom), maxZoom)
	reach := maxPan * (1 + math.Exp2(c.Zoom))
	c.X, c.Y = min(max(c.X, -reach), reach), min(max(c.Y, -reach), reach)
	return c
}

// Fit shows the whole box again, from the same side.
func (c Camera) Fit() Camera { return Camera{Angles: c.Angles} }

func shorter(size image.Point) float64 { return float64(max(1, min(size.X, size.Y))) }
