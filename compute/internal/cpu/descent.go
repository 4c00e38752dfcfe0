package cpu

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// descent is a backend.Descent. Each point gathers its own forces from the last
// step's places, so the order of the work never shows in the result.
type descent struct {
	*backend.Forces
	bodies, next []simd.Body
	velocity     [][3]float32
	pushes       [][simd.Packet]simd.Body

	plan *backend.Plan
	seat []int32 // It gives each point's place among the plan's packets.
}

// A core takes so many packets, and so many points, at a time.
const packetGrain, pointGrain = 16, 256

// Descend starts a descent from rest.
func (Backend) Descend(ctx context.Context, f *backend.Forces, points []simd.Body) (backend.Descent, error) {
	n := f.Len()
	return &descent{
		Forces:   f,
		bodies:   slices.Clone(points),
		velocity: make([][3]float32, n),
		pushes:   make([][simd.Packet]simd.Body, parallel.Chunks(n, simd.Packet)),
		seat:     make([]int32, n+1),
	}, ctx.Err()
}

func (d *descent) Release() {}

func (d *descent) Advance(ctx context.Context, dst []simd.Body, plan *backend.Plan, steps []backend.Step) error {
	d.follow(plan)
	for _, step := range steps {
		d.centreCells()
		scale, err := d.repel(ctx, step.Shift)
		if err != nil {
			return err
		}
		err = parallel.For(ctx, d.Len(), pointGrain, func(lo, hi int) { d.move(lo, hi, step, scale) })
		if err != nil {
			return err
		}
		d.bodies, d.next = d.next, d.bodies
	}
	copy(dst, d.bodies[:d.Len()])
	return nil
}

func (d *descent) follow(plan *backend.Plan) {
	if plan == d.plan {
		return
	}
	d.plan = plan
	if n, size := d.Len(), plan.Bodies(d.Len()); len(d.next) < size {
		d.bodies = append(d.bodies[:n], make([]simd.Body, size-n)...)
		d.next = make([]simd.Body, size)
	}
	for i := range plan.Packets {
		for lane, point := range &plan.Packets[i] {
			d.seat[point] = int32(i*simd.Packet + lane)
		}
	}
}

func (d *descent) centreCells() {
	cell := d.Len() + 1
	for _, tier := range d.plan.Tiers {
		for i := range tier {
			var x, y, z, mass float32
			for _, part := range &tier[i] {
				b := &d.bodies[part]
				x += b[3] * b[0]
				y += b[3] * b[1]
				z += b[3] * b[2]
				mass += b[3]
			}
			share, centre := 1/mass, &d.bodies[cell]
			centre[0], centre[1], centre[2], centre[3] = x*share, y*share, z*share, mass
			cell++
		}
	}
}

// repel fills d.pushes, and returns the factor that all of them share.
func (d *descent) repel(ctx context.Context, shift int32) (float32, error) {
	plan, n := d.plan, d.Len()
	likeness := make([]float64, parallel.Chunks(len(plan.Packets), packetGrain))
	err := parallel.For(ctx, len(plan.Packets), packetGrain, func(lo, hi int) {
		d.Curve.Repel(d.pushes[lo:hi], plan.Packets[lo:hi], d.bodies, plan.Start[lo:], plan.Sources[shift:])
		if d.Curve.Student() {
			var sum float64
			for seat := uint(lo * simd.Packet); seat < uint(min(n, hi*simd.Packet)); seat++ {
				sum += float64(d.pushes[seat/simd.Packet][seat%simd.Packet][3])
			}
			likeness[lo/packetGrain] = sum
		}
	})
	if !d.Curve.Student() {
		return 1, err
	}
	// Each sum counted the point's likeness to itself, which is 1.
	return float32(1 / max(floats.Sum(likeness)/float64(n)-1, backend.LeastLikeness)), err
}

// move writes the next places of a run of points.
func (d *descent) move(lo, hi int, step backend.Step, scale float32) {
	own, next := d.bodies[lo:hi], d.next[lo:hi]
	d.Curve.Attract(next, own, d.bodies, d.Start[lo:], d.Springs)
	velocity, seats, charge := d.velocity[lo:hi], d.seat[lo:hi], d.Charge[lo:hi]
	for i := range own {
		at, pull, v := &own[i], &next[i], &velocity[i]
		push := &d.pushes[uint32(seats[i])/simd.Packet][uint32(seats[i])%simd.Packet]
		rate := step.Rate / (step.Attraction*pull[3] + step.Damping)
		in, out := rate*step.Attraction, rate*scale*charge[i]
		x := step.Momentum*v[0] + in*pull[0] + out*push[0]
		y := step.Momentum*v[1] + in*pull[1] + out*push[1]
		z := step.Momentum*v[2] + in*pull[2] + out*push[2]
		if square := x*x + y*y + z*z; square > step.Limit*step.Limit {
			cut := step.Limit / float32(math.Sqrt(float64(square)))
			x, y, z = cut*x, cut*y, cut*z
		}
		v[0], v[1], v[2] = x, y, z
		pull[0], pull[1], pull[2], pull[3] = at[0]+x, at[1]+y, at[2]+z, 1
	}
}
