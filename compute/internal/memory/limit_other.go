//go:build !linux

package memory

import "math"

// AddressesLimited reports whether "ulimit -v" is in force, which it is only on Linux.
func AddressesLimited() bool { return false }

func spareAddresses() int64 { return math.MaxInt64 }

func heapAddresses() int64 { return math.MaxInt64 }
