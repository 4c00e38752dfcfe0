package cli

import (
	"math"
	"os"
	"runtime/debug"
	"testing"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

func TestProgramKeepsTheHeapWithinItsMemory(t *testing.T) {
	args, limit := os.Args, debug.SetMemoryLimit(-1)
	t.Cleanup(func() {
		os.Args = args
		debug.SetMemoryLimit(limit)
	})
	t.Setenv("DISPLAY", ":0")
	os.Args = []string{"unroll"}
	limitInWindow := func(given int64) (found int64) {
		debug.SetMemoryLimit(given)
		Main(Platform{Window: func(workspace.Launch) error {
			found = debug.SetMemoryLimit(-1)
			return nil
		}})
		return found
	}

	memory := compute.MemoryLimit()
	if got := limitInWindow(math.MaxInt64); got < memory/2 || got > memory/10*9 {
		t.Errorf("the soft limit is %d, with %d bytes of memory", got, memory)
	}
	if got := limitInWindow(memory / 2); got != memory/2 {
		t.Errorf("the user's limit of %d became %d", memory/2, got)
	}
}
