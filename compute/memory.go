package compute

import "github.com/unroll-app/unroll/compute/internal/memory"

// MemoryLimit returns the bytes that work must fit in: the least of the machine's
// memory, its container's and the process's own limit. The garbage collector lets
// the heap grow to twice what is live, so a program whose jobs come near this
// should pass most of it to [runtime/debug.SetMemoryLimit].
func MemoryLimit() int64 { return memory.Limit() }
