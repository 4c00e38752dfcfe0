package huge

import (
	"unsafe"

	"github.com/unroll-app/unroll/compute/internal/memory"
)

// Borrow is Make for numbers whose use ends at a known time, when the caller
// calls release. A large slice then comes straight from the system: only the
// pages that are touched cost anything, and the collector neither clears them
// on one core nor lets the heap grow to match.
//
// Under a limit on addresses it comes from the heap after all. The heap never
// gives addresses back, so it would grow into those that the slice needs.
func Borrow[T float32 | float64](n int) (s []T, release func()) {
	const least = 8 * pageBytes
	if size := n * int(unsafe.Sizeof(T(0))); size >= least && !memory.AddressesLimited() {
		if pages, release := mapPages(size); pages != nil {
			return unsafe.Slice((*T)(unsafe.Pointer(&pages[0])), n), release
		}
	}
	return Make[T](n), func() {}
}
