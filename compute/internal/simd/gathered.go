package simd

import "math/bits"

// GatheredMultiple divides the number of points that SumGathered is given.
const GatheredMultiple = 8

// SumGathered is SumDifferences between a panel and points that lie anywhere:
// coordinate j of point r is points[starts[r]+j]. It leaves alone the rows of t
// beyond len(starts), which is at most Side, and it trusts the starts.
func (n Norm) SumGathered(t *Tile, points []float32, starts []int, columns []float32, used uint64, onto bool) {
	_, _, _ = t[len(starts)*Side-1], starts[GatheredMultiple-1], columns[bits.Len64(used)*Side-1]
	kernels[level].sumGathered[n](t, points, starts, columns, used, onto)
}

func (n Norm) sumGatheredGo(t *Tile, points []float32, starts []int, columns []float32, used uint64, onto bool) {
	for r, start := range starts {
		n.sumRow((*[Side]float32)(t[r*Side:]), points[start:], 1, columns, used, onto)
	}
}
