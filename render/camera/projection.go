package camera

import (
	"image"
	"math"
)

// Vec is a point or a direction.
type Vec [3]float32

// Dot is the inner product.
func (v Vec) Dot(w Vec) float32 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// Mix returns the point a fraction t of the way from v to w.
func (v Vec) Mix(w Vec, t float32) Vec {
	return Vec{v[0] + (w[0]-v[0])*t, v[1] + (w[1]-v[1])*t, v[2] + (w[2]-v[2])*t}
}

// Box is what a camera looks at: a box centred on the origin.
type Box struct {
	// Half holds half the length of each side.
	Half Vec
	// Solid is 1 for a 3-D view, where the third axis points up, and 0 for a flat
	// one, where the second does. Values between tilt one into the other.
	Solid float32
}

// Projection is an affine map from points to pixels and depth.
type Projection struct {
	// Right and Down give pixels from the origin's pixel (X, Y).
	Right, Down Vec
	X, Y        float32
	// Away gives depth, from −1 at the box's nearest corner to 1 at its farthest.
	// It is zero in a flat view.
	Away Vec
}

// fill is the share of the view that a fitted box spans.
const fill = 0.9

// Project returns the camera's map of a box into a view of the given size.
func (c Camera) Project(box Box, size image.Point) Projection {
	right, down, away := c.Angles.axes(box.Solid)
	const tiny = 1e-6
	scale := fill / 2 * float32(math.Exp2(c.Zoom)) *
		min(float32(size.X)/max(box.clearance(right), tiny), float32(size.Y)/max(box.clearance(down), tiny))
	return Projection{
		Right: right.times(scale),
		Down:  down.times(scale),
		Away:  away.times(box.Solid / max(box.reach(away), tiny)),
		X:     float32(float64(size.X)/2 + c.X*shorter(size)),
		Y:     float32(float64(size.Y)/2 + c.Y*shorter(size)),
	}
}

// Pixel returns where v appears.
func (p *Projection) Pixel(v *Vec) (x, y float32) {
	return p.X + p.Right[0]*v[0] + p.Right[1]*v[1] + p.Right[2]*v[2],
		p.Y + p.Down[0]*v[0] + p.Down[1]*v[1] + p.Down[2]*v[2]
}

// axes returns the screen's directions in the box's coordinates.
func (a Angles) axes(solid float32) (right, down, away Vec) {
	t := float64(solid)
	// A flat view is a solid one seen from straight above.
	sinYaw, cosYaw := math.Sincos(t * (homeYaw + a.Yaw))
	sinPitch, cosPitch := math.Sincos(t*(homePitch+a.Pitch) + (1-t)*math.Pi/2)
	sy, cy, sp, cp := float32(sinYaw), float32(cosYaw), float32(sinPitch), float32(cosPitch)
	return Vec{cy, sy, 0}, Vec{sy * sp, -cy * sp, -cp}, Vec{-sy * cp, cy * cp, -sp}
}

// reach is how far the box extends along a direction.
func (b Box) reach(direction Vec) (sum float32) {
	for i, half := range b.Half {
		sum += half * max(direction[i], -direction[i])
	}
	return sum
}

// clearance is the reach that a view must hold. In a solid view it follows an ellipsoid
// around the box, so that a cube keeps its scale as it turns, while a long box
// fills the view when seen end on and draws back when seen from the side.
func (b Box) clearance(direction Vec) float32 {
	along := Vec{b.Half[0] * direction[0], b.Half[1] * direction[1], b.Half[2] * direction[2]}
	round := float32(math.Sqrt(float64(min(2*along.Dot(along), b.Half.Dot(b.Half)))))
	reach := b.reach(direction)
	return reach + b.Solid*(max(round, (fill+0.02)*reach)-reach)
}

func (v Vec) times(s float32) Vec { return Vec{v[0] * s, v[1] * s, v[2] * s} }
