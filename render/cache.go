//go:build cgo

package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/shaders/device"
)

// keepFor is the number of tiles that an unused object outlives: enough for
// every view of a window to be drawn in between.
const keepFor = 24

// cache keeps the device's objects between frames, and frees those that fall out of use.
type cache struct {
	entries map[any]*entry
	now     int
}

type entry struct {
	object   interface{ Delete() }
	lastUsed int
}

// cached returns the object for a key, which create makes if there is none.
func cached[T interface{ Delete() }](c *cache, key any, create func() (T, error)) (T, error) {
	e, ok := c.entries[key]
	if !ok {
		object, err := create()
		if err != nil {
			return object, err
		}
		if c.entries == nil {
			c.entries = map[any]*entry{}
		}
		e = &entry{object: object}
		c.entries[key] = e
	}
	e.lastUsed = c.now
	return e.object.(T), nil
}

// sweep ends a tile.
func (c *cache) sweep() {
	c.now++
	for key, e := range c.entries {
		if c.now-e.lastUsed > keepFor {
			e.object.Delete()
			delete(c.entries, key)
		}
	}
}

// upload returns a buffer of n elements: data, cut short or followed by copies of padding.
func upload[T any](data []T, n int, padding T) (*device.Buffer, error) {
	data = data[:min(n, len(data)):min(n, len(data))]
	for len(data) < max(n, 1) {
		data = append(data, padding)
	}
	buffer, err := device.NewBuffer(len(data) * int(unsafe.Sizeof(padding)))
	if err == nil {
		device.Write(buffer, 0, data)
	}
	return buffer, err
}

// target is a framebuffer.
type target struct {
	framebuffer   uint32
	renderbuffers [2]uint32
}

// targetKind is the key of a target.
type targetKind struct {
	size  image.Point
	depth bool
}

func (k targetKind) create() (*target, error) {
	t := new(target)
	gl.GenFramebuffers(1, &t.framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.GenRenderbuffers(2, &t.renderbuffers[0])
	attach := func(attachment, renderbuffer, format uint32) {
		gl.BindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
		gl.RenderbufferStorage(gl.RENDERBUFFER, format, int32(k.size.X), int32(k.size.Y))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer)
	}
	attach(gl.COLOR_ATTACHMENT0, t.renderbuffers[0], gl.RGBA8)
	if k.depth {
		attach(gl.DEPTH_ATTACHMENT, t.renderbuffers[1], gl.DEPTH_COMPONENT24)
	}
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		t.Delete()
		return nil, device.ErrOutOfMemory
	}
	return t, nil
}

// Delete frees the framebuffer.
func (t *target) Delete() {
	gl.DeleteFramebuffers(1, &t.framebuffer)
	gl.DeleteRenderbuffers(2, &t.renderbuffers[0])
}
