package compute

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

const (
	usualK  = 12
	widestK = 20 // that is tried in order to hold the graph together
)

// defaultK starts from 12 neighbours, takes fewer if that avoids short
// circuits, and more if the graph would fall apart.
func (d *Data) defaultK(ctx context.Context, b backend.Backend, o Options, recipe method.Recipe) (int, error) {
	n, least := d.problem.Len(), leastK(o, recipe)
	usual := min(max(least, min(usualK, n/4)), n-1)
	if o.Repair {
		least = max(least, method.JudgedK) // where repair makes fewest mistakes
	}
	k, err := d.safestK(ctx, b, min(least, usual), usual)
	if err != nil {
		return 0, err
	}
	return d.cohesiveK(ctx, b, o.Method, k)
}

// leastK is the fewest neighbours with which a method still works well.
func leastK(o Options, recipe method.Recipe) int {
	switch {
	case recipe.LeastK != nil:
		return max(8, recipe.LeastK(o.Dims)*4/3)
	case o.Method == LLE:
		return max(8, 2*o.Dims)
	}
	return max(5, o.Dims+1)
}

// safestK returns the largest k in [least, usual] of those with the fewest short circuits.
func (d *Data) safestK(ctx context.Context, b backend.Backend, least, usual int) (int, error) {
	best, fewest := usual, math.MaxInt
	for k := usual; k >= least && fewest > 0; k-- {
		if k == usualK-1 && k > least { // it would need a graph of its own, for little gain
			continue
		}
		edges, err := d.problem.ShortCircuits(ctx, b, method.Params{K: k})
		if err != nil {
			return 0, err
		}
		if len(edges) < fewest {
			best, fewest = k, len(edges)
		}
	}
	return best, nil
}

// cohesiveK returns k, or the next larger one tried that leaves fewest groups.
// It stops short of joining clusters that lie far apart, which would shrink each to a dot.
func (d *Data) cohesiveK(ctx context.Context, b backend.Backend, m Method, k int) (int, error) {
	best, fewest := k, math.MaxInt
	for ; k <= max(best, min(widestK, d.problem.Len()/2)) && fewest > 1; k += 1 + k/5 {
		if leaps, err := d.leaps(ctx, b, best, k); leaps || err != nil {
			return best, err
		}
		groups, err := d.groups(ctx, b, m, k)
		if err != nil {
			return 0, err
		}
		if groups < fewest {
			best, fewest = k, groups
		}
	}
	return best, nil
}

// leaps says whether raising k gives some row a neighbour far beyond its last, and beyond a typical row's.
func (d *Data) leaps(ctx context.Context, b backend.Backend, k, raised int) (bool, error) {
	const leap = 10
	if raised <= k {
		return false, nil
	}
	nb, err := d.problem.Neighbors(ctx, b, raised)
	if err != nil {
		return false, err
	}
	spans, err := d.neighborDistances(ctx, nb, k)
	if err != nil {
		return false, err
	}
	typical := spans[nb.Len()/2] / d.unit
	for i := range nb.Len() {
		if _, distance := nb.Row(i); distance[raised-1] > leap*max(distance[k-1], typical) {
			return true, nil
		}
	}
	return false, nil
}

// groups counts the parts of the k-nearest graph that a method cannot relate to
// each other: its pieces, or its closed groups if the method follows edges one way.
func (d *Data) groups(ctx context.Context, b backend.Backend, m Method, k int) (int, error) {
	if m == Isomap || m == Laplacian {
		g, err := d.problem.Graph(ctx, b, method.Params{K: k})
		if err != nil {
			return 0, err
		}
		_, pieces, err := neighbors.Pieces(ctx, g.Lengths)
		return pieces, err
	}
	nb, err := d.problem.Neighbors(ctx, b, k)
	if err != nil {
		return 0, err
	}
	return neighbors.ClosedGroups(ctx, nb)
}
