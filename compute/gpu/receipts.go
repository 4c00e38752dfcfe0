//go:build cgo

package gpu

import (
	"errors"
	"slices"
	"time"
	"unsafe"

	"github.com/unroll-app/unroll/shaders/device"
)

var errDropped = errors.New("the GPU skipped some of its work")

// mostGroups is how many work groups every device accepts in one dispatch.
const mostGroups = 65535

// receipts is host memory in which each work group writes the serial number of
// its dispatch, as kernel.glsl arranges. Results cannot serve for that: a buffer
// from the pool may hold a plausible one from an earlier job.
type receipts struct {
	buffer *device.Buffer
	signed []int32
	serial int32
}

func newReceipts() (receipts, error) {
	buffer, memory, err := device.NewMappedBuffer(4 * mostGroups)
	if err != nil {
		return receipts{}, err
	}
	clear(memory)
	return receipts{buffer: buffer, signed: unsafe.Slice((*int32)(unsafe.Pointer(&memory[0])), mostGroups)}, nil
}

// dispatch runs work groups to their end, and returns how long that took. The
// buffers take bindings 1, 2 and so on. It belongs on the device's thread.
func (b *Backend) dispatch(k *kernel, count int, uniforms device.Uniforms, buffers ...*device.Buffer) (time.Duration, error) {
	r := &b.receipts
	r.serial++
	uniforms["serial"] = int(r.serial)
	start := time.Now()
	b.launch(k.Program, count, uniforms, append([]*device.Buffer{r.buffer}, buffers...)...)
	device.Finish()
	elapsed := time.Since(start)
	if slices.ContainsFunc(r.signed[:count], func(serial int32) bool { return serial != r.serial }) {
		return elapsed, errDropped
	}
	return elapsed, nil
}
