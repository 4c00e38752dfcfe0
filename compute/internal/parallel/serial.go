package parallel

import "context"

// InOrder is For on the caller's goroutine alone, for a loop whose chunks depend on those before.
func InOrder(ctx context.Context, n, grain int, body func(lo, hi int)) error {
	for lo := 0; lo < n && ctx.Err() == nil; lo += grain {
		body(lo, min(lo+grain, n))
	}
	return ctx.Err()
}

// Aside waits for work that cannot be interrupted. After a cancel it returns at
// once and leaves work to finish unseen, so work must change nothing that it shares.
// A panic in work becomes the error.
func Aside[T any](ctx context.Context, work func() T) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() { done <- For(ctx, 1, 1, func(_, _ int) { value = work() }) }()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		return value, err
	}
}
