package cache

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

// size is what each test entry costs, with the overhead.
const size = 10 * overhead

// put computes an entry that depends on some others, which it computes too.
func put(ctx context.Context, c *Cache, key int, inputs ...int) {
	_, _ = c.Get(ctx, key, func(ctx context.Context) (any, int64, error) {
		for _, input := range inputs {
			put(ctx, c, input)
		}
		return key, size - overhead, nil
	})
}

func wantKept(t *testing.T, c *Cache, want map[int]bool) {
	t.Helper()
	for key, kept := range want {
		if got := c.Find(key) != nil; got != kept {
			t.Errorf("%d is kept: %t, want %t", key, got, kept)
		}
	}
}

func TestConcurrentCallersShareOneComputation(t *testing.T) {
	var (
		c     = New(DefaultBudget)
		calls atomic.Int64
		group sync.WaitGroup
	)
	for range 20 {
		group.Go(func() {
			got, err := c.Get(t.Context(), 7, func(context.Context) (any, int64, error) { calls.Add(1); return 49, 0, nil })
			if got != 49 || err != nil {
				t.Errorf("got %d, %v", got, err)
			}
		})
	}
	if group.Wait(); calls.Load() != 1 {
		t.Errorf("computed %d times", calls.Load())
	}
}

func TestFailureIsNotKept(t *testing.T) {
	c := New(DefaultBudget)
	if _, err := c.Get(t.Context(), 1, func(context.Context) (any, int64, error) { return 0, 0, context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
	if put(t.Context(), c, 1); c.Find(1) != 1 {
		t.Errorf("got %v", c.Find(1))
	}
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	c := New(3 * size)
	for _, key := range []int{1, 2, 3, 1, 4} {
		put(t.Context(), c, key)
	}
	wantKept(t, c, map[int]bool{1: true, 2: false, 3: true, 4: true})
}

func TestWhatIsHeldStaysWithItsInputs(t *testing.T) {
	c := New(0)
	c.Hold(map[*Cache][]any{c: {1}})
	put(t.Context(), c, 1, 2)
	put(t.Context(), c, 3)
	put(t.Context(), c, 4)
	wantKept(t, c, map[int]bool{1: true, 2: true, 3: false, 4: true})
	c.Hold(nil)
	wantKept(t, c, map[int]bool{1: false, 2: false})
}

func TestDropTakesAllThatDependsOnAnEntry(t *testing.T) {
	c := New(DefaultBudget)
	var scope *Cache
	_, _ = c.Get(t.Context(), 1, func(ctx context.Context) (any, int64, error) {
		put(ctx, c, 0)
		scope = c.Scope(ctx)
		return 1, 0, nil
	})
	put(t.Context(), scope, 2)
	put(t.Context(), c, 3)
	wantKept(t, c, map[int]bool{2: false})
	c.Drop(func(key any) bool { return key == 0 })
	wantKept(t, c, map[int]bool{0: false, 1: false, 3: true})
	wantKept(t, scope, map[int]bool{2: false})
}

// Entries from 10 depend on one below 10. The newest and its input stay under any budget.
func TestTheBudgetBoundsAllThatIsKeptAlive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		room := rapid.IntRange(0, 12).Draw(t, "room")
		c := New(int64(room) * size)
		for _, key := range rapid.SliceOf(rapid.IntRange(10, 40)).Draw(t, "keys") {
			put(t.Context(), c, key, key%10)
			kept := 0
			for other := range 41 {
				if c.Find(other) == nil {
					continue
				}
				if kept++; c.Find(other%10) == nil {
					t.Fatalf("%d outlived its input", other)
				}
			}
			if kept > max(room, 2) || c.Find(key) == nil {
				t.Fatalf("%d entries are kept in room for %d, or not the newest", kept, room)
			}
		}
	})
}

func TestDataBeyondTheBudgetKeepsItsStages(t *testing.T) {
	c := New(2 * size)
	var stages *Cache
	_, _ = c.Get(t.Context(), "data", func(ctx context.Context) (any, int64, error) {
		stages = c.Scope(ctx)
		return stages, 100 * size, nil
	})
	for key := range 3 {
		put(t.Context(), stages, key)
	}
	wantKept(t, stages, map[int]bool{0: false, 1: true, 2: true})

	c.MakeRoom(1000)
	put(t.Context(), stages, 3)
	wantKept(t, stages, map[int]bool{1: true, 2: true, 3: true})
}
