//go:build cgo

package gpu

import (
	"iter"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/shaders/device"
)

// readback carries results for all pairs of two sets to the host, a block at a time.
type readback[T uint32 | float32] struct {
	*job
	left, right   *rowSet
	height, width int // These count the tiles of a block.
	tileWords     int
	buffer        *device.Buffer
	words         []T
}

func newReadback[T uint32 | float32](j *job, left, right *rowSet, tileWords int) *readback[T] {
	const blockBytes = 16 << 20
	tiles := max(1, min(blockBytes, j.pageBytes)/(4*tileWords))
	r := &readback[T]{job: j, left: left, right: right, tileWords: tileWords}
	r.height = min(left.tiles, j.band, tiles)
	r.width = min(right.tiles, tiles/r.height)
	r.words = make([]T, r.height*r.width*tileWords)
	r.buffer = j.buffer(4 * len(r.words))
	return r
}

// blocks yields the blocks until the job fails, and reports them as a stage.
func (r *readback[T]) blocks(name string) iter.Seq2[span, span] {
	return func(yield func(left, right span) bool) {
		stage := progress.Start(r.ctx, name, r.left.tiles*r.right.tiles)
		for left := range r.left.spans(0, r.left.tiles, r.height) {
			for right := range r.right.spans(0, r.right.tiles, r.width) {
				if r.err != nil || !yield(left, right) {
					return
				}
				stage.Add((left.hi - left.lo) * (right.hi - right.lo))
			}
		}
	}
}

// eachRow reads a block that is stored row by row, and visits its real rows on all cores.
func (r *readback[T]) eachRow(left, right span, visit func(row int, words []T)) {
	first, stride := left.lo*r.tile, (right.hi-right.lo)*r.tileWords/r.tile
	count := min(left.hi*r.tile, r.left.count) - first
	if read(r.job, r.buffer, 0, r.words[:count*stride]); r.err != nil {
		return
	}
	r.err = parallel.For(r.ctx, count, 8, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(first+i, r.words[i*stride:][:stride])
		}
	})
}
