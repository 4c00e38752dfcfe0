//go:build cgo

package gpu

import (
	"time"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/shaders"
	"github.com/unroll-app/unroll/shaders/device"
)

// variant names a shader and the constants that it is compiled with.
type variant struct {
	name    string
	threads int
	sum     sum
	form    backend.Form
}

// kernel is a compiled variant, and what is known of its speed.
type kernel struct {
	*device.Program
	// budget is the work, in operations, that one dispatch is given.
	budget float64
}

const (
	// turn is how long a dispatch should last: a desktop that shares the device misses no frame.
	turn = 8 * time.Millisecond
	// firstBudget is little enough for the slowest device.
	firstBudget = 1e7
	// fewestGroups keeps a device from idling when one work group outlasts a turn.
	fewestGroups = 8
	// llvmpipeLoops is safely under the 65,535 iterations after which llvmpipe
	// ends an invocation's loops, all counted together, without an error.
	llvmpipeLoops = 60000
)

// kernel compiles a variant when it is first used.
func (j *job) kernel(v variant) (k *kernel) {
	j.do(func() error {
		if k = j.kernels[v]; k != nil {
			return nil
		}
		program, err := device.NewProgram(shaders.Defines{
			"THREADS": v.threads, "TILE": j.tile, "SUM": int(v.sum), "FORM": int(v.form), "PASSES": selectionPasses,
		}, v.name+".comp")
		if err == nil {
			k = &kernel{Program: program, budget: firstBudget}
			j.kernels[v] = k
		}
		return err
	})
	return k
}

// learn moves the budget towards one turn's work. Little work says little about
// the speed, so the budget never grows beyond a few times what was measured.
func (k *kernel) learn(work float64, elapsed time.Duration) {
	fits := work * min(4, float64(turn)/float64(max(elapsed, 1)))
	if elapsed > turn || fits > k.budget {
		k.budget = fits
	}
}

// run dispatches count work groups of about cost operations each, as many at a
// time as fit in a turn. The shader adds firstGroup to its group's number.
func (j *job) run(k *kernel, count, cost int, uniforms device.Uniforms, buffers ...*device.Buffer) {
	for first := 0; first < count && j.err == nil; {
		j.do(func() error {
			n := min(max(int(k.budget)/cost, fewestGroups), count-first, mostGroups)
			uniforms["firstGroup"] = first
			elapsed, err := j.dispatch(k, n, uniforms, buffers...)
			k.learn(float64(n*cost), elapsed)
			first += n
			return err
		})
	}
}
