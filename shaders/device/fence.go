//go:build cgo

package device

import (
	"time"

	"github.com/go-gl/gl/all-core/gl"
)

// Fence marks a place in the device's queue of commands.
type Fence uintptr

// NewFence marks the end of all that is queued, and starts the device on it.
func NewFence() Fence {
	f := Fence(gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0))
	gl.Flush()
	return f
}

// Passed waits some time at most for the device to pass the fence. It then frees the fence, and reports true.
func (f Fence) Passed(patience time.Duration) bool {
	if gl.ClientWaitSync(uintptr(f), 0, uint64(patience)) == gl.TIMEOUT_EXPIRED {
		return false
	}
	gl.DeleteSync(uintptr(f))
	return true
}
