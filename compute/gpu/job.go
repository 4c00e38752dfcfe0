//go:build cgo

package gpu

import (
	"context"
	"errors"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/shaders/device"
)

// quadBytes is the size of a vec4, the unit in which shaders move data.
const quadBytes = 16

// job is one call's use of the device. It keeps its first error, a cancel
// included, and skips every step after it. One goroutine uses it at a time.
type job struct {
	*Backend
	ctx     context.Context
	err     error
	buffers []*device.Buffer
}

func (b *Backend) newJob(ctx context.Context) *job { return &job{Backend: b, ctx: ctx, err: ctx.Err()} }

func (j *job) fail(err error) {
	if j.err == nil {
		j.err = err
	}
}

// ok reports whether the job may go on.
func (j *job) ok() bool {
	j.fail(j.ctx.Err())
	return j.err == nil
}

// do runs f on the device's thread.
func (j *job) do(f func() error) {
	if j.ok() {
		j.err = j.gl.Do(f)
	}
}

// reserve fails unless that many bytes are free. Drivers cannot be left to say
// so, since they would rather page to the host's memory.
func (j *job) reserve(what string, bytes int) {
	if bytes <= poolBytes {
		return
	}
	j.do(func() error {
		free, known := j.gl.Info().FreeMemory()
		if !known { // Such devices mostly share the host's memory.
			return memory.Check(what, int64(bytes), advice.FewerRows, advice.UseCPU)
		}
		if free += j.pool.bytes; bytes > free {
			return advice.TooLarge.Errorf("%w: %s needs about %.1f GB, but %.1f GB is free",
				device.ErrOutOfMemory, what, float64(bytes)/1e9, float64(free)/1e9).Try(advice.FewerRows, advice.UseCPU)
		}
		return nil
	})
}

// perPage is how many things of the given size go in a buffer. It is at least one, which buffer may then refuse.
func (j *job) perPage(bytes int) int { return max(1, j.pageBytes/bytes) }

// buffer returns device memory of undefined contents, which lasts until finish.
func (j *job) buffer(bytes int) (b *device.Buffer) {
	if bytes > j.pageBytes {
		j.fail(advice.TooLarge.Errorf("%w: this needs a buffer of %d MB, above its limit of %d MB",
			device.ErrOutOfMemory, bytes>>20, j.pageBytes>>20).Try(advice.UseCPU))
	}
	j.do(func() (err error) {
		if b, err = j.pool.get(groups(bytes, quadBytes) * quadBytes); err == nil {
			j.buffers = append(j.buffers, b)
		}
		return err
	})
	return b
}

// finish gives up the job's buffers.
func (j *job) finish() {
	if len(j.buffers) == 0 {
		return
	}
	// This fails only on a closed device, whose buffers are gone already.
	_ = j.gl.Do(func() error {
		for _, b := range j.buffers {
			j.pool.put(b)
		}
		if errors.Is(j.err, device.ErrOutOfMemory) { // Some buffers may have no memory behind them.
			j.pool.trim(0)
		}
		return nil
	})
	j.buffers = nil
}

// fill sets every word of a buffer.
func (j *job) fill(b *device.Buffer, word int) {
	const threads, cost = 256, 64 // Writing four words takes as long as that many operations.
	if k := j.kernel(variant{name: "fill", threads: threads}); j.ok() {
		quads := b.Size() / quadBytes
		j.run(k, groups(quads, threads), threads*cost, device.Uniforms{"count": quads, "word": word}, b)
	}
}
