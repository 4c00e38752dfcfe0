//go:build cgo

// Package render draws scenes with OpenGL, off screen, into images.
package render

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/unroll-app/unroll/render/scene"
	"github.com/unroll-app/unroll/shaders/device"
)

// Renderer owns an OpenGL context, and opens another if the device is reset.
// One serves any number of views, from any goroutine.
type Renderer struct {
	lock    sync.Mutex
	session *session
	closed  bool
}

// Open makes a renderer, on a hardware device if there is one.
func Open() (*Renderer, error) {
	s, err := openSession()
	if err != nil {
		return nil, err
	}
	return &Renderer{session: s}, nil
}

// Close frees the context and everything in it.
func (r *Renderer) Close() {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.closed = true
	r.session.context.Close()
}

// Draw overwrites a picture, which image.NewRGBA made at the scene's size, with an opaque one of the scene.
func (r *Renderer) Draw(picture *image.RGBA, s scene.Scene) error {
	if s.Size.X <= 0 || s.Size.Y <= 0 || picture.Rect != (image.Rectangle{Max: s.Size}) || picture.Stride != 4*s.Size.X {
		return fmt.Errorf("cannot draw a scene of %d×%d pixels into a picture of %v", s.Size.X, s.Size.Y, picture.Rect)
	}
	used := r.current()
	err := used.draw(picture, &s)
	// Another view may have met the loss first, and closed the context.
	if errors.Is(err, device.ErrLost) || errors.Is(err, device.ErrClosed) {
		if err = r.replace(used); err == nil {
			err = r.current().draw(picture, &s)
		}
	}
	if err != nil {
		return fmt.Errorf("drawing a view: %w", err)
	}
	s.DrawThumbnails(picture)
	return nil
}

func (r *Renderer) current() *session {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.session
}

// replace opens a session in place of a lost one, unless that has been done.
func (r *Renderer) replace(lost *session) error {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.closed || r.session != lost {
		return nil
	}
	lost.context.Close()
	s, err := openSession()
	if err == nil {
		r.session = s
	}
	return err
}
