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
func Graph(nb *backend.Neighbors) *sparse.CSR {
	n := nb.Len()
	oneWay := unreturned(nb)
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
		for _, e := range part {
			columns[next[e.to]], lengths[next[e.to]] = int(e.from), e.length
			next[e.to]++
		}
	}
	eachChunk(n, func(lo, hi int) {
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
	return sparse.NewCSR(n, n, start, columns, lengths)
}

type arc struct {
	from, to int32
	length   float64
}

// unreturned lists, in order and in parts, the neighbours that do not list their row in turn.
func unreturned(nb *backend.Neighbors) [][]arc {
	parts := make([][]arc, parallel.Chunks(nb.Len(), chunkRows))
	eachChunk(nb.Len(), func(lo, hi int) {
		part, listed := make([]arc, 0, (hi-lo)*nb.K/4), make([]bool, nb.K)
		for i := lo; i < hi; i++ {
			index, distance := nb.Row(i)
			for slot, j := range index {
				listed[slot] = holds(nb.Index[int(j)*nb.K:][:nb.K], int32(i))
			}
			for slot, j := range index {
				if !listed[slot] {
					part = append(part, arc{int32(i), j, distance[slot]})
				}
			}
		}
		parts[lo/chunkRows] = part
	})
	return parts
}

// holds is slices.Contains without the early exit, whose mispredictions would
// keep the processor from fetching several lists at once.
func holds(list []int32, row int32) bool {
	var signs int32
	for _, other := range list {
		signs |= (other ^ row) - 1
	}
	return signs < 0
}

const chunkRows = 512

// eachChunk runs a loop on all cores that is too short to need cancelling.
func eachChunk(n int, body func(lo, hi int)) {
	if err := parallel.For(context.Background(), n, chunkRows, body); err != nil {
		panic(err) // Without a cancel, the only error is a panic in body.
	}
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
	columns, lengths := make([]int, 0, edges), make([]float64, 0, edges)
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
