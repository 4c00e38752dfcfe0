package quality

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// RNX is the share of each row's K nearest neighbours that an embedding keeps,
// rescaled so that chance is 0 and perfection 1 (Lee, Peluffo-Ordóñez and Verleysen, 2015).
type RNX struct {
	// K is the size of a neighbourhood. On a sample it is scaled up to all rows.
	K, R []float64
	// Area is the mean of R on a logarithmic axis of K.
	Area float64
}

// RNX compares the ranks of the direct distances with those in the embedding y, for every K.
func (p *Pairs) RNX(ctx context.Context, y *mat.Dense) (*RNX, error) {
	m := len(p.Rows)
	if m < 3 {
		return nil, errTooFewRows
	}
	// shared[k] counts the pairs that first lie in both neighbourhoods at size k.
	shared := make([]int, m)
	var mutex sync.Mutex
	err := parallel.For(ctx, m, 16, func(lo, hi int) {
		counts, embedded := make([]int, m), make([]float64, m)
		before, after, keys := make([]int, m), make([]int, m), make([]uint64, m)
		for a := lo; a < hi; a++ {
			for b, row := range p.Rows {
				embedded[b] = floats.Distance(y.RawRowView(p.Rows[a]), y.RawRowView(row), 2)
			}
			rank(before, p.Direct.RawRowView(a), a, keys)
			rank(after, embedded, a, keys)
			for b := range m {
				counts[max(before[b], after[b])]++
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		for k, count := range counts {
			shared[k] += count
		}
	})
	curve, others := &RNX{}, float64(m-1)
	var kept, weights float64
	for i, count := range shared[1 : m-1] {
		k := float64(i + 1)
		kept += float64(count)
		r := (others*kept/(k*float64(m)) - k) / (others - k)
		curve.K, curve.R = append(curve.K, k*float64(p.Total-1)/others), append(curve.R, r)
		curve.Area += r / k
		weights += 1 / k
	}
	curve.Area /= weights
	return curve, err
}

// rank gives self rank 0 and the rest ranks from 1, with ties to the lower index.
// The index takes the place of a distance's last 16 bits, so that plain integers are sorted.
func rank(ranks []int, distances []float64, self int, keys []uint64) {
	const index = 1<<16 - 1
	for i, d := range distances {
		keys[i] = (math.Float64bits(d) | index) + 1 + uint64(i)
	}
	keys[self] = uint64(self)
	slices.Sort(keys)
	for r, key := range keys {
		ranks[key&index] = r
	}
}
