package eigen

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	// probeSteps is the length of the run that finds where the spectrum lies.
	probeSteps = 10
	maxDegree  = 99
)

// byFilter finds the bottom of the spectrum as the top of that of a polynomial
// in A, with about the given number of sparse products. It needs as many as
// plain Lanczos, but orthogonalises only once for each polynomial.
func (p *problem) byFilter(ctx context.Context, products int) (*Result, error) {
	filter := newChebyshev(p)
	s := search{Settings: p.Settings, op: quadOperator{filter.x, p.graph.Vertex, filter.transform}, steps: probeSteps}
	// A first degree on [−top, top] is just −A/top.
	top := p.diagonal.max
	if err := filter.aim(ctx, -top, top, 1); err != nil {
		return nil, err
	}
	probe := newLanczos(s)
	pairs, err := probe.iterate(ctx)
	probe.basis.release()
	if err != nil {
		return nil, err
	}
	// A Ritz value lies above the eigenvalue of its rank, so all that is wanted lies below cut.
	last := len(pairs.values) - 1
	cut := -top * pairs.values[min(s.Count, last)]
	top *= 1.02 * (pairs.residuals[last] - pairs.values[last])
	cut = max(1.1*cut, top/(maxDegree*maxDegree))
	if cut < top/2 {
		// An odd degree sends any eigenvalue above top far down, where it does no harm.
		degree := min(int(1.5*math.Sqrt(top/cut)), maxDegree) | 1
		if err := filter.aim(ctx, cut, top, degree); err != nil {
			return nil, err
		}
	}
	s.steps = max(products/filter.degree, probeSteps)
	result, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	result.Products = probe.products + result.Products*filter.degree
	return result, nil
}

// chebyshev multiplies by a Chebyshev polynomial in A, which stays within ±1 on
// an interval and grows fastest of all below it. Rows are in the graph's order.
type chebyshev struct {
	*problem
	degree int
	// The matrix 2·(centre·I − A)/radius, with each row's share of I after its entries, and then padding.
	start   []int
	columns []int32
	values  []float64
	x, y    []simd.Quad
}

func newChebyshev(p *problem) *chebyshev {
	n := p.graph.Len()
	c := &chebyshev{problem: p, start: make([]int, n+1), x: make([]simd.Quad, n), y: make([]simd.Quad, n)}
	for v := range n {
		c.start[v+1] = c.start[v] + (len(p.graph.Neighbors(int32(v)))/simd.RowMultiple+1)*simd.RowMultiple
	}
	c.columns, c.values = huge.Make[int32](c.start[n]), huge.Make[float64](c.start[n])
	return c
}

func (c *chebyshev) eachChunk(ctx context.Context, body func(lo, hi int)) error {
	return parallel.For(ctx, len(c.x), c.grain(), body)
}

// aim chooses the polynomial of an odd degree that is small from low to high.
func (c *chebyshev) aim(ctx context.Context, low, high float64, degree int) error {
	c.degree = degree
	raw := c.matrix.RawMatrix()
	centre, scale := (low+high)/2, 4/(high-low)
	return c.eachChunk(ctx, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			columns, values := c.columns[c.start[v]:], c.values[c.start[v]:]
			count := copy(columns, c.graph.Neighbors(int32(v)))
			for i, value := range raw.Data[raw.Indptr[c.graph.Row[v]]:][:count] {
				values[i] = -scale * value
			}
			columns[count], values[count] = int32(v), scale*centre
		}
	})
}

// transform runs the recurrence from the terms of degree 0 and 1.
func (c *chebyshev) transform(ctx context.Context) error {
	current, previous := c.x, c.y
	clear(previous)
	for degree := 1; degree <= c.degree; degree++ {
		err := c.eachChunk(ctx, func(lo, hi int) {
			simd.SparseStep(previous[lo:hi], c.start[lo:hi+1], c.columns, c.values, current)
			for i := lo; degree == 1 && i < hi; i++ {
				q := &previous[i]
				q[0], q[1], q[2], q[3] = q[0]/2, q[1]/2, q[2]/2, q[3]/2
			}
		})
		if err != nil {
			return err
		}
		current, previous = previous, current
	}
	copy(c.x, current)
	return nil
}
