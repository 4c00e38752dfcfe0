// Package huge allocates large slices on huge pages where the system grants them
// on request. The first touch of small pages can cost more than the work done on them.
package huge

import "unsafe"

const pageBytes = 2 << 20

// Make is make([]T, n). The garbage collector owns the result as usual.
func Make[T any](n int) []T {
	s := make([]T, n)
	if n == 0 {
		return s
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), uintptr(n)*unsafe.Sizeof(s[0]))
	skip := int(-uintptr(unsafe.Pointer(&s[0])) % pageBytes)
	if whole := (len(bytes) - skip) / pageBytes * pageBytes; whole > 0 {
		advise(bytes[skip : skip+whole])
	}
	return s
}

// Repeat is Make, with every element set to value.
func Repeat[T any](value T, n int) []T {
	s := Make[T](n)
	for i := range s {
		s[i] = value
	}
	return s
}
