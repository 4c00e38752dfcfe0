// Package compact lays a graph out for shortest-path searches: float32 lengths,
// and vertices renumbered so that neighbours lie close in memory.
package compact

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Graph is a renumbered graph. Loops of no length pad each vertex's edges to
// whole groups, as simd.Sweep needs.
type Graph struct {
	// Row is the original number of each vertex, and Vertex is its inverse.
	Row, Vertex []int32
	Start       []int32
	Edges       []simd.Edge
	// Scale is the power of two by which all lengths were multiplied.
	Scale float64
}

// New renumbers g so that each run of cell vertices lies close together in it.
func New(ctx context.Context, g *sparse.CSR, cell int) (*Graph, error) {
	raw := g.RawMatrix()
	n := raw.I
	if len(raw.Ind)+n*simd.EdgeGroup > math.MaxInt32 {
		return nil, advice.TooLarge.Errorf("the graph has over two billion edges").Try(advice.SmallerK)
	}
	c := &Graph{Start: make([]int32, n+1)}
	c.Row, c.Vertex = cells(ctx, g, cell)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	longest := 0.0
	for v, row := range c.Row {
		degree := raw.Indptr[row+1] - raw.Indptr[row]
		c.Start[v+1] = c.Start[v] + int32(max(1, parallel.Chunks(degree, simd.EdgeGroup))*simd.EdgeGroup)
	}
	for _, length := range raw.Data {
		if length > longest {
			longest = length
		}
	}
	c.Scale = nearest.UnitScale(longest)
	var err error
	if c.Edges, err = huge.Claim[simd.Edge](ctx, int(c.Start[n])); err != nil {
		return nil, err
	}
	err = parallel.For(ctx, n, 2048, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			v, first := c.Vertex[row], raw.Indptr[row]
			edges, to := c.From(v), raw.Ind[first:raw.Indptr[row+1]]
			for e, j := range to {
				edges[e] = simd.Edge{To: c.Vertex[j], Length: float32(raw.Data[first+e] * c.Scale)}
			}
			for e := len(to); e < len(edges); e++ {
				edges[e].To = v
			}
		}
	})
	return c, err
}

// Len is the number of vertices.
func (g *Graph) Len() int { return len(g.Row) }

// From returns the edges of v.
func (g *Graph) From(v int32) []simd.Edge { return g.Edges[g.Start[v]:g.Start[v+1]] }

// cells grows one cell after another, breadth first, each from the oldest row
// that borders an earlier one. It gives up if ctx is cancelled.
func cells(ctx context.Context, g *sparse.CSR, size int) (rows, vertex []int32) {
	const unseen, bordering = -1, -2
	raw := g.RawMatrix()
	rows, vertex = make([]int32, 0, raw.I), slices.Repeat([]int32{unseen}, raw.I)
	var border []int32
	for scanned, loose := 0, 0; len(rows) < raw.I && ctx.Err() == nil; {
		for len(border) > 0 && vertex[border[0]] >= 0 {
			border = border[1:]
		}
		if len(border) == 0 {
			for vertex[loose] >= 0 {
				loose++
			}
			border = append(border, int32(loose))
		}
		end := (len(rows)/size + 1) * size
		vertex[border[0]], rows = int32(len(rows)), append(rows, border[0])
		for ; scanned < len(rows); scanned++ {
			for _, j := range raw.Ind[raw.Indptr[rows[scanned]]:raw.Indptr[rows[scanned]+1]] {
				switch {
				case vertex[j] >= 0:
				case len(rows) < end:
					vertex[j], rows = int32(len(rows)), append(rows, int32(j))
				case vertex[j] == unseen:
					vertex[j], border = bordering, append(border, int32(j))
				}
			}
		}
	}
	return rows, vertex
}
