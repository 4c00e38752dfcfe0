package neighbors

import (
	"context"
	"math"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Pieces gives each row the number of its connected piece. Pieces are numbered
// in the order of their first rows.
func Pieces(ctx context.Context, g *sparse.CSR) (piece []int, count int, err error) {
	return PiecesWithin(ctx, g, func(int) float64 { return math.Inf(1) })
}

// PiecesWithin is Pieces without the edges that are longer than the limit of
// their rows. Both ends of an edge must have the same limit.
func PiecesWithin(ctx context.Context, g *sparse.CSR, limit func(row int) float64) (piece []int, count int, err error) {
	// Union-find reads the edges in storage order, where a search would jump about.
	raw := g.RawMatrix()
	parent := NewForest(raw.I)
	err = parallel.InOrder(ctx, raw.I, 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			first, longest := int32(i), limit(i)
			for e := raw.Indptr[i]; e < raw.Indptr[i+1] && raw.Ind[e] < i; e++ {
				if raw.Data[e] > longest {
					continue
				}
				other := parent.Root(int32(raw.Ind[e]))
				parent[max(first, other)] = min(first, other)
				first = min(first, other)
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	piece = make([]int, raw.I)
	for i, above := range parent {
		if int(above) == i {
			piece[i] = count
			count++
		} else {
			piece[i] = piece[above]
		}
	}
	return piece, count, nil
}

// ClosedGroups counts the strongly connected groups of the directed graph that
// no edge leaves. Each gives LLE's matrix one null vector.
func ClosedGroups(ctx context.Context, nb *backend.Neighbors) (int, error) {
	// This is Tarjan's search, cut short at the first edge to a finished row:
	// all rows still open can reach that row, so none is in a closed group.
	const unseen, finished = 0, -1
	type frame struct{ row, slot, low int32 }
	var (
		rank   = make([]int32, nb.Len()) // It gives an open row's place in open, from 1.
		open   []int32
		path   []frame
		groups int
	)
	enter := func(row int32) {
		open = append(open, row)
		rank[row] = int32(len(open))
		path = append(path, frame{row: row, low: rank[row]})
	}
	for first := range rank {
		if rank[first] != unseen {
			continue
		}
		for enter(int32(first)); ctx.Err() == nil; {
			top := &path[len(path)-1]
			if int(top.slot) == nb.K {
				if top.low == rank[top.row] {
					groups++
					break
				}
				path = path[:len(path)-1]
				path[len(path)-1].low = min(path[len(path)-1].low, top.low)
				continue
			}
			next := nb.Index[int(top.row)*nb.K+int(top.slot)]
			top.slot++
			if rank[next] == finished {
				break
			}
			if rank[next] == unseen {
				enter(next)
			} else {
				top.low = min(top.low, rank[next])
			}
		}
		for _, row := range open {
			rank[row] = finished
		}
		open, path = open[:0], path[:0]
	}
	return groups, ctx.Err()
}
