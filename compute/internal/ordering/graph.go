// Package ordering chooses the order in which to eliminate the rows of a sparse
// symmetric matrix, so that its Cholesky factor stays sparse.
package ordering

import (
	"context"

	"github.com/james-bowman/sparse"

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
	seed, depth, levelEnd := 0, 0, 0
	for v := range n {
		if v%cancelInterval == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if v == len(g.Row) {
			for g.Vertex[seed] >= 0 {
				seed++
			}
			g.visit(seed)
			depth = 0
		}
		if v == levelEnd {
			depth, levelEnd = depth+1, len(g.Row)
			g.Depth, g.Width = max(g.Depth, depth), max(g.Width, levelEnd-v)
		}
		columns := raw.Ind[raw.Indptr[g.Row[v]]:raw.Indptr[g.Row[v]+1]]
		g.start[v+1] = g.start[v] + len(columns)
		edges := g.edges[g.start[v]:][:len(columns)]
		for i, column := range columns {
			if g.Vertex[column] < 0 {
				g.visit(column)
			}
			edges[i] = g.Vertex[column]
		}
	}
	return g, nil
}

// cancelInterval is the number of vertices between two looks at the context.
const cancelInterval = 4096

func (g *Graph) visit(row int) {
	g.Vertex[row] = int32(len(g.Row))
	g.Row = append(g.Row, int32(row))
}

// Groups returns the vertices in the order of elimination, in groups whose
// columns of the factor have the same pattern, or nearly.
func (g *Graph) Groups(ctx context.Context) (groups [][]int32, err error) {
	return minimumDegree(ctx, adjacency{g.start, append([]int32(nil), g.edges...)}, g.Len())
}
