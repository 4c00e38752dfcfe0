package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

func TestForVisitsEachIndexOnce(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		n, grain := rapid.IntRange(0, 300).Draw(rt, "n"), rapid.IntRange(1, 40).Draw(rt, "grain")
		visits := make([]int, n)
		err := For(t.Context(), n, grain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				visits[i]++
			}
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			rt.Fatalf("visits %v, error %v", visits, err)
		}
	})
}

func TestForStopsAfterCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	const n = 100_000
	var calls atomic.Int64
	err := For(ctx, n, 1, func(_, _ int) {
		calls.Add(1)
		cancel()
	})
	if !errors.Is(err, context.Canceled) || calls.Load() == n {
		t.Fatalf("%d calls, error %v", calls.Load(), err)
	}
}

func TestForReturnsPanicAsError(t *testing.T) {
	err := For(t.Context(), 10, 1, func(_, _ int) { panic("broken chunk") })
	if err == nil || !strings.Contains(err.Error(), "broken chunk") {
		t.Fatalf("error %v", err)
	}
}
