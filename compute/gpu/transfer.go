//go:build cgo

package gpu

import (
	"cmp"
	"iter"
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
	free   chan int // It holds the offsets of the unused slots.
}

const (
	slotCount = 16
	slotBytes = 1 << 20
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

// withSlot lends f a slot's offset and memory. It is safe for concurrent use.
func (b *Backend) withSlot(f func(slot int, staged []byte) error) error {
	slot, open := <-b.staging.free
	if !open {
		return device.ErrClosed
	}
	defer func() { b.staging.free <- slot }()
	return f(slot, b.staging.memory[slot:][:slotBytes])
}

func (b *Backend) copy(dst *device.Buffer, to int, src *device.Buffer, from, bytes int) error {
	return b.gl.Do(func() error {
		device.Copy(dst, to, src, from, bytes)
		device.Finish()
		return nil
	})
}

// send writes parts end to end into a buffer, from a byte offset. It is safe for concurrent use.
func (j *job) send(buffer *device.Buffer, at int, parts iter.Seq[[]byte]) error {
	return j.withSlot(func(slot int, staged []byte) error {
		used := 0
		for part := range parts {
			for len(part) > 0 {
				if used == slotBytes {
					if err := cmp.Or(j.copy(buffer, at, j.staging.buffer, slot, used), j.ctx.Err()); err != nil {
						return err
					}
					at, used = at+used, 0
				}
				n := copy(staged[used:], part)
				part, used = part[n:], used+n
			}
		}
		return j.copy(buffer, at, j.staging.buffer, slot, used)
	})
}

// bytesOf views values, which hold no pointers, as bytes.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// write copies src to the start of a buffer.
func write[T any](j *job, b *device.Buffer, src []T) {
	if j.ok() {
		j.err = j.send(b, 0, slices.Values([][]byte{bytesOf(src)}))
	}
}

// read fills dst from a buffer, starting at a byte offset.
func read[T any](j *job, b *device.Buffer, at int, dst []T) {
	for part := range slices.Chunk(bytesOf(dst), slotBytes) {
		if !j.ok() {
			return
		}
		j.err = j.withSlot(func(slot int, staged []byte) error {
			err := j.copy(j.staging.buffer, slot, b, at, len(part))
			at += copy(part, staged)
			return err
		})
	}
}

// upload returns a buffer that holds a copy of src.
func upload[T any](j *job, src []T) *device.Buffer {
	b := j.buffer(len(bytesOf(src)))
	write(j, b, src)
	return b
}
