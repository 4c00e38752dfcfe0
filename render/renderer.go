//go:build cgo

// Package render draws scenes with OpenGL, off screen, into images.
package render

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/render/scene"
	"github.com/unroll-app/unroll/shaders"
	"github.com/unroll-app/unroll/shaders/device"
)

const (
	// guard is the border, in pixels, by which the viewport exceeds the picture:
	// OpenGL drops a whole point as soon as its centre leaves the viewport.
	guard = 128
	// tileSide bounds the framebuffer. Larger pictures are drawn in tiles.
	tileSide = 2048
)

// Renderer owns an OpenGL context. One serves any number of views, from any goroutine.
type Renderer struct {
	// drawing is held while the context is used or replaced.
	drawing sync.Mutex
	context *device.Context

	points, deepPoints, marks, lines *device.Program

	objects cache

	software bool
	tileSide int
}

// Open makes a renderer, on a hardware device if there is one.
func Open() (*Renderer, error) {
	r := new(Renderer)
	if err := r.openContext(); err != nil {
		return nil, err
	}
	info := r.context.Info()
	r.software = info.Software
	r.tileSide = min(tileSide, info.MaxImage-2*guard)
	return r, nil
}

// openContext takes a new context. After a failure the renderer keeps the one it had.
func (r *Renderer) openContext() error {
	context, err := device.Open()
	if err != nil {
		return err
	}
	if err := context.Do(r.setUp); err != nil {
		context.Close()
		return err
	}
	if r.context != nil {
		r.context.Close()
	}
	r.context = context
	r.objects = cache{}
	return nil
}

// do runs f in the context, and once more in a new one if the device was reset.
func (r *Renderer) do(f func() error) error {
	r.drawing.Lock()
	defer r.drawing.Unlock()
	if err := r.context.Do(f); !errors.Is(err, device.ErrLost) {
		return err
	}
	if err := r.openContext(); err != nil {
		return err
	}
	return r.context.Do(f)
}

func (r *Renderer) setUp() error {
	var failures []error
	program := func(depth int, stages ...string) *device.Program {
		p, err := device.NewProgram(shaders.Defines{"GUARD": guard, "DEPTH": depth}, stages...)
		failures = append(failures, err)
		return p
	}
	r.points = program(0, "points.vert", "points.frag")
	r.deepPoints = program(1, "points.vert", "points.frag")
	r.marks = program(0, "points.vert", "marks.frag")
	r.lines = program(0, "lines.vert", "lines.geom", "lines.frag")

	var vertexArray uint32
	gl.GenVertexArrays(1, &vertexArray)
	gl.BindVertexArray(vertexArray)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.DepthFunc(gl.LEQUAL)
	return errors.Join(failures...)
}

// Close frees the context and everything in it.
func (r *Renderer) Close() {
	r.drawing.Lock()
	defer r.drawing.Unlock()
	r.context.Close()
}

// Draw returns a new, opaque picture of a scene.
func (r *Renderer) Draw(s scene.Scene) (*image.RGBA, error) {
	if s.Size.X <= 0 || s.Size.Y <= 0 {
		return nil, fmt.Errorf("cannot draw a picture of %d×%d pixels: both sides must be positive", s.Size.X, s.Size.Y)
	}
	picture := image.NewRGBA(image.Rectangle{Max: s.Size})
	f := r.plan(&s)
	err := r.do(func() error {
		defer r.objects.sweep()
		f.err = nil
		for y := 0; y < s.Size.Y; y += r.tileSide {
			for x := 0; x < s.Size.X; x += r.tileSide {
				tile := image.Rect(x, y, x+r.tileSide, y+r.tileSide).Intersect(picture.Rect)
				f.draw(tile)
				gl.PixelStorei(gl.PACK_ROW_LENGTH, int32(s.Size.X))
				gl.ReadPixels(0, 0, int32(tile.Dx()), int32(tile.Dy()), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(&picture.Pix[picture.PixOffset(x, y)]))
			}
		}
		return f.err
	})
	if err != nil {
		return nil, fmt.Errorf("drawing a view: %w", err)
	}
	s.DrawTiles(picture)
	return picture, nil
}
