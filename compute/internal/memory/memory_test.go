package memory

import (
	"errors"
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
