package memo

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestConcurrentCallersShareOneComputation(t *testing.T) {
	var (
		cache Cache[int, int]
		calls atomic.Int64
		group sync.WaitGroup
	)
	for range 20 {
		group.Go(func() {
			got, err := cache.Get(t.Context(), 7, func() (int, error) { calls.Add(1); return 49, nil })
			if got != 49 || err != nil {
				t.Errorf("got %d, %v", got, err)
			}
		})
	}
	group.Wait()
	if calls.Load() != 1 {
		t.Errorf("computed %d times", calls.Load())
	}
}

func TestFailureIsNotKept(t *testing.T) {
	var cache Cache[int, int]
	if _, err := cache.Get(t.Context(), 1, func() (int, error) { return 0, context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
	if got, err := cache.Get(t.Context(), 1, func() (int, error) { return 5, nil }); got != 5 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	var cache Cache[int, int]
	for key := 1; key <= capacity; key++ {
		for _, k := range []int{0, key} {
			if _, err := cache.Get(t.Context(), k, func() (int, error) { return k, nil }); err != nil {
				t.Fatal(err)
			}
		}
	}
	kept := map[int]bool{}
	cache.Each(func(key, _ int) { kept[key] = true })
	if len(kept) != capacity || !kept[0] || kept[1] {
		t.Errorf("kept %v", kept)
	}
}
