package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSort(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		random, space := rand.New(rand.NewPCG(1, 1)), new(SortSpace)
		for n := range longestCounted + 3 {
			keys := make([]uint64, n)
			for i, low := range random.Perm(n) {
				highs := []uint64{0, 1, 0x7f800000, random.Uint64N(0x7f800000)} // The first two make denormal numbers.
				keys[i] = highs[random.IntN(len(highs))]<<32 | uint64(low)
			}
			want := slices.Sorted(slices.Values(keys))
			if Sort(keys, space); !slices.Equal(keys, want) {
				t.Fatalf("%d keys come out as %x", n, keys)
			}
		}
	})
}
