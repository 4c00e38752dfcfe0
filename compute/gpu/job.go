//go:build cgo

package gpu

import (
	"context"
	"fmt"
	"reflect"

	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/shaders/device"
)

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

// do runs f on the device's thread.
func (j *job) do(f func() error) {
	if j.fail(j.ctx.Err()); j.err == nil {
		j.err = j.gl.Do(f)
	}
}

// reserve fails unless that many bytes are free. Drivers cannot be left to say
// so, since they would rather page to the host's memory.
func (j *job) reserve(what string, bytes int) {
	const advice = "use fewer rows, or --backend cpu"
	if bytes <= poolBytes {
		return
	}
	j.do(func() error {
		free, known := j.gl.Info().FreeMemory()
		if !known { // such devices mostly share the host's memory
			return memory.Check(what, int64(bytes), advice)
		}
		if free += j.pool.bytes; bytes > free {
			return fmt.Errorf("%w: %s needs about %.1f GB, but %.1f GB is free; %s",
				device.ErrOutOfMemory, what, float64(bytes)/1e9, float64(free)/1e9, advice)
		}
		return nil
	})
}

// perPage is how many things of the given size go in a buffer. It is at least one, which buffer may then refuse.
func (j *job) perPage(bytes int) int { return max(1, j.pageBytes/bytes) }

// buffer returns device memory of undefined contents, which lasts until finish.
func (j *job) buffer(bytes int) (b *device.Buffer) {
	if bytes > j.pageBytes {
		j.fail(fmt.Errorf("%w: this needs a buffer of %d MB, above its limit of %d MB; use --backend cpu",
			device.ErrOutOfMemory, bytes>>20, j.pageBytes>>20))
	}
	j.do(func() (err error) {
		if b, err = j.pool.get(max(bytes, 16)); err == nil {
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
		return nil
	})
	j.buffers = nil
}

func (j *job) fill(b *device.Buffer, word uint32) {
	j.do(func() error { b.Fill(word); return nil })
}

func write[T any](j *job, b *device.Buffer, at int, src []T) {
	j.do(func() error { device.Write(b, at, src); return nil })
}

func read[T any](j *job, b *device.Buffer, at int, dst []T) {
	j.do(func() error { device.Read(b, at, dst); return nil })
}

// upload returns a buffer that holds a copy of src.
func upload[T any](j *job, src []T) *device.Buffer {
	b := j.buffer(len(src) * int(reflect.TypeFor[T]().Size()))
	write(j, b, 0, src)
	return b
}
