package method

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

const (
	// UsualK is the number of neighbours that suits most data.
	UsualK = 12
	// fewestK is the fewest that hold a sheet together.
	fewestK = 5
	// widestK is the most that are tried in order to hold the graph together.
	widestK = 20
)

// defaultK starts from UsualK, takes fewer neighbours if that avoids short
// circuits, and more if the graph would fall apart.
func (c Chooser) defaultK(ctx context.Context, p Params) (int, error) {
	n, least := c.Problem.Len(), c.Recipe.SteadyK(p.Dims)
	usual := min(max(least, min(UsualK, n/4)), n-1)
	if p.Repair {
		least = max(least, JudgedK) // Repair makes fewest mistakes there.
	}
	k, err := c.safestK(ctx, min(least, usual), usual)
	if err != nil {
		return 0, err
	}
	return c.CohesiveK(ctx, k)
}

// SteadyK is the fewest neighbours with which the method still works well.
func (r Recipe) SteadyK(dims int) int {
	switch {
	case r.steadyK != nil:
		return r.steadyK(dims)
	case r.LeastK != nil:
		return max(8, r.LeastK(dims)*4/3)
	}
	return max(fewestK, dims+1)
}

// safestK returns the largest k in [least, usual] of those with the fewest short circuits.
func (c Chooser) safestK(ctx context.Context, least, usual int) (int, error) {
	best, fewest := usual, math.MaxInt
	for k := usual; k >= least && fewest > 0; k-- {
		if k == UsualK-1 && k > least { // It would need a graph of its own, for little gain.
			continue
		}
		edges, err := c.Problem.ShortCircuits(ctx, c.Backend, Params{K: k})
		if err != nil {
			return 0, err
		}
		if len(edges) < fewest {
			best, fewest = k, len(edges)
		}
	}
	return best, nil
}

// CohesiveK returns k, or the next larger one tried that leaves fewest groups.
// It stops short of joining clusters that lie far apart, which would shrink each to a dot.
func (c Chooser) CohesiveK(ctx context.Context, k int) (int, error) {
	best, fewest := k, math.MaxInt
	for ; k <= max(best, min(widestK, c.Problem.Len()/2)) && fewest > 1; k += 1 + k/5 {
		if leaps, err := c.leaps(ctx, best, k); leaps || err != nil {
			return best, err
		}
		groups, err := c.Groups(ctx, k)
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
func (c Chooser) leaps(ctx context.Context, k, raised int) (bool, error) {
	const leap = 10
	if raised <= k {
		return false, nil
	}
	nb, err := c.Problem.Neighbors(ctx, c.Backend, raised)
	if err != nil {
		return false, err
	}
	spans, err := neighborDistances(ctx, nb, k)
	if err != nil {
		return false, err
	}
	typical := spans[nb.Len()/2]
	for i := range nb.Len() {
		if _, distance := nb.Row(i); distance[raised-1] > leap*max(distance[k-1], typical) {
			return true, nil
		}
	}
	return false, nil
}

// Groups counts the parts of the k-nearest graph that the method cannot relate to
// each other: its pieces, or its closed groups if the method follows edges one way.
func (c Chooser) Groups(ctx context.Context, k int) (int, error) {
	if !c.Recipe.Directed {
		g, err := c.Problem.Graph(ctx, c.Backend, Params{K: k})
		if err != nil {
			return 0, err
		}
		_, pieces, err := neighbors.Pieces(ctx, g.Lengths)
		return pieces, err
	}
	nb, err := c.Problem.Neighbors(ctx, c.Backend, k)
	if err != nil {
		return 0, err
	}
	return neighbors.ClosedGroups(ctx, nb)
}
