package heap

import (
	"math"
	"runtime"
	"syscall"
)

// The runtime has no call for this, so the pages are allocated, marked and freed. The package
// imports next to nothing, so that it starts early, when the collection has little to look at.
func init() {
	const bytes = 56 << 20
	var addresses syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &addresses); err != nil || addresses.Cur != math.MaxUint64 {
		return // "ulimit -v" may leave no room.
	}
	if syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
