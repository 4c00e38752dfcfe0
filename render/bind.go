//go:build cgo

package render

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/scene"
	"github.com/unroll-app/unroll/shaders/device"
)

// drawIndexed draws from a list that serves this frame only.
func (f *frame) drawIndexed(mode uint32, indices []uint32) {
	device.Stream(f.indexStream, indices)
	f.indexStream.Bind(gl.ELEMENT_ARRAY_BUFFER)
	gl.DrawElementsWithOffset(mode, int32(len(indices)), gl.UNSIGNED_INT, 0)
}

// use makes a program current with some sets of uniforms, or records why it cannot.
func (f *frame) use(kind programKind, uniforms ...device.Uniforms) bool {
	program, err := f.program(kind)
	if err != nil {
		f.err = err
		return false
	}
	for _, u := range uniforms {
		program.Use(u)
	}
	return true
}

// useDiscs is use for a program that draws points or marks of about that radius.
func (f *frame) useDiscs(kind programKind, radius float32, view, own device.Uniforms) bool {
	if 2*radius*(1+scene.Swell)+1 > f.maxPoint {
		kind.geometry = "points.geom"
	}
	own["radius"] = radius
	return f.use(kind, view, own)
}

// nowhere is the first coordinate, on the device, of a row that has no place.
const nowhere = math.MaxFloat32

// withoutNaN returns the points with nowhere in place of NaN, which drivers need not support.
func withoutNaN(points []camera.Vec) []camera.Vec {
	missing := func(p camera.Vec) bool { return math.IsNaN(float64(p[0])) }
	if !slices.ContainsFunc(points, missing) {
		return points
	}
	points = slices.Clone(points)
	for row, p := range points {
		if missing(p) {
			points[row] = camera.Vec{nowhere}
		}
	}
	return points
}

// rowsOf is the key of a buffer that holds a cloud's or a colouring's values for that many rows.
type rowsOf struct {
	source any
	rows   int
}

func (f *frame) bindPositions(attribute uint32, cloud *scene.Cloud, rows int) {
	buffer, err := cached(&f.objects, rowsOf{cloud, rows}, func() (*device.Buffer, error) {
		return upload(withoutNaN(cloud.Points), rows, camera.Vec{nowhere})
	})
	if f.bind(gl.ARRAY_BUFFER, buffer, err) {
		enableAttribute(attribute, 3, gl.FLOAT)
	}
}

func (f *frame) bindColors() {
	plain := f.Color(math.MaxInt)
	if f.Colors == nil {
		setColor(plain)
		return
	}
	buffer, err := cached(&f.objects, rowsOf{f.Colors, f.Cloud.Len()}, func() (*device.Buffer, error) {
		return upload(f.Colors.Colors, f.Cloud.Len(), plain)
	})
	if f.bind(gl.ARRAY_BUFFER, buffer, err) {
		enableAttribute(colorAttribute, 4, gl.UNSIGNED_BYTE)
	}
}

// bind binds a buffer that was just asked for, or records why there is none.
func (f *frame) bind(target uint32, buffer *device.Buffer, err error) bool {
	if err != nil {
		f.err = err
		return false
	}
	buffer.Bind(target)
	return true
}

func enableAttribute(attribute uint32, size int32, kind uint32) {
	gl.VertexAttribPointerWithOffset(attribute, size, kind, true, 0, 0)
	gl.EnableVertexAttribArray(attribute)
}

// setColor gives all vertices one colour.
func setColor(c color.NRGBA) {
	gl.DisableVertexAttribArray(colorAttribute)
	gl.VertexAttrib4Nub(colorAttribute, c.R, c.G, c.B, c.A)
}

func channels(c color.NRGBA) [4]float32 {
	return [4]float32{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, float32(c.A) / 255}
}
