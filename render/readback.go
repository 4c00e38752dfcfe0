//go:build cgo

package render

import (
	"image"
	"image/draw"
	"time"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/shaders/device"
)

// readDirectly draws a tile into the picture, and holds the context until that is done.
func (f *frame) readDirectly(picture *image.RGBA, tile image.Rectangle) error {
	return f.context.Do(func() error {
		if f.drawTile(tile); f.err == nil {
			gl.PixelStorei(gl.PACK_ROW_LENGTH, int32(picture.Stride/4))
			gl.ReadPixels(0, 0, int32(tile.Dx()), int32(tile.Dy()), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(&picture.Pix[picture.PixOffset(tile.Min.X, tile.Min.Y)]))
		}
		return f.err
	})
}

// readThroughBuffer has the device draw a tile and copy it to a buffer by itself.
// Meanwhile other views can use the context.
func (f *frame) readThroughBuffer(picture *image.RGBA, tile image.Rectangle) error {
	var (
		buffer *device.Buffer
		fence  device.Fence
	)
	err := f.context.Do(func() (err error) {
		if f.drawTile(tile); f.err != nil {
			return f.err
		}
		if buffer, err = f.borrowPixels(4 * tile.Dx() * tile.Dy()); err != nil {
			return err
		}
		buffer.Bind(gl.PIXEL_PACK_BUFFER)
		gl.PixelStorei(gl.PACK_ROW_LENGTH, 0)
		gl.ReadPixels(0, 0, int32(tile.Dx()), int32(tile.Dy()), gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
		fence = device.NewFence()
		return nil
	})
	for done := false; !done && err == nil; {
		err = f.context.Do(func() error {
			if done = fence.Passed(time.Millisecond); done {
				buffer.Read(func(pixels []byte) {
					draw.Draw(picture, tile, &image.RGBA{Pix: pixels, Stride: 4 * tile.Dx(), Rect: tile}, tile.Min, draw.Src)
				})
				f.idlePixels = append(f.idlePixels, buffer)
			}
			return nil
		})
	}
	return err
}

// borrowPixels returns a buffer of at least that size for reading back. There are
// only as many as pictures were ever under way at once, and each grows as it must.
func (s *session) borrowPixels(bytes int) (*device.Buffer, error) {
	if last := len(s.idlePixels) - 1; last >= 0 {
		buffer := s.idlePixels[last]
		s.idlePixels = s.idlePixels[:last]
		if buffer.Size() >= bytes {
			return buffer, nil
		}
		buffer.Delete()
	}
	return device.NewReadBuffer(bytes)
}
