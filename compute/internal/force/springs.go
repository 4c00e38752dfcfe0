package force

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// rowGrain is the number of rows that a core takes at a time.
const rowGrain = 256

// arc is one point's affinity for another.
type arc struct {
	point  int32
	weight float32
}

// arcs holds every point's own k affinities, and those that others have for it.
type arcs struct {
	k       int
	out, in []arc
	inStart []int
}

// weigh turns distances into arcs. Point i is row rows[i].
func weigh(ctx context.Context, nb *backend.Neighbors, rows []int32, affinity affinity) (a *arcs, err error) {
	n, k := len(rows), nb.K
	if 2*n*k > math.MaxInt32 {
		return nil, advice.BadOption.Errorf("the graph has over two billion edges").Try(advice.FewerRows)
	}
	a = &arcs{k: k, inStart: make([]int, n+2)}
	if a.out, err = huge.Claim[arc](ctx, n*k); err != nil {
		return nil, err
	}
	if a.in, err = huge.Claim[arc](ctx, n*k); err != nil {
		return nil, err
	}
	pointOf := make([]int32, n)
	for point, row := range rows {
		pointOf[row] = int32(point)
	}
	err = parallel.For(ctx, n, rowGrain, func(lo, hi int) {
		weights := make([]float64, k)
		for row := lo; row < hi; row++ {
			index, distance := nb.Row(row)
			own := a.out[int(pointOf[row])*k:][:k]
			count := k
			for ; count > 0 && math.IsInf(distance[count-1], 1); count-- {
				own[count-1] = arc{point: pointOf[row]}
			}
			if count > 0 {
				affinity(weights[:count], distance[:count])
			}
			for e, j := range index[:count] {
				own[e] = arc{pointOf[j], narrow(weights[e])}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return a, a.transpose(ctx)
}

// narrow keeps a weight clear of the subnormal numbers, which are slow.
func narrow(weight float64) float32 { return float32(max(weight, 1e-12)) }

// transpose fills a.in by a counting sort.
func (a *arcs) transpose(ctx context.Context) error {
	// Each entry of next moves from the start of a point's arcs to their end, which is where inStart wants it.
	next := a.inStart[1:]
	err := parallel.InOrder(ctx, len(a.out), rowGrain*rowGrain, func(lo, hi int) {
		for _, e := range a.out[lo:hi] {
			next[e.point+1]++
		}
	})
	if err != nil {
		return err
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	return parallel.InOrder(ctx, len(next)-1, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, e := range a.out[i*a.k:][:a.k] {
				a.in[next[e.point]] = arc{int32(i), e.weight}
				next[e.point]++
			}
		}
	})
}

// merger joins the arcs of one point after another.
type merger struct {
	slot   []int32 // It gives each point's place in joined, counting from 1.
	joined []arc
	back   []float32
}

// merge lists each neighbour of point i once, with the two affinities between them joined.
func (m *merger) merge(a *arcs, i int, join func(there, back float32) float32) []arc {
	own := a.out[i*a.k:][:a.k]
	m.joined = append(m.joined[:0], own...)
	clear(m.back)
	for e, to := range own {
		m.slot[to.point] = int32(e + 1)
	}
	for _, from := range a.in[a.inStart[i]:a.inStart[i+1]] {
		if slot := m.slot[from.point]; slot > 0 {
			m.back[slot-1] = from.weight
		} else {
			m.joined = append(m.joined, arc{from.point, join(0, from.weight)})
		}
	}
	for e, to := range own {
		m.slot[to.point] = 0
		m.joined[e].weight = join(to.weight, m.back[e])
	}
	return m.joined
}

// tie makes a spring between every two points of which either lists the other.
// Each point's Charge is the sum of its springs' weights.
func (a *arcs) tie(ctx context.Context, join func(there, back float32) float32) (*backend.Forces, error) {
	n := len(a.out) / a.k
	f := &backend.Forces{Start: make([]int32, n+1), Charge: make([]float32, n)}
	each := func(visit func(i int, joined []arc)) error {
		newMerger := func() *merger { return &merger{slot: make([]int32, n), back: make([]float32, a.k)} }
		return parallel.ForWith(ctx, n, rowGrain, newMerger, func(m *merger, lo, hi int) {
			for i := lo; i < hi; i++ {
				visit(i, m.merge(a, i, join))
			}
		})
	}
	err := each(func(i int, joined []arc) { f.Start[i+1] = int32(parallel.Chunks(len(joined), simd.Packet)) })
	if err != nil {
		return nil, err
	}
	for i := range n {
		f.Start[i+1] += f.Start[i]
	}
	if f.Springs, err = huge.Claim[simd.Springs](ctx, int(f.Start[n])); err != nil {
		return nil, err
	}
	return f, each(func(i int, joined []arc) {
		springs, total := f.Springs[f.Start[i]:f.Start[i+1]], float32(0)
		for e, to := range joined {
			group := &springs[e/simd.Packet]
			group.To[e%simd.Packet], group.Weight[e%simd.Packet] = to.point, to.weight
			total += to.weight
		}
		f.Charge[i] = total
	})
}
