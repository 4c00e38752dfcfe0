//go:build cgo

package gpu

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/shaders/device"
)

// rowSet is a table on the device, in tiles of rows that are spread over pages.
type rowSet struct {
	*layout
	count, tiles int
	// order lists the table's rows as they are stored; nil keeps their own order.
	order  []int
	states []rowState
	pages  []*page
}

// page is a run of tiles whose buffers are all within the device's limit.
type page struct {
	first, tiles          int
	values, states, lists *device.Buffer
}

// span is the tiles from lo up to hi of a set, which lie in one page.
type span struct {
	*page
	lo, hi int
}

// store uploads x, in pages that can also hold a list of listBytes for each row.
func (j *job) store(l *layout, x *mat.Dense, order []int, listBytes int) *rowSet {
	s := &rowSet{layout: l, count: x.RawMatrix().Rows, order: order}
	s.tiles = groups(s.count, j.tile)
	s.states = slices.Repeat([]rowState{padding}, s.tiles*j.tile)
	if j.Software() && l.slabs() > llvmpipeLoops/4 {
		j.fail(advice.TooLarge.Errorf("these rows are too long for a software rasteriser").Try(advice.UseCPU))
	}
	tileFloats := l.slabs() * slab * j.tile
	j.reserve("this table", s.tiles*(4*tileFloats+listBytes*j.tile))
	perPage := j.perPage(max(4*tileFloats, listBytes*j.tile))
	for first := 0; first < s.tiles && j.err == nil; first += perPage {
		p := &page{first: first, tiles: min(perPage, s.tiles-first)}
		if p.values = j.buffer(4 * tileFloats * p.tiles); j.err == nil {
			j.err = j.pack(s, p, x)
		}
		if listBytes > 0 {
			p.lists = j.buffer(listBytes * j.tile * p.tiles)
		}
		s.pages = append(s.pages, p)
	}
	return s
}

// pack fills a page. Each core converts a slot's worth of strips while the device
// fetches another's. Rows past the end hold finite leftovers, which nothing uses.
func (j *job) pack(s *rowSet, p *page, x *mat.Dense) error {
	strips, stripFloats := p.tiles*j.tile/strip, s.slabs()*slab*strip
	grain := max(1, slotBytes/(4*stripFloats))
	failures := make([]error, groups(strips, grain))
	newStrip := func() []float32 { return make([]float32, stripFloats) }
	err := parallel.ForWith(j.ctx, strips, grain, newStrip, func(values []float32, lo, hi int) {
		failures[lo/grain] = j.send(p.values, 4*lo*stripFloats, func(yield func([]byte) bool) {
			for at := lo; at < hi; at++ {
				first := p.first*j.tile + at*strip
				for i := range min(strip, s.count-first) {
					s.states[first+i] = s.put(values[i:], x.RawRowView(s.row(first+i)))
				}
				if !yield(bytesOf(values)) {
					return
				}
			}
		})
	})
	return cmp.Or(err, cmp.Or(failures...))
}

// storeStates uploads the rows' bounds and limits, which only searches use.
func (j *job) storeStates(s *rowSet) {
	for _, p := range s.pages {
		p.states = upload(j, s.states[p.first*j.tile:][:p.tiles*j.tile])
	}
}

// row returns the table's number for a stored row.
func (s *rowSet) row(stored int) int {
	if s.order == nil {
		return stored
	}
	return s.order[stored]
}

// spans cuts the tiles from lo up to hi at the ends of pages, and into runs of at most longest.
func (s *rowSet) spans(lo, hi, longest int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for _, p := range s.pages {
			end := min(hi, p.first+p.tiles)
			for at := max(lo, p.first); at < end; at += longest {
				if !yield(span{p, at, min(at+longest, end)}) {
					return
				}
			}
		}
	}
}

// tileKernel compiles a shader that includes tile.glsl.
func (j *job) tileKernel(name string, l *layout, form backend.Form) *kernel {
	return j.kernel(variant{name: name, threads: j.tile * j.tile / 64, sum: l.sum, form: form})
}

// runTiles runs such a shader on a block of pairs. The buffers follow the two that hold the rows.
func (j *job) runTiles(k *kernel, l *layout, left, right span, own device.Uniforms, buffers ...*device.Buffer) {
	uniforms := device.Uniforms{
		"slabs": l.slabs(), "height": left.hi - left.lo,
		"firstLeft": left.lo - left.first, "firstRight": right.lo - right.first,
	}
	maps.Copy(uniforms, own)
	const overhead = 2 // What is done with the sums costs as much as so many slabs.
	j.run(k, (left.hi-left.lo)*(right.hi-right.lo), j.tile*j.tile*slab*(l.slabs()+overhead),
		uniforms, append([]*device.Buffer{left.values, right.values}, buffers...)...)
}
