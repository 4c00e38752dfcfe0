package neighbors

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/backend"
)

var (
	Hops     = 4
	Share    = 0.5
	Power    = 0.5
	Straight = 0.85
	Patch    = 400
	Trace    func(i, j, depth int, a, b float64)
)

type suspect struct {
	from, to int
	doubt    float64
}

// ShortCircuits returns the edges of g that jump between parts of the data that lie side by side.
func ShortCircuits(ctx context.Context, p backend.Points, _ *backend.Neighbors, g *sparse.CSR) ([][2]int, error) {
	raw := g.RawMatrix()
	if len(raw.Ind) == 0 {
		return nil, nil
	}
	m := &mender{p: p, start: raw.Indptr, to: raw.Ind, shut: make([]bool, len(raw.Ind)), mark: make([]int32, raw.I), parent: make([]int32, raw.I)}
	var sample []float64
	for e := 0; e < len(raw.Data); e += len(raw.Data)/4096 + 1 {
		sample = append(sample, raw.Data[e])
	}
	slices.Sort(sample)
	share := min(Share, max(1.0/64, 16384/float64(len(raw.Data))))
	limit := sample[int(float64(len(sample)-1)*(1-share))]
	var suspects []suspect
	for i := range raw.I {
		m.parent[i] = int32(i)
	}
	for i := range raw.I {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			j := raw.Ind[e]
			if raw.Data[e] > limit {
				m.shut[e] = true
				if i < j {
					suspects = append(suspects, suspect{i, j, raw.Data[e] / math.Pow(1+float64(m.common(i, j)), Power)})
				}
			} else if i < j {
				m.join(i, j)
			}
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.doubt, b.doubt) })
	admit := func() {
		for before := -1; before != len(suspects); {
			before = len(suspects)
			suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
				if m.join(s.from, s.to) || m.near(s.from, s.to) {
					m.open(s.from, s.to)
					return true
				}
				return false
			})
		}
	}
	var cut [][2]int
	for admit(); len(suspects) > 0; {
		s := suspects[0]
		if m.alongside(s.from, s.to) {
			suspects = slices.DeleteFunc(suspects, func(t suspect) bool {
				if m.mark[t.from]+m.mark[t.to] == 2*m.stamp+1 && min(m.mark[t.from], m.mark[t.to]) == m.stamp {
					cut = append(cut, [2]int{t.from, t.to})
					return true
				}
				return false
			})
		} else {
			m.open(s.from, s.to)
			suspects = suspects[1:]
			admit()
		}
	}
	return cut, ctx.Err()
}

type mender struct {
	p         backend.Points
	start, to []int
	shut      []bool
	mark      []int32
	parent    []int32
	stamp     int32
	ball      [2][]int
	rim       [2]int
}

func (m *mender) root(i int32) int32 {
	for m.parent[i] != i {
		m.parent[i] = m.parent[m.parent[i]]
		i = m.parent[i]
	}
	return i
}
func (m *mender) join(i, j int) bool {
	a, b := m.root(int32(i)), m.root(int32(j))
	m.parent[max(a, b)] = min(a, b)
	return a != b
}
func (m *mender) common(i, j int) (c int) {
	m.stamp += 2
	for _, v := range m.to[m.start[i]:m.start[i+1]] {
		m.mark[v] = m.stamp
	}
	for _, v := range m.to[m.start[j]:m.start[j+1]] {
		if m.mark[v] == m.stamp {
			c++
		}
	}
	return c
}
func (m *mender) open(i, j int) {
	m.shut[m.start[i]+slices.Index(m.to[m.start[i]:], j)] = false
	m.shut[m.start[j]+slices.Index(m.to[m.start[j]:], i)] = false
}
func (m *mender) seed(i, j int) {
	m.stamp += 2
	for side, v := range [2]int{i, j} {
		m.ball[side], m.rim[side], m.mark[v] = append(m.ball[side][:0], v), 0, m.stamp+int32(side)
	}
}
func (m *mender) grow(side int) (met bool) {
	rim := m.ball[side][m.rim[side]:]
	m.rim[side] = len(m.ball[side])
	own := m.stamp + int32(side)
	for _, v := range rim {
		for e := m.start[v]; e < m.start[v+1]; e++ {
			if w := m.to[e]; !m.shut[e] && m.mark[w] != own {
				if m.mark[w] >= m.stamp {
					return true
				}
				m.mark[w] = own
				m.ball[side] = append(m.ball[side], w)
			}
		}
	}
	return false
}
func (m *mender) near(i, j int) bool {
	m.seed(i, j)
	for h := range Hops {
		if m.grow(h & 1) {
			return true
		}
	}
	return false
}

func (m *mender) alongside(i, j int) bool {
	m.seed(i, j)
	depth := 0
	for min(len(m.ball[0]), len(m.ball[1])) < 4*Patch && depth < 200 && !m.grow(depth&1) {
		depth++
	}
	m.seed(i, j)
	for range max(2, (depth+2)/4) {
		m.grow(0)
		m.grow(1)
	}
	var r [2]float64
	for side := range 2 {
		rim, other := m.ball[side][m.rim[side]:], m.ball[1-side]
		var ratios []float64
		for t := 0; t < len(rim); t += len(rim)/24 + 1 {
			q := m.p.X.RawRowView(rim[t])
			least := math.Inf(1)
			for _, b := range other {
				least = min(least, m.p.Distance(q, b))
			}
			ratios = append(ratios, least/m.p.Distance(q, other[0]))
		}
		r[side] = 1
		if len(ratios) > 0 {
			r[side] = floats.Max(ratios)
		}
	}
	if Trace != nil {
		Trace(i, j, depth+1, r[0], r[1])
	}
	return min(r[0], r[1]) < Straight
}

// Without returns g less some of its edges.
func Without(g *sparse.CSR, edges [][2]int) *sparse.CSR {
	if len(edges) == 0 {
		return g
	}
	raw := g.RawMatrix()
	gone := make([]bool, len(raw.Ind))
	for _, edge := range edges {
		for side, i := range edge {
			if at, found := slices.BinarySearch(raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]], edge[1-side]); found {
				gone[raw.Indptr[i]+at] = true
			}
		}
	}
	start := make([]int, 1, raw.I+1)
	columns, lengths := make([]int, 0, len(raw.Ind)), make([]float64, 0, len(raw.Ind))
	for i := range raw.I {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			if !gone[e] {
				columns, lengths = append(columns, raw.Ind[e]), append(lengths, raw.Data[e])
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(raw.I, raw.I, start, columns, lengths)
}
