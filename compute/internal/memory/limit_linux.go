package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"
)

// AddressesLimited reports whether "ulimit -v" is in force.
func AddressesLimited() bool { return addressLimit() < math.MaxInt64 }

func addressLimit() int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// spareAddresses returns the part of "ulimit -v" that nothing has taken yet, less
// what the runtime needs to go on. It may be negative.
func spareAddresses() int64 {
	limit := addressLimit()
	if limit == math.MaxInt64 {
		return limit
	}
	var pages int64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &pages) // Without a figure, the bare limit has to serve.
	}
	const growthBytes = 128 << 20 // The heap grows in steps of 64 MiB, and maps twice that to align one.
	laterThreads := threadBytes * int64(runtime.GOMAXPROCS(0))
	return limit - pages*int64(os.Getpagesize()) - growthBytes - laterThreads
}

// heapAddresses returns what "ulimit -v" leaves for the heap, once the code, the
// libraries, the threads and the runtime's reservations have taken their share.
func heapAddresses() int64 {
	if !AddressesLimited() {
		return math.MaxInt64
	}
	available := spareAddresses() + runtimeBytes("/memory/classes/total:bytes")
	// Freed memory keeps its addresses, and the holes are too small for the largest arrays.
	return max(0, available) / 5 * 4
}
