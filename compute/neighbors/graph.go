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
	oneWay := make([]bool, len(nb.Index))
	eachRow(n, func(i int) {
		for slot := i * nb.K; slot < (i+1)*nb.K; slot++ {
			theirs, _ := nb.Row(int(nb.Index[slot]))
			oneWay[slot] = !slices.Contains(theirs, int32(i))
		}
	})

	unreturned := make([]int32, n)
	for slot, j := range nb.Index {
		if oneWay[slot] {
			unreturned[j]++
		}
	}
	start := make([]int, n+1)
	for i, extra := range unreturned {
		start[i+1] = start[i] + nb.K + int(extra)
	}

	// A row holds the unreturned edges that point at it, then its own list.
	columns, lengths := huge.Make[int](start[n]), huge.Make[float64](start[n])
	next := slices.Clone(start)
	for i := range n {
		for slot := i * nb.K; slot < (i+1)*nb.K; slot++ {
			if j := nb.Index[slot]; oneWay[slot] {
				columns[next[j]], lengths[next[j]] = i, nb.Distance[slot]
				next[j]++
			}
		}
	}
	eachRow(n, func(i int) {
		index, distance := nb.Row(i)
		for slot, j := range index {
			at := next[i] + slot
			for ; at > start[i] && columns[at-1] > int(j); at-- {
				columns[at], lengths[at] = columns[at-1], lengths[at-1]
			}
			columns[at], lengths[at] = int(j), distance[slot]
		}
	})
	return sparse.NewCSR(n, n, start, columns, lengths)
}

// eachRow runs a loop on all cores that is too short to need cancelling.
func eachRow(n int, body func(i int)) {
	err := parallel.For(context.Background(), n, 2048, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			body(i)
		}
	})
	if err != nil {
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
