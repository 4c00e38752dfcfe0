// Package neighbors turns lists of nearest rows into a graph, and finds the
// graph's pieces and shortest paths. A graph is the symmetric matrix of its
// edge lengths, with ascending columns; a length of zero is still an edge.
package neighbors

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Graph joins two rows if either lists the other.
func Graph(ctx context.Context, nb *backend.Neighbors) (*sparse.CSR, error) {
	n := nb.Len()
	oneWay, err := unreturned(ctx, nb)
	if err != nil {
		return nil, err
	}
	start := make([]int, n+1)
	err = parallel.InOrder(ctx, len(oneWay), 1, func(part, _ int) {
		for _, e := range oneWay[part] {
			start[e.to+1]++
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		start[i+1] += start[i] + nb.K
	}

	// A row takes the one-way edges that point at it, and then sorts in its own list.
	g, err := huge.ClaimCSR(ctx, start)
	if err != nil {
		return nil, err
	}
	columns := g.RawMatrix().Ind
	lengths := g.RawMatrix().Data
	next := slices.Clone(start)
	err = parallel.InOrder(ctx, len(oneWay), 1, func(part, _ int) {
		for _, e := range oneWay[part] {
			columns[next[e.to]], lengths[next[e.to]] = int(e.from), e.length
			next[e.to]++
		}
	})
	if err != nil {
		return nil, err
	}
	err = parallel.ForWith(ctx, n, chunkRows(nb), func() *merger { return new(merger) }, func(m *merger, lo, hi int) {
		for i := lo; i < hi; i++ {
			index, distance := nb.Row(i)
			m.merge(columns[start[i]:start[i+1]], lengths[start[i]:start[i+1]], index, distance)
		}
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// chunkRows is the number of lists that a core takes at a time.
func chunkRows(nb *backend.Neighbors) int { return 1 + 8192/max(1, nb.K) }

// merger is one goroutine's space for sorting the rows of a graph.
type merger struct {
	keys    []uint64 // Each is a column above its place in lengths.
	lengths []float64
	sorting simd.SortSpace
}

// merge adds a list to a row that has room for it at its end, and sorts the row by column.
func (m *merger) merge(columns []int, lengths []float64, index []int32, distance []float64) {
	others := len(columns) - len(index)
	for slot, j := range index {
		columns[others+slot] = int(j)
	}
	keys := slices.Grow(m.keys[:0], len(columns))[:len(columns)]
	for at, j := range columns {
		keys[at] = uint64(j)<<32 | uint64(at)
	}
	m.keys, m.lengths = keys, append(append(m.lengths[:0], lengths[:others]...), distance...)
	simd.Sort(keys, &m.sorting)
	for at, key := range keys {
		columns[at], lengths[at] = int(key>>32), m.lengths[uint32(key)]
	}
}

type arc struct {
	from, to int32
	length   float64
}

// unreturned lists, in order and in parts, the neighbours that do not list their row in turn.
func unreturned(ctx context.Context, nb *backend.Neighbors) ([][]arc, error) {
	k, grain := nb.K, chunkRows(nb)
	farthest := make([]float64, nb.Len())
	for i := range farthest {
		farthest[i] = nb.Distance[(i+1)*k-1]
	}
	parts := make([][]arc, parallel.Chunks(nb.Len(), grain))
	return parts, parallel.For(ctx, nb.Len(), grain, func(lo, hi int) {
		part := make([]arc, 0, (hi-lo)*k/4)
		for i := int32(lo); i < int32(hi); i++ {
			index, distance := nb.Row(int(i))
			for slot, j := range index {
				// An exact list holds every row that is nearer than its last, so only a near tie needs a look.
				const nearTie = 1 - 1e-9
				d := distance[slot]
				if nb.Recall == 0 && d < nearTie*farthest[j] {
					continue
				}
				if nearTie*d > farthest[j] || !slices.Contains(nb.Index[int(j)*k:][:k], i) {
					part = append(part, arc{i, j, d})
				}
			}
		}
		parts[lo/grain] = part
	})
}

// Subgraph returns the graph among some rows, which must ascend.
func Subgraph(ctx context.Context, g *sparse.CSR, rows []int) (*sparse.CSR, error) {
	raw := g.RawMatrix()
	place, edges := placeAmong(rows, raw.I), 0
	for _, row := range rows {
		edges += raw.Indptr[row+1] - raw.Indptr[row]
	}
	start := make([]int, 1, len(rows)+1)
	columns, lengths := huge.Make[int](edges)[:0], huge.Make[float64](edges)[:0]
	for i, row := range rows {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for e := raw.Indptr[row]; e < raw.Indptr[row+1]; e++ {
			if j, found := place(raw.Ind[e]); found {
				columns, lengths = append(columns, j), append(lengths, raw.Data[e])
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(len(rows), len(rows), start, columns, lengths), nil
}

// placeAmong returns a search in some ascending rows out of n. A few rows get no
// table of all n, for a graph may be cut into thousands of such pieces.
func placeAmong(rows []int, n int) func(row int) (at int, found bool) {
	if len(rows) < n/16 {
		return func(row int) (int, bool) { return slices.BinarySearch(rows, row) }
	}
	table := slices.Repeat([]int32{-1}, n)
	for at, row := range rows {
		table[row] = int32(at)
	}
	return func(row int) (int, bool) { return int(table[row]), table[row] >= 0 }
}
