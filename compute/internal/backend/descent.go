package backend

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Forces hold the points of a t-SNE or UMAP picture together and apart.
type Forces struct {
	Curve simd.Curve
	// The springs of point i are Springs[Start[i]:Start[i+1]], and it has some.
	Start   []int32
	Springs []simd.Springs
	// Charge multiplies the push on each point. Under t-SNE's curve the push is also
	// divided by the mean, over all points, of their likeness to all others.
	Charge []float32
}

// LeastLikeness bounds that mean from below, where rounding would leave nothing of it.
const LeastLikeness = 1e-4

// Len is the number of points.
func (f *Forces) Len() int { return len(f.Charge) }

// Plan says which bodies push which points. Bodies are numbered so: the n points,
// each of unit mass; at n, one of no mass that serves as padding; then the cells.
type Plan struct {
	// Packets holds every point once, and then padding.
	Packets [][simd.Packet]int32
	// Packet i is pushed by Sources[Start[i]:Start[i+1]], moved along by the step's Shift.
	Start, Sources []int32
	// A cell stands for four earlier bodies, at their centre of mass. Each tier of
	// cells draws only on the tiers before it.
	Tiers [][][4]int32
}

// Bodies is the number of bodies in a plan for n points.
func (p *Plan) Bodies(n int) int {
	for _, tier := range p.Tiers {
		n += len(tier)
	}
	return n + 1
}

// Step moves all points at once, by the forces at their places before it:
//
//	velocity = Momentum·velocity + Rate·(Attraction·pull + push) / (Attraction·stiffness + Damping)
//
// A velocity longer than Limit is cut to that, and then added to the place.
type Step struct {
	Attraction, Rate, Momentum, Damping, Limit float32
	Shift                                      int32
}

// Descent is a picture on its way to rest, in the memory of the back end that
// made it. One goroutine uses it at a time.
type Descent interface {
	// Advance takes steps under one plan, and then copies the points to dst. The plan
	// must not change between calls that give the same pointer.
	Advance(ctx context.Context, dst []simd.Body, plan *Plan, steps []Step) error
	// Release frees the descent, which must not be used again.
	Release()
}
