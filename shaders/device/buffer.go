//go:build cgo

package device

import (
	"unsafe"

	"github.com/go-gl/gl/all-core/gl"
)

// Buffer is a block of the device's memory.
type Buffer struct {
	id   uint32
	size int
}

// NewBuffer allocates a buffer of undefined contents. A driver may put that off
// until the buffer is used, so ErrOutOfMemory can also come later.
func NewBuffer(bytes int) (*Buffer, error) {
	return newBuffer(bytes, func() { gl.BufferData(gl.COPY_WRITE_BUFFER, bytes, nil, gl.STATIC_DRAW) })
}

// NewReadBuffer allocates a buffer that the device will fill for Read.
func NewReadBuffer(bytes int) (*Buffer, error) {
	return newBuffer(bytes, func() { gl.BufferData(gl.COPY_WRITE_BUFFER, bytes, nil, gl.STREAM_READ) })
}

// NewMappedBuffer allocates a buffer in the host's memory, and needs Info.Compute.
// Any goroutine may use the memory while the buffer lasts and no queued command touches it.
func NewMappedBuffer(bytes int) (b *Buffer, memory []byte, err error) {
	const access = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT
	var start unsafe.Pointer
	b, err = newBuffer(bytes, func() {
		gl.BufferStorage(gl.COPY_WRITE_BUFFER, bytes, nil, access|gl.CLIENT_STORAGE_BIT)
		start = gl.MapBufferRange(gl.COPY_WRITE_BUFFER, 0, bytes, access)
	})
	if err != nil {
		return nil, nil, err
	}
	return b, unsafe.Slice((*byte)(start), bytes), nil
}

func newBuffer(bytes int, allocate func()) (*Buffer, error) {
	b := &Buffer{size: bytes}
	gl.GenBuffers(1, &b.id)
	b.Bind(gl.COPY_WRITE_BUFFER)
	allocate()
	if err := takeError(); err != nil {
		b.Delete()
		return nil, err
	}
	return b, nil
}

// Size is the buffer's length in bytes.
func (b *Buffer) Size() int { return b.size }

// Bind attaches the buffer to a target such as gl.ARRAY_BUFFER.
func (b *Buffer) Bind(target uint32) { gl.BindBuffer(target, b.id) }

// Delete frees the buffer.
func (b *Buffer) Delete() { gl.DeleteBuffers(1, &b.id) }

// Write copies src into the buffer, seen as an array of T, from element at. T holds no pointers.
func Write[T any](b *Buffer, at int, src []T) {
	if len(src) > 0 {
		size := int(unsafe.Sizeof(src[0]))
		b.Bind(gl.COPY_WRITE_BUFFER)
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, at*size, len(src)*size, unsafe.Pointer(&src[0]))
	}
}

// Stream replaces the buffer's contents and size, without waiting for the commands that still use the old ones.
func Stream[T any](b *Buffer, src []T) {
	b.size = len(src) * int(unsafe.Sizeof(src[0]))
	b.Bind(gl.COPY_WRITE_BUFFER)
	gl.BufferData(gl.COPY_WRITE_BUFFER, b.size, unsafe.Pointer(unsafe.SliceData(src)), gl.STREAM_DRAW)
}

// Read lends the buffer's contents to use. If it cannot, it leaves an OpenGL error.
func (b *Buffer) Read(use func(contents []byte)) {
	b.Bind(gl.COPY_READ_BUFFER)
	if start := gl.MapBufferRange(gl.COPY_READ_BUFFER, 0, b.size, gl.MAP_READ_BIT); start != nil {
		defer gl.UnmapBuffer(gl.COPY_READ_BUFFER)
		use(unsafe.Slice((*byte)(start), b.size))
	}
}

// Copy queues a copy between buffers. Offsets are in bytes.
func Copy(dst *Buffer, to int, src *Buffer, from, bytes int) {
	dst.Bind(gl.COPY_WRITE_BUFFER)
	src.Bind(gl.COPY_READ_BUFFER)
	gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, from, to, bytes)
}
