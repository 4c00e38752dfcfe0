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

// NewBuffer allocates a buffer of undefined contents, or fails with ErrOutOfMemory.
func NewBuffer(bytes int) (*Buffer, error) {
	b := &Buffer{size: bytes}
	gl.GenBuffers(1, &b.id)
	b.Bind(gl.COPY_WRITE_BUFFER)
	gl.BufferData(gl.COPY_WRITE_BUFFER, bytes, nil, gl.STATIC_DRAW)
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

// Fill sets every 32-bit word of the buffer. It needs Info.Compute.
func (b *Buffer) Fill(word uint32) {
	b.Bind(gl.COPY_WRITE_BUFFER)
	gl.ClearBufferData(gl.COPY_WRITE_BUFFER, gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, unsafe.Pointer(&word))
}

// Write copies src into the buffer, seen as an array of T, from element at. T holds no pointers.
func Write[T any](b *Buffer, at int, src []T) {
	transfer(b, at, src, gl.BufferSubData)
}

// Read fills dst from the buffer, seen as an array of T, from element at.
// It waits for the commands that write there.
func Read[T any](b *Buffer, at int, dst []T) {
	transfer(b, at, dst, gl.GetBufferSubData)
}

func transfer[T any](b *Buffer, at int, data []T, move func(target uint32, offset, size int, data unsafe.Pointer)) {
	if len(data) == 0 {
		return
	}
	size := int(unsafe.Sizeof(data[0]))
	b.Bind(gl.COPY_WRITE_BUFFER)
	move(gl.COPY_WRITE_BUFFER, at*size, len(data)*size, unsafe.Pointer(&data[0]))
}
