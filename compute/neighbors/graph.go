// Package neighbors turns lists of nearest rows into a graph, and finds the
// graph's pieces and shortest paths. A graph is the symmetric matrix of its
// edge lengths, with ascending columns; a length of zero is still an edge.
package neighbors

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Graph joins two rows if either lists the other.
func Graph(ctx context.Context, nb *backend.Neighbors) (*sparse.CSR, error) {
	n := nb.Len()
	oneWay, err := unreturned(ctx, nb)
	if err != nil {
		return nil, err
	}
	start := make([]int, n+1)
	for _, part := range oneWay {
		for _, e := range part {
			start[e.to+1]++
		}
	}
	for i := range n {
		start[i+1] += start[i] + nb.K
	}

	// A row takes the one-way edges that point at it, and then sorts in its own list.
	columns, lengths := huge.Make[int](start[n]), huge.Make[float64](start[n])
	next := slices.Clone(start)
	for _, part := range oneWay {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, e := range part {
			columns[next[e.to]], lengths[next[e.to]] = int(e.from), e.length
			next[e.to]++
		}
	}
	err = parallel.For(ctx, n, chunkRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row, rowLengths := columns[start[i]:start[i+1]], lengths[start[i]:start[i+1]]
			index, distance := nb.Row(i)
			for slot, j := range index {
				at := len(row) - nb.K + slot
				for ; at > 0 && row[at-1] > int(j); at-- {
					row[at], rowLengths[at] = row[at-1], rowLengths[at-1]
				}
				row[at], rowLengths[at] = int(j), distance[slot]
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return sparse.NewCSR(n, n, start, columns, lengths), nil
}

const chunkRows = 512

type arc struct {
	from, to int32
	length   float64
}

// unreturned lists, in order and in parts, the neighbours that do not list their row in turn.
func unreturned(ctx context.Context, nb *backend.Neighbors) ([][]arc, error) {
	k, parts := nb.K, make([][]arc, parallel.Chunks(nb.Len(), chunkRows))
	return parts, parallel.For(ctx, nb.Len(), chunkRows, func(lo, hi int) {
		part, ends := make([]arc, 0, (hi-lo)*k/4), make([][2]int32, k)
		for i := int32(lo); i < int32(hi); i++ {
			// Reading the ends of all the lists first fetches them from memory side by side.
			index, distance := nb.Row(int(i))
			for slot, j := range index {
				ends[slot] = [2]int32{nb.Index[int(j)*k], nb.Index[int(j)*k+k-1]}
			}
			for slot, j := range index {
				if ends[slot][0] != i && ends[slot][1] != i && !slices.Contains(nb.Index[int(j)*k:][:k], i) {
					part = append(part, arc{i, j, distance[slot]})
				}
			}
		}
		parts[lo/chunkRows] = part
	})
}

// Subgraph returns the graph among some rows, which must ascend.
func Subgraph(g *sparse.CSR, rows []int) *sparse.CSR {
	raw := g.RawMatrix()
	place := slices.Repeat([]int32{-1}, raw.I)
	edges := 0
	for i, row := range rows {
		place[row] = int32(i)
		edges += raw.Indptr[row+1] - raw.Indptr[row]
	}
	start := make([]int, 1, len(rows)+1)
	columns, lengths := huge.Make[int](edges)[:0], huge.Make[float64](edges)[:0]
	for _, row := range rows {
		for e := raw.Indptr[row]; e < raw.Indptr[row+1]; e++ {
			if j := place[raw.Ind[e]]; j >= 0 {
				columns, lengths = append(columns, int(j)), append(lengths, raw.Data[e])
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(len(rows), len(rows), start, columns, lengths)
}
