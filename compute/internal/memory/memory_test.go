package memory

import (
	"errors"
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheckRefusesOnlyWhatCannotFit(t *testing.T) {
	if err := Check("a modest job", 64<<20, "use less"); err != nil {
		t.Errorf("64 MiB refused: %v", err)
	}
	err := Check("a huge job", 2e15, "use landmarks")
	if _, ok := errors.AsType[*Error](err); !ok {
		t.Fatalf("2 PB gave %v", err)
	}
	for _, part := range []string{"a huge job", "2000000.00 GB", "use landmarks"} {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

var softLimitAtStart = debug.SetMemoryLimit(-1)

func TestCheckLeavesTheCollectorsLimitAlone(t *testing.T) {
	if err := Check("a huge job", 2e15, "use landmarks"); err == nil {
		t.Fatal("2 PB fitted")
	}
	if now := debug.SetMemoryLimit(-1); now != softLimitAtStart {
		t.Errorf("the soft limit went from %d to %d", softLimitAtStart, now)
	}
}
