package huge

import (
	"slices"
	"testing"
)

func TestBorrowGivesZerosEachTime(t *testing.T) {
	for _, n := range []int{0, 5, 3 << 20, 3 << 20} {
		s, release := Borrow[float64](n)
		if len(s) != n || slices.ContainsFunc(s, func(v float64) bool { return v != 0 }) {
			t.Fatalf("the slice of %d has length %d, or is not zero", n, len(s))
		}
		for i := range s {
			s[i] = 1
		}
		release()
	}
}
