// Package ordering chooses the order in which to eliminate the rows of a sparse
// symmetric matrix, so that its Cholesky factor stays sparse.
package ordering

import (
	"context"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"

	"github.com/unroll-app/unroll/compute/internal/huge"
)

// Graph is the pattern of a symmetric matrix. Its vertices are the rows in
// breadth-first order, so that neighbours lie close in memory.
type Graph struct {
	adjacency
	// Row is the matrix row of each vertex, and Vertex is its inverse.
	Row, Vertex []int32
	// Depth is the most levels in the search of any piece, and Width the most vertices in any level.
	Depth, Width int
}

// adjacency lists the neighbours of each vertex, among which the vertex itself may be.
type adjacency struct {
	start []int
	edges []int32
}

// Len is the number of vertices.
func (a adjacency) Len() int { return len(a.start) - 1 }

// Neighbors returns the vertices joined to v. In a Graph they follow the entries of v's row.
func (a adjacency) Neighbors(v int32) []int32 { return a.edges[a.start[v]:a.start[v+1]] }

// NewGraph returns the graph of a matrix whose pattern is symmetric.
func NewGraph(ctx context.Context, a *sparse.CSR) (*Graph, error) {
	raw := a.RawMatrix()
	n := raw.I
	g := &Graph{Row: make([]int32, 0, n), Vertex: make([]int32, n)}
	g.start, g.edges = make([]int, n+1), huge.Make[int32](raw.Indptr[n])
	for i := range g.Vertex {
		g.Vertex[i] = -1
	}
	for lo, seed, depth, levelEnd := 0, 0, 0, 0; lo < n; {
		if lo == len(g.Row) {
			for g.Vertex[seed] >= 0 {
				seed++
			}
			g.visit(int32(seed))
			depth = 0
		}
		if lo == levelEnd {
			depth, levelEnd = depth+1, len(g.Row)
			g.Depth, g.Width = max(g.Depth, depth), max(g.Width, levelEnd-lo)
		}
		hi := min(lo+batch, levelEnd)
		g.expand(raw, lo, hi)
		if lo = hi; ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return g, nil
}

// batch is the most vertices that are expanded together.
const batch = 256

// expand lists the neighbours of some vertices, and numbers those that are new.
// Each loop does one kind of random access, so that its cache misses overlap.
func (g *Graph) expand(raw *blas.SparseMatrix, lo, hi int) {
	var first [batch]int
	for v := lo; v < hi; v++ {
		first[v-lo] = raw.Indptr[g.Row[v]]
		g.start[v+1] = g.start[v] + raw.Indptr[g.Row[v]+1] - first[v-lo]
	}
	for v := lo; v < hi; v++ {
		edges := g.Neighbors(int32(v))
		for i, column := range raw.Ind[first[v-lo]:][:len(edges)] {
			edges[i] = int32(column)
		}
	}
	edges := g.edges[g.start[lo]:g.start[hi]]
	for i, row := range edges {
		if g.Vertex[row] < 0 {
			g.visit(row)
		}
		edges[i] = g.Vertex[row]
	}
}

func (g *Graph) visit(row int32) {
	g.Vertex[row] = int32(len(g.Row))
	g.Row = append(g.Row, row)
}
