package repair

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

// cost is the squared length of a step, with its height counted more.
func (t Tuning) cost(square, height float64) float64 {
	return square + t.Steepness*t.Steepness*height*height
}

// guide returns a graph that keeps to the thinned sheet. Each row joins the
// neighbours that cost least, and the graph search removes the few that still jump.
// It doubts an edge by its length, with the height counted so many times more.
func (s *sheet) guide(ctx context.Context, steepness float64) (*sparse.CSR, error) {
	p := newPatch(s.dims, 1)
	length := func(i, j int) float64 {
		p.measure(s.moved, s.normals, min(i, j), []int32{int32(max(i, j))})
		return math.Sqrt(p.square[0] + steepness*steepness*p.height[0]*p.height[0])
	}
	g := join(s.cheapest(ctx, func(int) bool { return false }), length)
	piece, pieces, err := neighbors.Pieces(ctx, g)
	if err != nil {
		return nil, err
	}
	size := make([]int, pieces)
	for _, p := range piece {
		size[p]++
	}
	// A clump that is left between two layers would be an island, and let edges pass through it.
	if slices.Min(size) < s.near.K {
		g = join(s.cheapest(ctx, func(row int) bool { return size[piece[row]] < s.near.K }), length)
	}
	if s.err != nil {
		return nil, s.err
	}
	jumps, err := s.ShortCircuits(ctx, backend.Points{X: mat.NewDense(s.n, s.dims, s.moved)}, g, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	return neighbors.Without(ctx, g, jumps)
}

// cheapest lists each row's Degree neighbours that cost least. A stray row gets just one, and is nobody's.
func (s *sheet) cheapest(ctx context.Context, stray func(row int) bool) [][]int {
	lists := make([][]int, s.n)
	s.eachRow(ctx, s.near.K, func(p *patch, i int, list []int32) {
		p.measure(s.moved, s.normals, i, list)
		count := Degree
		if stray(i) {
			count = 1
		}
		rows, costs := make([]int, 0, 2*Degree), p.weight[:0]
		for at, j := range list {
			if cost := s.cost(p.square[at], p.height[at]); (len(rows) < count || cost < costs[count-1]) && !stray(int(j)) {
				rank, kept := sort.SearchFloat64s(costs, cost), min(count, len(rows)+1)
				rows, costs = slices.Insert(rows, rank, int(j))[:kept], slices.Insert(costs, rank, cost)[:kept]
			}
		}
		lists[i] = rows
	})
	return lists
}

// join returns the graph that joins two rows if either lists the other. It adds to the lists.
func join(lists [][]int, length func(i, j int) float64) *sparse.CSR {
	for i, list := range slices.Clone(lists) {
		for _, j := range list {
			lists[j] = append(lists[j], i)
		}
	}
	start := []int{0}
	var columns []int
	var lengths []float64
	for i, list := range lists {
		slices.Sort(list)
		lists[i] = slices.Compact(list)
		for _, j := range lists[i] {
			columns, lengths = append(columns, j), append(lengths, length(i, j))
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(len(lists), len(lists), start, columns, lengths)
}
