package compute

import (
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// MemoryLimit returns the bytes that work must fit in: the least of the machine's
// memory, its container's and the process's own limit. The garbage collector lets
// the heap grow to twice what is live, so a program whose jobs come near this
// should pass most of it to [runtime/debug.SetMemoryLimit].
func MemoryLimit() int64 { return memory.Limit() }

// Footprint is a lower estimate of the bytes that Embed takes while it runs.
func (d *Data) Footprint(o Options) float64 {
	recipe, _ := method.Lookup(o.Method) // An unknown method fails before it takes any.
	return recipe.Bytes(d.problem.Len(), recipe.Used(method.Params(o)))
}
