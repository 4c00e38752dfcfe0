// Package memo remembers the latest results of a costly stage by their inputs.
package memo

import (
	"context"
	"slices"
	"sync"
)

// capacity is the number of results that a Cache keeps.
const capacity = 12

// Cache is safe for concurrent use, and its zero value is empty.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries []*entry[K, V] // the most recently used comes last
}

type entry[K comparable, V any] struct {
	key   K
	done  chan struct{}
	value V
	valid bool
}

// Get returns the value for key, calling compute only if no other caller has
// done so or is doing so. Errors are not kept: when one caller is cancelled, the
// next one that waits takes over.
func (c *Cache[K, V]) Get(ctx context.Context, key K, compute func() (V, error)) (V, error) {
	for {
		e, mine := c.claim(key)
		if mine {
			return c.fill(e, compute)
		}
		select {
		case <-e.done:
			if e.valid {
				return e.value, nil
			}
		case <-ctx.Done():
			var none V
			return none, ctx.Err()
		}
	}
}

// Each calls visit on every finished result.
func (c *Cache[K, V]) Each(visit func(K, V)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.entries {
		if e.valid {
			visit(e.key, e.value)
		}
	}
}

func (c *Cache[K, V]) claim(key K) (e *entry[K, V], mine bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.entries, func(e *entry[K, V]) bool { return e.key == key }); i >= 0 {
		e = c.entries[i]
		c.entries = append(slices.Delete(c.entries, i, i+1), e)
		return e, false
	}
	if len(c.entries) == capacity {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	e = &entry[K, V]{key: key, done: make(chan struct{})}
	c.entries = append(c.entries, e)
	return e, true
}

func (c *Cache[K, V]) fill(e *entry[K, V], compute func() (V, error)) (value V, err error) {
	valid := false
	defer func() { // also after a panic, or waiters would hang
		c.mu.Lock()
		defer c.mu.Unlock()
		e.value, e.valid = value, valid
		if !valid {
			c.entries = slices.DeleteFunc(c.entries, func(other *entry[K, V]) bool { return other == e })
		}
		close(e.done)
	}()
	value, err = compute()
	valid = err == nil
	return value, err
}
