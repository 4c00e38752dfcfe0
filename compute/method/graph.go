package method

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/neighbors"
)

// Graph joins each row to its neighbours.
type Graph struct {
	Lengths *sparse.CSR
	// Lists holds each row's own neighbours. Lengths also joins it to the rows that list it.
	Lists [][]int32
	// Removed holds the short circuits that repair took out.
	Removed [][2]int
}

type graphKey struct {
	k      int
	radius float64
	repair bool
}

// Graph returns the k-nearest or ε-ball graph that params ask for.
func (p *Problem) Graph(ctx context.Context, b backend.Backend, params Params) (*Graph, error) {
	return p.graphs.Get(ctx, graphKey{params.K, params.Radius, params.Repair}, func() (*Graph, error) {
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
	return g.withEdges(lengths, sequence(p.Len())), nil
}

// subset returns the graph among the given rows, which ascend.
func (g *Graph) subset(rows []int) *Graph {
	if len(rows) == len(g.Lists) {
		return g
	}
	return g.withEdges(neighbors.Subgraph(g.Lengths, rows), rows)
}

// withEdges returns the graph of lengths, whose vertex i is g's rows[i]. Lists
// lose the edges that are gone, and a row with none left lists all that it has.
func (g *Graph) withEdges(lengths *sparse.CSR, rows []int) *Graph {
	lists := make([][]int32, len(rows))
	store := make([]int32, 0, lengths.NNZ())
	for i, row := range rows {
		columns, _ := csrRow(lengths, i)
		start := len(store)
		for _, j := range columns {
			if slices.Contains(g.Lists[row], int32(rows[j])) {
				store = append(store, int32(j))
			}
		}
		if len(store) == start {
			for _, j := range columns {
				store = append(store, int32(j))
			}
		}
		lists[i] = store[start:len(store):len(store)]
	}
	return &Graph{Lengths: lengths, Lists: lists}
}

func (g *Graph) bytes() int64 { return (entryBytes+4)*int64(g.Lengths.NNZ()) + 32*int64(len(g.Lists)) }
