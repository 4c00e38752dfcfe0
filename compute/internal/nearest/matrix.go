package nearest

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Hit is a row that a search found.
type Hit struct {
	Row      int32
	Distance float64
}

// CheckWithin refuses radii whose hits, judged by a sample of pairs, would not fit in memory.
func CheckWithin(p backend.Points, radius []float64) error {
	const bytesPerHit = 40 // This covers the matrix, and a list that may grow.
	n := p.Len()
	random := rand.New(rand.NewPCG(1, 1))
	samples, hits := n/4+1, 0
	for range samples {
		if i, j := random.IntN(n), random.IntN(n); i != j && p.Distance(p.X.RawRowView(i), j) <= radius[i] {
			hits++
		}
	}
	bytes := float64(hits) / float64(samples) * float64(n) * float64(n) * bytesPerHit
	return memory.Check("joining all rows within the radius", int64(bytes), advice.SmallerRadius, advice.SmallerSigma2, advice.FewerRows)
}

// Matrix returns the square matrix whose row i holds lists[i], which may be in any order.
func Matrix(ctx context.Context, lists [][]Hit) (*sparse.CSR, error) {
	n := len(lists)
	start := make([]int, n+1)
	for i, list := range lists {
		start[i+1] = start[i] + len(list)
	}
	m, err := huge.ClaimCSR(ctx, start)
	if err != nil {
		return nil, err
	}
	columns, distances := m.RawMatrix().Ind, m.RawMatrix().Data
	err = parallel.ForWith(ctx, n, 256, func() sorter { return newSorter(n) }, func(s sorter, lo, hi int) {
		for i := lo; i < hi; i++ {
			s.sort(columns[start[i]:], distances[start[i]:], lists[i])
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// sorter orders hits without comparing them, by way of a set with a bit for
// each row and a summary with a bit for each word of the set.
type sorter struct {
	slot         []int32
	set, summary []uint64
}

func newSorter(n int) sorter {
	return sorter{make([]int32, n), make([]uint64, n/64+1), make([]uint64, n/64/64+1)}
}

func (s sorter) sort(rows []int, distances []float64, hits []Hit) {
	for slot, hit := range hits {
		row := uint32(hit.Row)
		s.slot[row] = int32(slot)
		s.set[row/64] |= 1 << (row % 64)
		s.summary[row/64/64] |= 1 << (row / 64 % 64)
	}
	next := 0
	for top, words := range s.summary {
		for ; words != 0; words &= words - 1 {
			word := top*64 + bits.TrailingZeros64(words)
			for members := s.set[word]; members != 0; members &= members - 1 {
				row := word*64 + bits.TrailingZeros64(members)
				rows[next], distances[next] = row, hits[s.slot[row]].Distance
				next++
			}
			s.set[word] = 0
		}
	}
	clear(s.summary)
}
