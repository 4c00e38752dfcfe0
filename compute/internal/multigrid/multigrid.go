// Package multigrid approximates the inverse of a graph Laplacian at the cost of a few
// products with it, by smoothed aggregation (Vaněk, Mandel and Brezina 1996). It suits a
// connected graph of few dimensions, none of whose edges is much lighter than the rest.
// Vectors come four at a time, with their rows in the order of the graph's vertices.
package multigrid

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// ErrFills says that the coarse matrices would be denser than the graph, as they are in many dimensions.
var ErrFills = errors.New("the coarse matrices fill in")

// Hierarchy is a matrix and ever coarser versions of it.
type Hierarchy struct{ levels []*level }

type level struct {
	a    *matrix
	null []float64 // It is a's null vector, of unit length.
	// damping is the diagonal of a Jacobi step.
	damping []float64
	// prolong takes a vector of the next level to this one, and restrict is its transpose.
	prolong, restrict *matrix
	// A cycle changes b in place, and works in the other two.
	b, x, spare []simd.Quad
}

func newLevel(a *matrix, null []float64) *level {
	n := a.rows
	store := huge.Make[simd.Quad](3 * n)
	return &level{a: a, null: null, b: store[:n], x: store[n : 2*n], spare: store[2*n:]}
}

// New coarsens a, whose graph is g and whose positive null vector is given by row, until it has at most so many rows.
func New(ctx context.Context, a *sparse.CSR, g *ordering.Graph, null []float64, coarsest int) (*Hierarchy, error) {
	finest, err := renumbered(ctx, a, g)
	if err != nil {
		return nil, err
	}
	l := newLevel(finest, make([]float64, g.Len()))
	for v, row := range g.Row {
		l.null[v] = null[row]
	}
	h := &Hierarchy{[]*level{l}}
	for l.a.rows > coarsest {
		if l, err = l.coarsen(ctx); err != nil {
			return nil, err
		}
		h.levels = append(h.levels, l)
	}
	return h, nil
}

// Null is the null vector, by vertex.
func (h *Hierarchy) Null() []float64 { return h.levels[0].null }

// Coarsest returns the last matrix and its null vector.
func (h *Hierarchy) Coarsest() (*sparse.CSR, []float64) {
	last := h.levels[len(h.levels)-1]
	return last.a.csr(), last.null
}

// aggregate groups each vertex whose neighbours are all free with them, and then gives the rest to a neighbour's group.
func (l *level) aggregate(ctx context.Context) (group []int32, count int, err error) {
	const free = -1
	first := slices.Repeat([]int32{free}, l.a.rows)
	taken := func(j int32) bool { return first[j] != free }
	err = parallel.InOrder(ctx, l.a.rows, 8*stripRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if first[i] != free {
				continue
			}
			if columns, _ := l.a.row(i); !slices.ContainsFunc(columns, taken) {
				for _, j := range columns {
					first[j] = int32(count)
				}
				count++
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	group = slices.Clone(first)
	return group, count, parallel.For(ctx, l.a.rows, 8*stripRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if first[i] != free {
				continue
			}
			columns, values := l.a.row(i)
			strongest := math.Inf(1)
			for e, j := range columns {
				if taken(j) && values[e] < strongest {
					group[i], strongest = first[j], values[e]
				}
			}
		}
	})
}

// coarsen returns the next level. Its basis is the null vector, cut into groups and smoothed by one Jacobi step.
func (l *level) coarsen(ctx context.Context) (*level, error) {
	group, count, err := l.aggregate(ctx)
	if err != nil {
		return nil, err
	}
	null, share := make([]float64, count), make([]float64, l.a.rows)
	for i, g := range group {
		null[g] += l.null[i] * l.null[i]
	}
	for g, square := range null {
		null[g] = math.Sqrt(square)
	}
	for i, g := range group {
		share[i] = l.null[i] / null[g]
	}

	l.damping = make([]float64, l.a.rows)
	newSmoother := func() func(*sparseSum, int) {
		var groups []int32
		var shares []float64
		return func(sum *sparseSum, i int) {
			columns, values := l.a.row(i)
			l.damping[i] = l.safeDamping(i, columns, values)
			groups, shares = groups[:0], shares[:0]
			for e, j := range columns {
				groups, shares = append(groups, group[j]), append(shares, values[e]*share[j])
			}
			sum.add(1, group[i:i+1], share[i:i+1])
			sum.add(-l.damping[i], groups, shares)
		}
	}
	if l.prolong, err = sumRows(ctx, l.a.rows, count, newSmoother); err != nil {
		return nil, err
	}
	// A row of the coarse matrix takes in all groups within three steps, so wide rows here mean a dense one there.
	const widestProlongation = 7
	if l.prolong.entries() > widestProlongation*l.a.rows && count > denseEnough {
		return nil, ErrFills
	}
	if l.restrict, err = l.prolong.transposed(ctx, count); err != nil {
		return nil, err
	}
	coarse, err := sumRows(ctx, count, count, l.newGalerkinSummer)
	if err != nil {
		return nil, err
	}
	return newLevel(coarse, null), nil
}

// denseEnough is a number of rows at which even a full matrix is cheap.
const denseEnough = 2000

// safeDamping is the share of row i's residual that a Jacobi step takes. By Gershgorin's theorem no vector then grows.
func (l *level) safeDamping(i int, columns []int32, values []float64) float64 {
	const nearlyTwo = 1.9
	var sum float64
	for e, j := range columns {
		sum += math.Abs(values[e]) * l.null[j]
	}
	return nearlyTwo * l.null[i] / sum
}

// newGalerkinSummer adds up the rows of restrict·a·prolong.
func (l *level) newGalerkinSummer() func(*sparseSum, int) {
	fine := newSparseSum(l.a.rows)
	return func(sum *sparseSum, g int) {
		columns, values := l.restrict.row(g)
		for e, i := range columns {
			fine.addRow(l.a, i, values[e])
		}
		fine.drain(func(i int32, value float64) { sum.addRow(l.prolong, i, value) })
	}
}
