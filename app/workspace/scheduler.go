package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unroll-app/unroll/compute"
)

// Scheduler runs work on other goroutines, and brings the outcomes back to the workspace's.
type Scheduler struct {
	// Jobs are the running pieces of work that have a title.
	Jobs []*Job

	notices Notices
	// now is the time of the last Update.
	now     time.Time
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	// busy counts the goroutines that have yet to report back.
	busy int

	wake   func()
	posted chan struct{}
	mu     sync.Mutex
	inbox  []func()
}

func newScheduler(wake func()) *Scheduler {
	s := &Scheduler{now: time.Now(), wake: wake, posted: make(chan struct{}, 1)}
	s.notices.now = &s.now
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// Idle reports whether no work is running.
func (s *Scheduler) Idle() bool { return s.busy == 0 }

// Post has the workspace's goroutine run do. It may be called from any goroutine.
func (s *Scheduler) Post(do func()) {
	s.mu.Lock()
	s.inbox = append(s.inbox, do)
	s.mu.Unlock()
	select {
	case s.posted <- struct{}{}:
	default:
	}
	if s.wake != nil {
		s.wake()
	}
}

// deliver sets the clock, runs what has been posted, and reports whether there was anything.
func (s *Scheduler) deliver(now time.Time) bool {
	s.now = now
	s.mu.Lock()
	inbox := s.inbox
	s.inbox = nil
	s.mu.Unlock()
	for _, do := range inbox {
		do()
	}
	return len(inbox) > 0
}

// Job is a piece of work on another goroutine.
type Job struct {
	Title string

	ctx      context.Context
	cancel   context.CancelFunc
	progress atomic.Pointer[progress]
	// A job that is watched by a view keeps its newest draft.
	watched atomic.Bool
	draft   atomic.Pointer[draft]
}

type progress struct {
	stage string
	done  float64
}

// Cancel asks the job to stop, and drops its result. A nil job is allowed.
func (j *Job) Cancel() {
	if j != nil {
		j.cancel()
	}
}

// Progress returns the stage that the engine is in, if any, and the fraction of it that is done.
func (j *Job) Progress() (stage string, done float64) {
	if p := j.progress.Load(); p != nil {
		return p.stage, p.done
	}
	return "", 0
}

type jobKey struct{}

// Report sets the progress of the job that was given ctx, for work that is no stage of the engine.
func Report(ctx context.Context, done float64) {
	if job, ok := ctx.Value(jobKey{}).(*Job); ok {
		job.progress.Store(&progress{done: done})
	}
}

// Go runs work off the frame loop, and then done on it. An error or a panic
// shows in the window instead. A job with a title shows there too, with Cancel.
// work must not touch the workspace; a Sample or a Result's Embedding is safe to read.
func Go[T any](s *Scheduler, title string, work func(context.Context) (T, error), done func(T)) *Job {
	var job *Job
	job = start(s, work, func(value T, err error) {
		s.Jobs = slices.DeleteFunc(s.Jobs, func(j *Job) bool { return j == job })
		if err == nil {
			done(value)
		} else if !errors.Is(err, context.Canceled) {
			s.notices.Fail(err)
		}
	})
	if job.Title = title; title != "" {
		s.Jobs = append(s.Jobs, job)
	}
	return job
}

// start runs work on a new goroutine, and hands its outcome to the workspace's.
func start[T any](s *Scheduler, work func(context.Context) (T, error), finish func(T, error)) *Job {
	job := new(Job)
	job.ctx, job.cancel = context.WithCancel(s.ctx)
	ctx := compute.WithProgress(context.WithValue(job.ctx, jobKey{}, job), func(stage string, done float64) { job.progress.Store(&progress{stage, done}) })
	s.busy++
	s.workers.Go(func() {
		value, err := Guard(func() (T, error) { return work(ctx) })
		s.Post(func() {
			if s.busy--; ctx.Err() != nil {
				err = ctx.Err()
			}
			job.cancel()
			finish(value, err)
		})
	})
	return job
}

// Guard calls work, and turns a panic into an error.
func Guard[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// Derived is a value that is computed in the background from a key, when a panel first asks for it.
type Derived[K comparable, V any] struct {
	key   K
	job   *Job
	value V
	err   error
	ready bool
}

// Last returns the last value that was ready, and starts nothing.
func (d *Derived[K, V]) Last() V { return d.value }

// Running reports whether the work has begun and not ended.
func (d *Derived[K, V]) Running() bool { return d.job != nil && !d.ready && d.err == nil }

// Reset cancels any work, and lets go of the key and the value.
func (d *Derived[K, V]) Reset() {
	d.job.Cancel()
	*d = Derived[K, V]{}
}

// Get starts work, and cancels any earlier work, if the key is new. Until the
// value is ready it returns the last one. A failure is returned, not shown.
func (d *Derived[K, V]) Get(s *Scheduler, key K, work func(context.Context) (V, error)) (value V, ready bool, err error) {
	if d.job == nil || key != d.key {
		d.job.Cancel()
		d.key, d.ready, d.err = key, false, nil
		var job *Job
		job = start(s, work, func(value V, err error) {
			if d.job == job {
				d.value, d.ready, d.err = value, err == nil, err
			}
		})
		d.job = job
	}
	return d.value, d.ready, d.err
}
