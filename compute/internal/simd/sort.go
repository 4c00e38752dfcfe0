package simd

import (
	"math"
	"slices"
	"unsafe"
)

// Sort counts up to longestCounted keys, in runs of keyRun.
const longestCounted, keyRun = 192, 8

// SortSpace is one goroutine's space for Sort.
type SortSpace [longestCounted]uint64

// Sort orders distinct keys that are below the bits of an infinite float64. A short list
// is sorted by counting the keys below each, which takes no branch that could be mispredicted.
func Sort[K ~uint64](keys []K, space *SortSpace) {
	switch n := len(keys); {
	case n > longestCounted:
		slices.Sort(keys)
	case n > 1:
		words := unsafe.Slice((*uint64)(unsafe.Pointer(&keys[0])), n)
		padded := space[:(n+keyRun-1)&^(keyRun-1)]
		for i := range keyRun {
			padded[len(padded)-keyRun+i] = math.Float64bits(math.Inf(1))
		}
		copy(padded, words)
		kernels[level].sortKeys(words, padded)
	}
}

func sortKeysGo(sorted, padded []uint64) {
	for i, key := range padded[:len(sorted)] {
		for ; i > 0 && key < sorted[i-1]; i-- {
			sorted[i] = sorted[i-1]
		}
		sorted[i] = key
	}
}
