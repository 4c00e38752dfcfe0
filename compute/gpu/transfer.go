//go:build cgo

package gpu

import (
	"slices"
	"unsafe"

	"github.com/unroll-app/unroll/shaders/device"
)

// staging is host memory that the device reaches directly, lent out in slots.
// All transfers pass through it, so that many cores can copy at once and the
// driver keeps no copy of a buffer on the host.
type staging struct {
	buffer *device.Buffer
	memory []byte
	free   chan int // offsets of slots
}

const (
	slotCount = 8
	slotBytes = 2 << 20
)

func newStaging() (s staging, err error) {
	s.buffer, s.memory, err = device.NewMappedBuffer(slotCount * slotBytes)
	s.free = make(chan int, slotCount)
	for slot := range slotCount {
		s.free <- slot * slotBytes
	}
	return s, err
}

// close waits until nothing uses the memory.
func (s *staging) close() {
	for range slotCount {
		<-s.free
	}
	close(s.free)
}

// transfer moves data to or from a buffer, starting at a byte offset. It is safe for concurrent use.
func (b *Backend) transfer(buffer *device.Buffer, at int, data []byte, toDevice bool) error {
	slot, open := <-b.staging.free
	if !open {
		return device.ErrClosed
	}
	defer func() { b.staging.free <- slot }()
	staged := b.staging.memory[slot:][:slotBytes]
	for piece := range slices.Chunk(data, slotBytes) {
		if toDevice {
			copy(staged, piece)
		}
		err := b.gl.Do(func() error {
			if toDevice {
				device.Copy(buffer, at, b.staging.buffer, slot, len(piece))
			} else {
				device.Copy(b.staging.buffer, slot, buffer, at, len(piece))
			}
			device.Finish()
			return nil
		})
		if err != nil {
			return err
		}
		if !toDevice {
			copy(piece, staged)
		}
		at += len(piece)
	}
	return nil
}

// bytesOf views values, which hold no pointers, as bytes.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// write copies src to the start of a buffer.
func write[T any](j *job, b *device.Buffer, src []T) {
	if j.ok() {
		j.err = j.transfer(b, 0, bytesOf(src), true)
	}
}

// read fills dst from a buffer, starting at a byte offset.
func read[T any](j *job, b *device.Buffer, at int, dst []T) {
	if j.ok() {
		j.err = j.transfer(b, at, bytesOf(dst), false)
	}
}

// upload returns a buffer that holds a copy of src.
func upload[T any](j *job, src []T) *device.Buffer {
	b := j.buffer(len(bytesOf(src)))
	write(j, b, src)
	return b
}
