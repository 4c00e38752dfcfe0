// Package nearest holds what the back ends' searches share: a float32 copy of
// the rows to find candidates in, and exact lists of the best of those.
package nearest

import (
	"math"
	"sort"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

// List keeps the nearest of the rows offered for one query, with ties to the lower index.
type List struct {
	index    []int32
	distance []float64
	size     int
}

// longList is the size beyond which moving entries in a block beats moving them one by one.
const longList = 64

// NewList returns an empty list that fills row i of nb.
func NewList(nb *backend.Neighbors, i int) List {
	index, distance := nb.Row(i)
	return List{index: index, distance: distance}
}

// Worst is the distance beyond which no row can join.
func (l *List) Worst() float64 {
	if l.size < len(l.index) {
		return math.Inf(1)
	}
	return l.distance[l.size-1]
}

// Offer reports whether the row joined. No row may be offered twice.
func (l *List) Offer(row int, d float64) bool {
	index, distance := l.index, l.distance[:len(l.index)]
	precedes := func(at int) bool { return d < distance[at] || d == distance[at] && int32(row) < index[at] }
	if l.size < len(index) {
		l.size++
	} else if !precedes(l.size - 1) {
		return false
	}
	at := l.size - 1
	if at > longList {
		end := at
		at = sort.Search(end, precedes)
		copy(index[at+1:], index[at:end])
		copy(distance[at+1:], distance[at:end])
	}
	for ; at > 0 && precedes(at-1); at-- {
		index[at], distance[at] = index[at-1], distance[at-1]
	}
	index[at], distance[at] = int32(row), d
	return true
}
