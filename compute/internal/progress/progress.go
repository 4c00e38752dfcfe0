// Package progress carries a listener in a context, so that any stage can
// report how far it is without a parameter of its own.
package progress

import (
	"context"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"
)

// Listener hears the name of the running stage and the fraction of it that is
// done. It may be called from several goroutines at once and must not block.
type Listener func(stage string, done float64)

type key struct{}

// With returns a context whose stages report to l. A nil l silences them.
func With(ctx context.Context, l Listener) context.Context {
	return context.WithValue(ctx, key{}, l)
}

// Stage counts the finished work of one stage.
type Stage struct {
	name     string
	total    float64
	done     atomic.Int64
	listener Listener
}

// Start announces a stage with total units of work.
func Start(ctx context.Context, name string, total int) *Stage {
	listener, _ := ctx.Value(key{}).(Listener)
	s := &Stage{name: name, total: float64(max(total, 1)), listener: listener}
	s.Add(0)
	return s
}

// Add records n more finished units.
func (s *Stage) Add(n int) {
	if s.listener != nil {
		s.listener(s.name, min(1, float64(s.done.Add(int64(n)))/s.total))
	}
}

type positionsKey struct{}

// WithPositions returns a context under which an iterative method calls show with its positions so far.
func WithPositions(ctx context.Context, show func(coords *mat.Dense)) context.Context {
	return context.WithValue(ctx, positionsKey{}, show)
}

// Positions returns what WithPositions was given, or nil.
func Positions(ctx context.Context) func(coords *mat.Dense) {
	show, _ := ctx.Value(positionsKey{}).(func(*mat.Dense))
	return show
}

// Silenced keeps the small embeddings behind a score or a trial from reporting as if they were the user's.
func Silenced(ctx context.Context) context.Context { return WithPositions(With(ctx, nil), nil) }
