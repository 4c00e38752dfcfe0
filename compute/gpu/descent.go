//go:build cgo

package gpu

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/simd"
	"github.com/unroll-app/unroll/shaders/device"
)

const (
	descentThreads = 128
	// pairCost is the number of operations that the force between two bodies takes.
	pairCost = 32
)

var errCrowded = errors.New("one point has too many others acting on it for the GPU")

// descent is a backend.Descent that stays on the device. Only plans and finished points cross the bus.
type descent struct {
	*backend.Forces
	// owner holds the buffers that last as long as the descent, and planner those of one plan.
	owner, planner *job

	motions, starts, springs, pushes, likenesses *device.Buffer

	plan                                                *backend.Plan
	bodies, next, cells, packets, sourceStarts, sources *device.Buffer

	// points are as the last call left them.
	points []simd.Body
	// verified says that a step has been compared with the CPU's.
	verified bool
}

// Descend meets backend.Backend.
func (b *Backend) Descend(ctx context.Context, f *backend.Forces, points []simd.Body) (backend.Descent, error) {
	if simd.Packet*longestRun(f.Start) > llvmpipeLoops {
		return nil, errCrowded
	}
	n, j := f.Len(), b.newJob(ctx)
	motions := make([]simd.Body, n)
	for i, charge := range f.Charge {
		motions[i][3] = charge
	}
	j.reserve("the springs between neighbours", len(bytesOf(f.Springs)))
	d := &descent{
		Forces: f, owner: j, planner: b.newJob(ctx), points: slices.Clone(points),
		motions: upload(j, motions), starts: upload(j, f.Start), springs: upload(j, f.Springs),
		pushes: j.buffer(n * quadBytes), likenesses: j.buffer(4 * groups(n, descentThreads)),
	}
	if j.err != nil {
		d.Release()
		return nil, j.err
	}
	return d, nil
}

// longestRun is the largest difference between consecutive starts.
func longestRun(starts []int32) (longest int) {
	for i := 1; i < len(starts); i++ {
		longest = max(longest, int(starts[i]-starts[i-1]))
	}
	return longest
}

func (d *descent) Release() {
	d.planner.finish()
	d.owner.finish()
}

func (d *descent) Advance(ctx context.Context, dst []simd.Body, plan *backend.Plan, steps []backend.Step) error {
	j := d.owner.newJob(ctx)
	if plan != d.plan {
		j.fail(d.follow(ctx, plan))
	}
	var reach float32
	for _, step := range steps {
		d.take(j, step)
		reach += step.Limit
		if !d.verified {
			d.verify(j, step)
		}
	}
	read(j, d.bodies, 0, dst[:d.Len()])
	if j.err == nil && !allWithin(dst, d.points, 1.01*reach) {
		return errWrong
	}
	copy(d.points, dst)
	return j.err
}

// follow replaces the buffers whose size depends on the plan.
func (d *descent) follow(ctx context.Context, plan *backend.Plan) error {
	if longestRun(plan.Start) > llvmpipeLoops {
		return errCrowded
	}
	d.planner.finish()
	j := d.owner.newJob(ctx)
	d.planner, d.plan = j, plan
	bodies := make([]simd.Body, plan.Bodies(d.Len()))
	copy(bodies, d.points)
	d.bodies, d.next = upload(j, bodies), upload(j, bodies)
	d.packets, d.sourceStarts, d.sources = upload(j, plan.Packets), upload(j, plan.Start), upload(j, plan.Sources)
	if len(plan.Tiers) > 0 {
		d.cells = upload(j, slices.Concat(plan.Tiers...))
	}
	return j.err
}

func (d *descent) take(j *job, step backend.Step) {
	n := d.Len()
	run := func(shader string, count, pairs int, uniforms device.Uniforms, buffers ...*device.Buffer) {
		uniforms["size"], uniforms["curve"] = n, [3]float32{d.Curve.A, d.Curve.B, d.Curve.Soft}
		k := j.kernel(variant{name: shader, threads: descentThreads})
		j.run(k, groups(count, descentThreads), descentThreads*pairs*pairCost, uniforms, buffers...)
	}
	first := 0
	for _, tier := range d.plan.Tiers {
		run("cells", len(tier), 1, device.Uniforms{"firstCell": first, "count": len(tier)}, d.bodies, d.cells)
		first += len(tier)
	}
	packets := len(d.plan.Packets)
	run("repel", n, groups(int(d.plan.Start[packets]), packets), device.Uniforms{"shift": int(step.Shift)},
		d.bodies, d.packets, d.sourceStarts, d.sources, d.pushes, d.likenesses)
	run("move", n, simd.Packet*groups(len(d.Springs), n), device.Uniforms{
		"attraction": step.Attraction, "rate": step.Rate, "momentum": step.Momentum, "damping": step.Damping,
		"limit": step.Limit, "leastLikeness": float32(backend.LeastLikeness),
	}, d.bodies, d.next, d.motions, d.starts, d.springs, d.pushes, d.likenesses)
	d.bodies, d.next = d.next, d.bodies
}

// verify repeats the first step on the CPU. Later steps cannot be compared, since
// the two descents drift apart, but their receipts show that they ran.
func (d *descent) verify(j *job, step backend.Step) {
	d.verified = true
	got, want := make([]simd.Body, d.Len()), make([]simd.Body, d.Len())
	read(j, d.bodies, 0, got)
	host, err := j.host.Descend(j.ctx, d.Forces, d.points)
	if j.fail(err); !j.ok() {
		return
	}
	defer host.Release()
	j.fail(host.Advance(j.ctx, want, d.plan, []backend.Step{step}))
	if !allWithin(got, want, 10*leeway*step.Limit) {
		j.fail(errWrong)
	}
}

// allWithin reports whether each point is that near its partner along every axis. NaN is not.
func allWithin(a, b []simd.Body, distance float32) bool {
	for i := range b {
		for axis, v := range b[i][:3] {
			if !(math.Abs(float64(a[i][axis]-v)) <= float64(distance)) {
				return false
			}
		}
	}
	return true
}
