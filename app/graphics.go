//go:build cgo && !nowindow

package app

import (
	"fmt"
	"image"
	"sync"

	"gioui.org/gpu/headless"
	"gioui.org/op"

	"github.com/unroll-app/unroll/render"
	"github.com/unroll-app/unroll/render/scene"
)

// graphics draws scenes with a renderer that opens in the background.
type graphics struct {
	open func() (*render.Renderer, error)
}

func newGraphics() graphics {
	g := graphics{sync.OnceValues(render.Open)}
	go g.open() //nolint:errcheck // draw reports the error.
	return g
}

func (g graphics) draw(picture *image.RGBA, s scene.Scene) error {
	r, err := g.open()
	if err != nil {
		return fmt.Errorf("OpenGL cannot start: %w; run 'unroll doctor'", err)
	}
	return r.Draw(picture, s)
}

func (g graphics) close() {
	if r, err := g.open(); err == nil {
		r.Close()
	}
}

// rasterize returns a function that draws a frame off screen. Gio ends its EGL
// display on release, so release must be false where the renderer shares that display.
func rasterize(release bool) func(*op.Ops, image.Point) (*image.RGBA, error) {
	return func(ops *op.Ops, size image.Point) (*image.RGBA, error) {
		surface, err := headless.NewWindow(size.X, size.Y)
		if err != nil {
			return nil, fmt.Errorf("cannot draw a picture of %d×%d pixels off screen: %w", size.X, size.Y, err)
		}
		if release {
			defer surface.Release()
		}
		if err := surface.Frame(ops); err != nil {
			return nil, err
		}
		picture := image.NewRGBA(image.Rectangle{Max: size})
		return picture, surface.Screenshot(picture)
	}
}
