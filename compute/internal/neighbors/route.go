package neighbors

import (
	"context"
	"math"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Router finds shortest paths between pairs of rows. It costs several searches to make, and is safe for concurrent use.
type Router struct {
	lengths *sparse.CSR
	graph   *compact.Graph
}

// NewRouter lays g out for searching.
func NewRouter(ctx context.Context, g *sparse.CSR) (*Router, error) {
	c, err := compact.New(ctx, g, cellSize)
	return &Router{g, c}, err
}

// Bytes is the memory that r holds beside its graph's.
func (r *Router) Bytes() int64 { return 8*int64(len(r.graph.Edges)) + 12*int64(r.graph.Len()) }

// Path returns a shortest path with both its ends, or nil and +Inf if there is none.
func (r *Router) Path(ctx context.Context, from, to int) (rows []int, length float64, err error) {
	c := r.graph
	s := newSearch(c)
	s.from(ctx, simd.Edge{To: c.Vertex[from]})
	if err := ctx.Err(); err != nil || s.distance[c.Vertex[to]] == unreached {
		return nil, math.Inf(1), err
	}

	// Edges of no length can lead in circles, so the way back is searched for.
	onward := map[int32]int32{c.Vertex[to]: -1}
	for queue := []int32{c.Vertex[to]}; queue[0] != c.Vertex[from]; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return nil, math.Inf(1), err
		}
		for _, e := range c.From(queue[0]) {
			if _, seen := onward[e.To]; !seen && s.distance[e.To]+e.Length == s.distance[queue[0]] {
				onward[e.To], queue = queue[0], append(queue, e.To)
			}
		}
	}
	rows = []int{from}
	for v := onward[c.Vertex[from]]; v >= 0; v = onward[v] {
		length += r.lengths.At(rows[len(rows)-1], int(c.Row[v]))
		rows = append(rows, int(c.Row[v]))
	}
	return rows, length, nil
}
