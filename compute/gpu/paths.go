//go:build cgo

package gpu

import (
	"context"
	"math"
	"math/bits"
	"time"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/shaders/device"
)

// pathSearch is Search in paths.comp.
type pathSearch struct {
	head, lapEnd uint32
	_            [3]uint32
	visits       int32
}

// far is the bits of float32 infinity.
const far = 0x7f800000

// advanceShare is the part of a typical edge by which a search's horizon moves at each lap.
const advanceShare = 0.75

// pathFinder fills a matrix with shortest paths, a wave of panels at a time.
type pathFinder struct {
	*job
	*matrix
	kernel                           *kernel
	starts, edges, scratch, searches *device.Buffer
	ring, wave                       int
	advance                          float32
	visitCost                        float64 // It counts operations.
	mostVisits                       int     // A search makes no more in one dispatch.
}

// Geodesics implements backend.Backend.
func (b *Backend) Geodesics(ctx context.Context, graph *sparse.CSR) (backend.Matrix, error) {
	j := b.newJob(ctx)
	defer j.finish()
	f := j.newPathFinder(graph)
	panels := groups(f.size, panelWidth)
	stage := progress.Start(ctx, "shortest paths", panels)
	for _, p := range f.pages {
		j.fill(p.buffer, far)
		for first, end := 0, min(p.panels, panels-p.first); first < end && j.ok(); first += f.wave {
			count := min(f.wave, end-first)
			f.search(p, first, count)
			stage.Add(count)
		}
	}
	if j.ok() {
		f.spotChecks, j.err = pathSpotChecks(ctx, graph)
	}
	return j.deliver(f.matrix)
}

func (j *job) newPathFinder(graph *sparse.CSR) *pathFinder {
	n, _ := graph.Dims()
	f := &pathFinder{job: j, matrix: j.newMatrix(n), mostVisits: math.MaxInt32 / 2}
	g, err := compact.New(j.ctx, graph, panelWidth)
	if j.fail(err); j.err != nil {
		return f
	}
	f.order, f.square, f.factor = g.Row, true, 1/(g.Scale*g.Scale)
	f.advance = float32(advanceShare * typicalLength(graph.RawMatrix().Data) * g.Scale)
	f.visitCost = panelWidth * (1 + float64(len(g.Edges))/float64(n))
	if j.Software() {
		mostEdges := 0
		for v := range int32(n) {
			mostEdges = max(mostEdges, len(g.From(v)))
		}
		// Eight invocations make a visit, and a search may overshoot by two rounds of eight visits each.
		if f.mostVisits = (llvmpipeLoops/(2*mostEdges+6) - 8) * j.pathThreads / 8; f.mostVisits < 1 {
			j.fail(advice.TooLarge.Errorf("this graph is too dense for a software rasteriser").Try(advice.UseCPU))
		}
	}
	f.starts, f.edges = upload(j, g.Start), upload(j, g.Edges)

	f.ring = 1 << bits.Len(uint(n+j.pathThreads))
	scratchBytes := 4 * (n + f.ring)
	f.wave = min(j.pathPanels, f.pages[0].panels, j.perPage(scratchBytes))
	f.scratch = j.buffer(f.wave * scratchBytes)
	f.searches = upload(j, make([]pathSearch, f.wave))
	j.fill(f.scratch, far) // Each search leaves its keys so too.
	f.kernel = j.kernel(variant{name: "paths", threads: j.pathThreads})
	return f
}

// search runs the searches of count panels of a page until all their queues are empty.
func (f *pathFinder) search(p matrixPage, first, count int) {
	searches := make([]pathSearch, count)
	for running, begin := count, true; running > 0 && f.ok(); begin = false {
		var elapsed time.Duration
		f.do(func() (err error) {
			allowance := max(1, min(f.mostVisits, int(f.kernel.budget/f.visitCost)/running))
			elapsed, err = f.dispatch(f.kernel, count, device.Uniforms{
				"size": f.size, "ring": f.ring, "panelStride": f.panelStride, "advance": f.advance,
				"firstPanel": first, "firstSource": (p.first + first) * panelWidth, "begin": begin, "allowance": allowance,
			}, f.starts, f.edges, p.buffer, p.buffer, f.scratch, f.searches)
			return err
		})
		read(f.job, f.searches, 0, searches)
		visits := 0
		running = 0
		for _, s := range searches {
			visits += int(s.visits)
			if s.head != s.lapEnd {
				running++
			}
		}
		f.do(func() error { f.kernel.learn(float64(visits)*f.visitCost, elapsed); return nil })
	}
}

// typicalLength is the median of a sample of the lengths that are not zero.
func typicalLength(lengths []float64) float64 {
	sample := []float64{0}
	for i := 0; i < len(lengths); i += groups(len(lengths), 1000) {
		if lengths[i] > 0 {
			sample = append(sample, lengths[i])
		}
	}
	return pick.Median(sample)
}
