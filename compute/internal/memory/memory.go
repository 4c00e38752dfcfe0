// Package memory refuses work that cannot fit before anything is allocated for it.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// Check returns an error of the kind advice.TooLarge unless that many more bytes
// fit beside the live heap. what names the job.
func Check(what string, bytes int64, remedies ...advice.Remedy) error {
	const negligible = 32 << 20
	if bytes < negligible && bytes < spareAddresses() {
		return nil
	}
	if bytes > free() {
		debug.FreeOSMemory() // Much of the heap may be garbage.
	}
	return refuseAbove(free(), what, bytes, remedies...)
}

func refuseAbove(free int64, what string, bytes int64, remedies ...advice.Remedy) error {
	if bytes <= free {
		return nil
	}
	cause := ""
	if heapAddresses() < physicalLimit() {
		cause = " under the limit on address space (ulimit -v)"
	}
	return advice.TooLarge.Errorf("%s needs about %s of memory, but %s is available%s",
		what, spell(max(bytes, 1e5)), spell(max(0, free)), cause).Try(remedies...)
}

func spell(bytes int64) string {
	if bytes < 1e8 {
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.2f GB", float64(bytes)/1e9)
}

// CheckDriver returns such an error if "ulimit -v" leaves no room to load a graphics
// driver, which does not survive running out. What a driver takes is known only
// afterwards, so this asks for several times what Mesa takes.
func CheckDriver() error {
	need := int64(1<<30) + 4*threadBytes*int64(runtime.NumCPU())
	return refuseAbove(spareAddresses(), "a graphics driver", need)
}

// threadBytes is the usual stack of a thread in a program that links C.
const threadBytes = 8 << 20

// Limit is the least of the machine's memory, its container's and what the process's
// own limit leaves for the heap. The last falls whenever a library is loaded or a
// thread starts, so it is measured afresh each time.
func Limit() int64 { return min(physicalLimit(), heapAddresses()) }

var physicalLimit = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := source(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
})

func free() int64 { return Limit() - runtimeBytes("/memory/classes/heap/objects:bytes") }

func runtimeBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
