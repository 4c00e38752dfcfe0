package method

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Graph joins each row to its neighbours.
type Graph struct {
	Lengths *sparse.CSR
	// Lists holds each row's own neighbours. Lengths also joins it to the rows that list it.
	Lists [][]int32
	// Removed holds the short circuits that repair took out.
	Removed [][2]int
}

type routerKey struct{ *Graph }

// Router returns the finder of shortest paths in one of p's graphs.
func (p *Problem) Router(ctx context.Context, g *Graph) (*neighbors.Router, error) {
	size := func(r *neighbors.Router) int64 { return r.Bytes() + g.bytes() }
	return cache.Get(ctx, p.Stages, routerKey{g}, size, func(ctx context.Context) (*neighbors.Router, error) {
		return neighbors.NewRouter(ctx, g.Lengths)
	})
}

type graphKey struct {
	k      int
	radius float64
	repair bool
}

// Graph returns the k-nearest or ε-ball graph that params ask for.
func (p *Problem) Graph(ctx context.Context, b backend.Backend, params Params) (*Graph, error) {
	return cache.Get(ctx, p.Stages, graphKey{params.K, params.Radius, params.Repair}, (*Graph).bytes, func(ctx context.Context) (*Graph, error) {
		switch {
		case params.Repair:
			return p.repairedGraph(ctx, b, params)
		case params.Radius > 0:
			return p.ballGraph(ctx, b, params.Radius)
		default:
			return p.nearestGraph(ctx, b, params.K)
		}
	})
}

func (p *Problem) nearestGraph(ctx context.Context, b backend.Backend, k int) (*Graph, error) {
	nb, err := p.Neighbors(ctx, b, k)
	if err != nil {
		return nil, err
	}
	lengths, err := neighbors.Graph(ctx, nb)
	if err != nil {
		return nil, err
	}
	g := &Graph{Lengths: lengths, Lists: make([][]int32, p.Len())}
	for i := range g.Lists {
		g.Lists[i], _ = nb.Row(i)
	}
	return g, nil
}

func (p *Problem) ballGraph(ctx context.Context, b backend.Backend, radius float64) (*Graph, error) {
	lengths, err := b.Within(ctx, p.Points, slices.Repeat([]float64{radius}, p.Len()))
	if err != nil {
		return nil, err
	}
	g := &Graph{Lengths: lengths, Lists: make([][]int32, p.Len())}
	return g.withEdges(ctx, lengths, pick.All(p.Len()))
}

// subset returns the graph among the given rows, which ascend.
func (g *Graph) subset(ctx context.Context, rows []int) (*Graph, error) {
	if len(rows) == len(g.Lists) {
		return g, nil
	}
	lengths, err := neighbors.Subgraph(ctx, g.Lengths, rows)
	if err != nil {
		return nil, err
	}
	return g.withEdges(ctx, lengths, rows)
}

// withEdges returns the graph of lengths, whose vertex i is g's rows[i]. Lists
// lose the edges that are gone, and a row with none left lists all that it has.
func (g *Graph) withEdges(ctx context.Context, lengths *sparse.CSR, rows []int) (*Graph, error) {
	lists := make([][]int32, len(rows))
	store := make([]int32, 0, lengths.NNZ())
	for i, row := range rows {
		if i%rowGrain == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		columns, _ := csrRow(lengths, i)
		start := len(store)
		for _, listed := range g.Lists[row] {
			if at, kept := slices.BinarySearchFunc(columns, int(listed), func(j, row int) int { return rows[j] - row }); kept {
				store = append(store, int32(columns[at]))
			}
		}
		if len(store) == start {
			for _, j := range columns {
				store = append(store, int32(j))
			}
		}
		lists[i] = store[start:len(store):len(store)]
	}
	return &Graph{Lengths: lengths, Lists: lists}, nil
}

func (g *Graph) bytes() int64 {
	return (entryBytes+4)*int64(g.Lengths.NNZ()) + 32*int64(len(g.Lists))
}
