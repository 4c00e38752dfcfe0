// Package parallel runs long loops in chunks between which a cancel stops them,
// and spreads them over the processor's cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body on each chunk [lo, hi) of grain indices in [0, n), and stops
// between chunks once ctx is cancelled. Chunks do not depend on the number of
// cores, so sums that are kept per chunk are reproducible.
func For(ctx context.Context, n, grain int, body func(lo, hi int)) error {
	return ForWith(ctx, n, grain, func() struct{} { return struct{}{} },
		func(_ struct{}, lo, hi int) { body(lo, hi) })
}

// ForWith is For with scratch space: each goroutine calls newScratch once and
// hands the result to all its chunks. A panic in either function becomes the error.
func ForWith[S any](ctx context.Context, n, grain int, newScratch func() S, body func(scratch S, lo, hi int)) error {
	if n == 0 {
		return ctx.Err()
	}
	chunks := Chunks(n, grain)
	var (
		next    atomic.Int64
		failure atomic.Pointer[error]
		group   sync.WaitGroup
	)
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, new(fmt.Errorf("internal error: %v", cause)))
			}
		}()
		scratch := newScratch()
		for ctx.Err() == nil && failure.Load() == nil {
			chunk := int(next.Add(1)) - 1
			if chunk >= chunks {
				return
			}
			body(scratch, chunk*grain, min(n, (chunk+1)*grain))
		}
	}
	for range min(chunks, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}

// Chunks is the number of chunks that For makes. The one that starts at lo is number lo/grain.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }
