package memory

import (
	"errors"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

func TestCheckRefusesOnlyWhatCannotFit(t *testing.T) {
	if err := Check("a modest job", 64<<20, advice.FewerRows); err != nil {
		t.Errorf("64 MiB refused: %v", err)
	}
	err := Check("a huge job", 2e15, advice.UseLandmarks)
	if _, ok := errors.AsType[*advice.Error](err); !ok {
		t.Fatalf("2 PB gave %v", err)
	}
	for _, part := range []string{"a huge job", "2000000.00 GB", "with landmarks"} {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

var softLimitAtStart = debug.SetMemoryLimit(-1)

func TestCheckLeavesTheCollectorsLimitAlone(t *testing.T) {
	if err := Check("a huge job", 2e15, advice.UseLandmarks); err == nil {
		t.Fatal("2 PB fitted")
	}
	if now := debug.SetMemoryLimit(-1); now != softLimitAtStart {
		t.Errorf("the soft limit went from %d to %d", softLimitAtStart, now)
	}
}
