package huge

import "unsafe"

// Borrow is Make for numbers whose use ends at a known time, when the caller
// calls release. A large slice then comes straight from the system: only the
// pages that are touched cost anything, and the collector neither clears them
// on one core nor lets the heap grow to match.
func Borrow[T float32 | float64](n int) (s []T, release func()) {
	const least = 8 * pageBytes
	if size := n * int(unsafe.Sizeof(T(0))); size >= least {
		if pages, release := mapPages(size); pages != nil {
			return unsafe.Slice((*T)(unsafe.Pointer(&pages[0])), n), release
		}
	}
	return Make[T](n), func() {}
}
