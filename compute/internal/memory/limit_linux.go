package memory

import (
	"fmt"
	"os"
	"runtime/metrics"
	"syscall"
)

// addressSpace returns what "ulimit -v" leaves for the heap, once the code,
// the libraries and the runtime's reservations have taken their share.
func addressSpace() (uint64, error) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil {
		return 0, err
	}
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return 0, err
	}
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	const slack = 128 << 20 // the heap grows in steps of 64 MiB
	overhead := pages*uint64(os.Getpagesize()) - mapped[0].Value.Uint64() + slack
	// Freed memory keeps its addresses, and the holes are too small for the largest arrays.
	return (limit.Cur - min(limit.Cur, overhead)) / 5 * 4, nil
}
