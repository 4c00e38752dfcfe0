package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestInOrderStopsAfterTheChunkThatCancels(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var ends []int
	err := InOrder(ctx, 100, 10, func(_, hi int) {
		if ends = append(ends, hi); hi == 30 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(ends, []int{10, 20, 30}) {
		t.Errorf("chunks ended at %v, with error %v", ends, err)
	}
}

func TestAside(t *testing.T) {
	if got, err := Aside(t.Context(), func() int { return 7 }); got != 7 || err != nil {
		t.Errorf("got %d, error %v", got, err)
	}
	if _, err := Aside(t.Context(), func() int { panic("broken") }); err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("a panic gave the error %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stuck := make(chan int)
	defer close(stuck)
	if _, err := Aside(ctx, func() int { cancel(); return <-stuck }); !errors.Is(err, context.Canceled) {
		t.Errorf("work that never ends gave the error %v", err)
	}
}
