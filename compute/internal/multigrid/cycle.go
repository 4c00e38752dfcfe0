package multigrid

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Transform changes four vectors of the coarsest level in place.
type Transform func(ctx context.Context, x []simd.Quad) error

// Work is the four vectors that Multiply and Solve change, and that Interpolate sets.
func (h *Hierarchy) Work() []simd.Quad { return h.levels[0].b }

// eachStrip runs body on all cores, for each strip of m's rows.
func (m *matrix) eachStrip(ctx context.Context, body func(lo, hi int)) error {
	return parallel.For(ctx, m.rows, 4*stripRows, func(lo, hi int) {
		for ; lo < hi; lo += stripRows {
			body(lo, min(lo+stripRows, hi))
		}
	})
}

// multiply sets y to m·x.
func (m *matrix) multiply(ctx context.Context, y, x []simd.Quad) error {
	return m.eachStrip(ctx, func(lo, hi int) {
		clear(y[lo:hi])
		m.step(y, x, lo, hi)
	})
}

// Multiply multiplies Work by the matrix.
func (h *Hierarchy) Multiply(ctx context.Context) error {
	l := h.levels[0]
	if err := l.a.multiply(ctx, l.x, l.b); err != nil {
		return err
	}
	return l.a.eachStrip(ctx, func(lo, hi int) { copy(l.b[lo:hi], l.x[lo:hi]) })
}

// Interpolate sets Work to the smooth vectors that stand for those which fill gives the coarsest level.
func (h *Hierarchy) Interpolate(ctx context.Context, fill func(x []simd.Quad)) error {
	fill(h.levels[len(h.levels)-1].b)
	for i := len(h.levels) - 2; i >= 0; i-- {
		if err := h.levels[i].prolong.multiply(ctx, h.levels[i].b, h.levels[i+1].b); err != nil {
			return err
		}
	}
	return nil
}

// Solve multiplies Work by a symmetric approximation to the matrix's inverse: one V-cycle, with invert at its bottom.
func (h *Hierarchy) Solve(ctx context.Context, invert Transform) error {
	return cycle(ctx, h.levels, invert)
}

// cycle works in place on the first level's b. Signs alternate, since the kernel gives a·x − y.
func cycle(ctx context.Context, levels []*level, invert Transform) error {
	l := levels[0]
	if len(levels) == 1 {
		return invert(ctx, l.b)
	}
	next := levels[1]
	err := l.a.eachStrip(ctx, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			b, x, d := &l.b[i], &l.x[i], l.damping[i]
			x[0], x[1], x[2], x[3] = d*b[0], d*b[1], d*b[2], d*b[3]
		}
	})
	if err != nil {
		return err
	}
	// The next level solves for the excess a·x − b, and the difference from x is the corrected x, negated.
	err = l.a.eachStrip(ctx, func(lo, hi int) {
		copy(l.spare[lo:hi], l.b[lo:hi])
		l.a.step(l.spare, l.x, lo, hi)
	})
	if err != nil {
		return err
	}
	if err := l.restrict.multiply(ctx, next.b, l.spare); err != nil {
		return err
	}
	if err := cycle(ctx, levels[1:], invert); err != nil {
		return err
	}
	if err := l.prolong.eachStrip(ctx, func(lo, hi int) { l.prolong.step(l.x, next.b, lo, hi) }); err != nil {
		return err
	}
	return l.a.eachStrip(ctx, func(lo, hi int) {
		clear(l.spare[lo:hi])
		l.a.step(l.spare, l.x, lo, hi)
		for i := lo; i < hi; i++ {
			b, x, ax, d := &l.b[i], &l.x[i], &l.spare[i], l.damping[i]
			b[0], b[1], b[2], b[3] = d*(b[0]+ax[0])-x[0], d*(b[1]+ax[1])-x[1], d*(b[2]+ax[2])-x[2], d*(b[3]+ax[3])-x[3]
		}
	})
}
