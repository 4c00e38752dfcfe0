// Package memory refuses work that cannot fit before anything is allocated for it.
package memory

import (
	"math"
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
	if bytes < negligible {
		return nil
	}
	if bytes > limit()-heapInUse() {
		debug.FreeOSMemory() // much of the heap may be garbage
	}
	if free := max(0, limit()-heapInUse()); bytes > free {
		return advice.TooLarge.Errorf("%s needs about %.2f GB of memory, but %.2f GB is available",
			what, float64(bytes)/1e9, float64(free)/1e9).Try(remedies...)
	}
	return nil
}

// Limit is the least of the machine's memory, its container's and the process's own limit.
func Limit() int64 {
	least := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if bytes, err := source(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

// limit waits for the first large job, by when a program's libraries have taken their address space.
var limit = sync.OnceValue(Limit)

func heapInUse() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
