package camera

import (
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func drawView(t *rapid.T) (Camera, Box, image.Point) {
	size := image.Pt(rapid.IntRange(50, 2000).Draw(t, "width"), rapid.IntRange(50, 2000).Draw(t, "height"))
	pixels, half := rapid.Float64Range(-500, 500), rapid.Float32Range(0.01, 1)
	c := Camera{}.Orbit(pixels.Draw(t, "dx"), pixels.Draw(t, "dy"), size).Pan(pixels.Draw(t, "x"), pixels.Draw(t, "y"), size)
	return c, Box{Vec{1, half.Draw(t, "depth"), half.Draw(t, "tall")}, rapid.Float32Range(0, 1).Draw(t, "solid")}, size
}

func near(a, b, within float32) bool { return math.Abs(float64(a-b)) <= float64(within) }

func TestAllAxesShareOneScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, box, size := drawView(t)
		p := c.Project(box, size)
		squared := p.Right.Dot(p.Right)
		if !near(p.Down.Dot(p.Down)/squared, 1, 1e-5) || !near(p.Right.Dot(p.Down)/squared, 0, 1e-5) {
			t.Fatalf("%+v stretches or shears", p)
		}
	})
}

func TestZoomKeepsWhatIsUnderTheCursor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, box, size := drawView(t)
		point := Vec{0.3, -0.2, 0.1}
		before := c.Project(box, size)
		x, y := before.Pixel(&point)
		after := c.ZoomAt(rapid.Float64Range(0.01, 50).Draw(t, "factor"), float64(x), float64(y), size).Project(box, size)
		if gotX, gotY := after.Pixel(&point); !near(gotX, x, 0.1) || !near(gotY, y, 0.1) {
			t.Fatalf("(%v, %v) moved to (%v, %v)", x, y, gotX, gotY)
		}
	})
}

func TestFitShowsEveryCorner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, box, size := drawView(t)
		p := c.ZoomAt(9, 0, 0, size).Fit().Project(box, size)
		for i := range 8 {
			corner := box.Half
			for axis := range corner {
				corner[axis] *= float32(i>>axis&1*2 - 1)
			}
			x, y := p.Pixel(&corner)
			if depth := p.Away.Dot(corner); x < 0 || y < 0 || x > float32(size.X) || y > float32(size.Y) || !near(depth, 0, 1.001) {
				t.Fatalf("corner %v is at (%v, %v), depth %v", corner, x, y, depth)
			}
		}
	})
}

func TestTheNearSideFollowsADrag(t *testing.T) {
	size, box, front := image.Pt(400, 400), Box{Vec{1, 1, 1}, 1}, Vec{0, -1, 0}
	before := Camera{}.Project(box, size)
	x, y := before.Pixel(&front)
	for name, c := range map[string]Camera{"orbit": Camera{}.Orbit(10, 10, size), "pan": Camera{}.Pan(10, 10, size)} {
		after := c.Project(box, size)
		if gotX, gotY := after.Pixel(&front); gotX < x+5 || gotY < y+5 || after.Away.Dot(front) >= 0 {
			t.Errorf("%s: (%v, %v) went to (%v, %v)", name, x, y, gotX, gotY)
		}
	}
}

func TestAnyStoredCameraProjectsToFinitePixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.Float64()
		c := Camera{Zoom: number.Draw(t, "zoom"), X: number.Draw(t, "x"), Y: number.Draw(t, "y")}.Bounded()
		p := c.Project(Box{Half: Vec{1, 1}}, image.Pt(400, 300))
		if x, y := p.Pixel(&Vec{1, 1}); !near(x, 0, 1e9) || !near(y, 0, 1e9) || p.Right[0] < 10 {
			t.Fatalf("%+v puts a corner at (%v, %v)", c, x, y)
		}
	})
}
