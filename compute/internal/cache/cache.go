// Package cache keeps the results of costly stages by their inputs, within a budget in bytes.
//
// A stage that asks for another while it runs depends on it. An entry is never
// dropped before those that depend on it, so the budget counts all that they keep alive.
package cache

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// DefaultBudget bounds the bytes that are kept beyond those in use.
const DefaultBudget = 384 << 20

// overhead is what the smallest entry costs, in bytes.
const overhead = 1 << 10

// Cache is one set of keys in a store that it may share with others. It is safe
// for concurrent use. A nil Cache keeps nothing.
type Cache struct {
	*store
	owner *entry // All entries of this Cache depend on it. It may be nil.
}

type store struct {
	mu      sync.Mutex
	budget  int64
	entries map[address]*entry
	order   []*entry // The most recently used comes last.
	held    map[*Cache][]any
}

type address struct {
	scope *Cache
	key   any
}

type entry struct {
	address
	inputs []*entry
	done   chan struct{}
	ready  bool
	value  any
	bytes  int64
}

// running is the context key of the entry that is being computed.
type running struct{ *store }

// New returns an empty cache.
func New(budget int64) *Cache {
	return &Cache{store: &store{budget: budget, entries: map[address]*entry{}}}
}

// ForRows returns a cache for data that shares none.
func ForRows(n int) *Cache {
	c := New(DefaultBudget)
	c.MakeRoom(n)
	return c
}

// MakeRoom raises the budget so that one embedding of so many rows and its diagnosis never repeat a stage.
func (c *Cache) MakeRoom(rows int) {
	const perRow = 2 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	c.budget = max(c.budget, perRow*int64(rows))
}

// Scope returns a cache with its own keys and c's budget, for the stages that belong to the value that is being computed under ctx.
func (c *Cache) Scope(ctx context.Context) *Cache {
	owner, _ := ctx.Value(running{c.store}).(*entry)
	return &Cache{c.store, owner}
}

// Get is Cache.Get for values of one type, which size measures in bytes.
func Get[V any](ctx context.Context, c *Cache, key any, size func(V) int64, compute func(context.Context) (V, error)) (V, error) {
	found, err := c.Get(ctx, key, func(ctx context.Context) (any, int64, error) {
		value, err := compute(ctx)
		if err != nil {
			return nil, 0, err
		}
		return value, size(value), nil
	})
	value, _ := found.(V)
	return value, err
}

// Get returns the value for a comparable key. It calls compute only if no other caller has done
// so or is doing so. Errors are not kept: when one caller is cancelled, the next one takes over.
func (c *Cache) Get(ctx context.Context, key any, compute func(context.Context) (value any, bytes int64, err error)) (any, error) {
	if c == nil {
		value, _, err := compute(ctx)
		return value, err
	}
	for {
		e, isNew := c.claim(ctx, key)
		if isNew {
			return c.fill(ctx, e, compute)
		}
		select {
		case <-e.done:
			if e.ready {
				return e.value, nil
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Find returns the value for a key, or nil if it has not been computed.
func (c *Cache) Find(key any) any {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[address{c, key}]; e != nil {
		return e.value
	}
	return nil
}

// Hold says which keys are in use, in each cache that shares c's budget, and replaces the last
// such list. They and their inputs stay, whatever their size, and cost nothing of the budget.
func (c *Cache) Hold(keys map[*Cache][]any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held = keys
	c.trim(nil)
}

// Drop forgets the entries whose keys match, in all caches that share c's budget, and all that depend on them.
func (c *Cache) Drop(match func(key any) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var stale func(*entry) bool
	stale = func(e *entry) bool { return match(e.key) || slices.ContainsFunc(e.inputs, stale) }
	c.remove(stale)
}

// claim finds or adds a key's entry, and notes that the stage which runs under ctx depends on it.
func (c *Cache) claim(ctx context.Context, key any) (e *entry, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := address{c, key}
	if e = c.entries[at]; e == nil {
		e, isNew = &entry{address: at, done: make(chan struct{})}, true
		if c.owner != nil {
			e.inputs = []*entry{c.owner}
		}
		c.entries[at] = e
	}
	c.touch(e)
	if user, ok := ctx.Value(running{c.store}).(*entry); ok && user != c.owner && !slices.Contains(user.inputs, e) {
		user.inputs = append(user.inputs, e)
	}
	return e, isNew
}

func (s *store) fill(ctx context.Context, e *entry, compute func(context.Context) (any, int64, error)) (value any, err error) {
	var bytes int64
	succeeded := false
	defer func() { // This runs after a panic too, or those who wait would hang.
		s.mu.Lock()
		defer s.mu.Unlock()
		defer close(e.done)
		if !succeeded {
			s.remove(func(other *entry) bool { return other == e })
		} else if e.value, e.bytes, e.ready = value, overhead+bytes, true; s.entries[e.address] == e {
			s.touch(e)
			s.trim(e)
		}
	}()
	value, bytes, err = compute(context.WithValue(ctx, running{s}, e))
	succeeded = err == nil
	return value, err
}

func (s *store) touch(e *entry) {
	s.order = append(slices.DeleteFunc(s.order, func(other *entry) bool { return other == e }), e)
}

func (s *store) remove(match func(*entry) bool) {
	s.order = slices.DeleteFunc(s.order, match)
	maps.DeleteFunc(s.entries, func(_ address, e *entry) bool { return match(e) })
}

// trim keeps what is held or running, and then the most recent entries that fit the budget.
// A fresh entry stays whatever its size, so that its caller can go on to the next stage. The owner
// of its scope is in use, and costs nothing: large data would otherwise leave no room for its own stages.
func (s *store) trim(fresh *entry) {
	kept := make(map[*entry]bool, len(s.order))
	// keep marks an entry and its inputs, and returns the bytes of those that were not marked yet.
	var keep func(*entry) int64
	keep = func(e *entry) (bytes int64) {
		if e == nil || kept[e] {
			return 0
		}
		kept[e] = true
		for _, input := range e.inputs {
			bytes += keep(input)
		}
		return bytes + e.bytes
	}
	keepInUse := func() (spent int64) {
		clear(kept)
		for scope, keys := range s.held {
			for _, key := range keys {
				keep(s.entries[address{scope, key}])
			}
		}
		for _, e := range s.order {
			if !e.ready {
				keep(e)
			}
		}
		if fresh != nil {
			keep(fresh.scope.owner)
		}
		return keep(fresh)
	}
	spent := keepInUse()
	for i, e := range slices.Backward(s.order) {
		if spent += keep(e); spent > s.budget {
			// That entry did not fit, so only the later ones are marked again.
			keepInUse()
			for _, later := range s.order[i+1:] {
				keep(later)
			}
			s.remove(func(e *entry) bool { return !kept[e] })
			return
		}
	}
}
