package huge

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestClaimGivesZerosUnlessCancelled(t *testing.T) {
	const n = 3_000_001
	if s, err := Claim[float64](t.Context(), n); err != nil || len(s) != n || slices.Max(s) != 0 || slices.Min(s) != 0 {
		t.Errorf("got %d values, error %v", len(s), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Claim[float64](ctx, n); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancel gave the error %v", err)
	}
}
