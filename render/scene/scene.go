// Package scene describes a picture of a point cloud as plain data, and answers
// what can be asked of it without drawing: what lies where, and under the pointer.
//
// Whatever a Scene points to must not change once made. Renderers know clouds,
// colourings, selections and lines by their addresses, and upload each once.
package scene

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/colormap"
)

// Scene is one view. Only Cloud and Size are required.
type Scene struct {
	View
	// Marks lie over everything else.
	Lines []*Lines
	Marks []Mark
}

// View is the part of a scene that can be compared with ==.
type View struct {
	Cloud *Cloud
	// From is the cloud that the points are gliding away from, and Remaining the
	// part of the way, from 1 down to 0, that they still have to go.
	From      *Cloud
	Remaining float32

	// Added holds further rows from Cloud.Beside. They show as diamonds while nothing glides, and cannot be picked.
	Added *Cloud

	Camera camera.Camera
	// Size is in pixels, and Scale is the pixels in one device-independent pixel (0 means 1).
	Size  image.Point
	Scale float32

	// PointScale multiplies the size of the points. Zero means 1.
	PointScale float32

	Colors *colormap.Coloring
	// Selection greys out all other rows, unless it is empty.
	Selection *Selection
	// Images draws rows as their own pictures, as many as fit.
	Images *Images
	// Background also decides the colours of the frame and of greyed rows. Zero means white.
	Background color.NRGBA
	// Moving allows a slow renderer to leave out points. Draw once more without it when motion ends.
	Moving bool
}

// Lines joins pairs of rows.
type Lines struct {
	// Name explains them in a legend. Only lines that come and go with the pointer may lack one.
	Name  string
	Edges [][2]int
	Color color.NRGBA
	// Width is in device-independent pixels.
	Width float32
	// Under puts them below the points, which shrink to let them show.
	Under bool
}

// Mark singles out a row.
type Mark struct {
	// Name explains it in a legend, unless the lines that lead to it do.
	Name  string
	Row   int
	Color color.NRGBA
	Shape Shape
}

// Shape is the outline of a mark.
type Shape int

const (
	Ring Shape = iota
	Dot
	Cross
	Diamond
	// Line is the shape of a Key to lines. No Mark has it.
	Line
)

// Equal reports whether two scenes give the same picture.
func (s Scene) Equal(other Scene) bool {
	return s.View == other.View && slices.Equal(s.Lines, other.Lines) && slices.Equal(s.Marks, other.Marks)
}

// Ease turns the elapsed fraction of a glide into Remaining.
func Ease(elapsed float64) float32 {
	t := min(max(elapsed, 0), 1)
	return float32(1 - t*t*(3-2*t))
}

// Gliding reports whether the points are on their way from one cloud to the next.
func (v *View) Gliding() bool { return v.From != nil && v.Remaining > 0 }

// Position returns where a row is now. A row that From lacks is at its goal already.
func (v *View) Position(row int) camera.Vec {
	if v.Gliding() && v.From.Has(row) {
		return v.Cloud.Points[row].Mix(v.From.Points[row], v.Remaining)
	}
	return v.Cloud.Points[row]
}

// Box returns the box around the points as they are now.
func (v *View) Box() camera.Box {
	box := v.Cloud.Box
	if v.Gliding() {
		box.Half = box.Half.Mix(v.From.Box.Half, v.Remaining)
		box.Solid += (v.From.Box.Solid - box.Solid) * v.Remaining
	}
	return box
}

// Projection returns the map from positions to pixels.
func (v *View) Projection() camera.Projection {
	c := v.Camera
	if v.Images != nil { // Leave room for the pictures at the edges.
		c.Zoom += math.Log2(max(0.5, 1-0.6*thumbnailSide*float64(v.Dp())/float64(min(v.Size.X, v.Size.Y))))
	}
	return c.Project(v.Box(), v.Size)
}

// Framing returns the camera, turned as it is, that has some rows in the middle half of the view.
func (v *View) Framing(rows []int) camera.Camera {
	const closest = 64
	fitted := *v
	fitted.Camera = v.Camera.Fit()
	projection := fitted.Projection()
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, row := range rows {
		if v.Cloud.Has(row) {
			x, y := projection.Pixel(&v.Cloud.Points[row])
			left, top, right, bottom = min(left, float64(x)), min(top, float64(y)), max(right, float64(x)), max(bottom, float64(y))
		}
	}
	if left > right {
		return v.Camera
	}
	width, height := float64(v.Size.X), float64(v.Size.Y)
	factor := min(width/2/(right-left), height/2/(bottom-top), closest)
	return fitted.Camera.Pan((width-left-right)/2, (height-top-bottom)/2, v.Size).ZoomAt(max(factor, 1), width/2, height/2, v.Size)
}

// Snapshot returns the points as they are now: the From of a glide that interrupts this one.
func (v *View) Snapshot() *Cloud {
	if !v.Gliding() {
		return v.Cloud
	}
	now := *v.Cloud
	now.Box, now.Points = v.Box(), make([]camera.Vec, v.Cloud.Len())
	for row := range now.Points {
		now.Points[row] = v.Position(row)
	}
	return &now
}
