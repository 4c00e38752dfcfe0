package neighbors

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Without returns g less some of its edges.
func Without(ctx context.Context, g *sparse.CSR, edges [][2]int) (*sparse.CSR, error) {
	const grain = 4096
	if len(edges) == 0 {
		return g, nil
	}
	raw := g.RawMatrix()
	gone, start := make([]bool, len(raw.Ind)), make([]int, raw.I+1)
	err := parallel.InOrder(ctx, len(edges), grain, func(lo, hi int) {
		for _, edge := range edges[lo:hi] {
			for side, i := range edge {
				at, found := slices.BinarySearch(raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]], edge[1-side])
				if at += raw.Indptr[i]; found && !gone[at] {
					gone[at] = true
					start[i+1]--
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range raw.I {
		start[i+1] += start[i] + raw.Indptr[i+1] - raw.Indptr[i]
	}
	rest, err := huge.ClaimCSR(ctx, start)
	if err != nil {
		return nil, err
	}
	to := rest.RawMatrix()
	return rest, parallel.For(ctx, raw.I, grain, func(lo, hi int) {
		next := start[lo]
		for e := raw.Indptr[lo]; e < raw.Indptr[hi]; e++ {
			if !gone[e] {
				to.Ind[next], to.Data[next] = raw.Ind[e], raw.Data[e]
				next++
			}
		}
	})
}
