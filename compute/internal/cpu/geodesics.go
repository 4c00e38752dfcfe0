package cpu

import (
	"context"

	"math"
	"slices"
	"sync"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Geodesics returns the squared lengths of all shortest paths in a connected graph.
//
// Sources go in batches of nearby vertices, one to a SIMD lane, since their paths
// improve in nearly the same order. Batches go in waves. By symmetry, the paths
// to the sources of earlier waves are known, so each wave sweeps less of the graph.
func (Backend) Geodesics(ctx context.Context, graph *sparse.CSR) (backend.Matrix, error) {
	m, err := newTriangle(ctx, graph.RawMatrix().I)
	if err != nil {
		return nil, err
	}
	g, err := compact.New(ctx, graph, side)
	if err != nil {
		return nil, err
	}
	m.row, m.unit = g.Row, 1/(g.Scale*g.Scale)

	batches := parallel.Chunks(m.n, side)
	waveSize := max(16, batches/16)
	stage := progress.Start(ctx, "shortest paths", m.tileCount())
	sweepers := sync.Pool{New: func() any { return newSweeper(g, m) }}
	for first := 0; first < batches; first += waveSize {
		w := newWave(g, first*side)
		err := parallel.For(ctx, min(waveSize, batches-first), 1, func(i, _ int) {
			s := sweepers.Get().(*sweeper)
			s.solve(ctx, w, first+i)
			sweepers.Put(s)
			stage.Add(batches - first - i)
		})
		if err != nil {
			m.Release()
			return nil, err
		}
	}
	return m, nil
}

// wave says what is known: all paths from the vertices before open.
type wave struct {
	open int
	// shore lists the known vertices that have an edge to an open one.
	shore []int32
}

func newWave(g *compact.Graph, open int) wave {
	w := wave{open: open}
	for v := range int32(open) {
		if slices.ContainsFunc(g.From(v), func(e simd.Edge) bool { return int(e.To) >= open }) {
			w.shore = append(w.shore, v)
		}
	}
	return w
}

// sweeper is one core's space for solving batches.
type sweeper struct {
	*compact.Graph
	matrix *triangle
	paths  []float32 // Each vertex has one length for each source of a batch.
	stale  []bool
	unseen []uint8
	order  []int32
	tile   simd.Tile
}

func newSweeper(g *compact.Graph, m *triangle) *sweeper {
	n := parallel.Chunks(g.Len(), side) * side
	return &sweeper{Graph: g, matrix: m, paths: huge.Make[float32](n * side), stale: make([]bool, n), unseen: make([]uint8, n), order: make([]int32, n+1)}
}

// solve fills the batch's column of tiles.
func (s *sweeper) solve(ctx context.Context, w wave, batch int) {
	s.start(w, batch)
	order := s.breadthFirst(w, batch)
	for improved := 1; improved > 0 && ctx.Err() == nil; {
		improved = simd.Sweep(s.paths, s.stale, order, s.Start, s.Edges)
	}
	for i := batch; i*side < s.Len(); i++ {
		simd.Quadratic(&s.tile, (*simd.Tile)(s.paths[i*side*side:]), 1, 0)
		s.matrix.put(i, batch, &s.tile)
	}
}

// start sets the paths that are known: those of no length, and those to the shore.
func (s *sweeper) start(w wave, batch int) {
	open := s.paths[w.open*side:]
	open[0] = float32(math.Inf(1))
	fill(open)
	for lane := range min(side, s.Len()-batch*side) {
		s.paths[(batch*side+lane)*side+lane] = 0
	}
	s.stale[w.open] = true
	fill(s.stale[w.open:])
	for _, v := range w.shore {
		squares := s.matrix.strips[batch][v/side][v%side:]
		lengths := s.paths[int(v)*side:][:side]
		for lane := range lengths {
			lengths[lane] = float32(math.Sqrt(float64(squares[lane*side])))
		}
	}
}

// fill copies the first element of s over all the others.
func fill[T any](s []T) {
	for done := 1; done < len(s); {
		done += copy(s[done:], s[:min(done, 2048)])
	}
}

// breadthFirst lists the open vertices by their number of edges from the batch.
func (s *sweeper) breadthFirst(w wave, batch int) []int32 {
	unseen, order, count := s.unseen, s.order, 0
	unseen[0] = 1
	fill(unseen)
	for v := batch * side; v < min(batch*side+side, s.Len()); v++ {
		order[count], unseen[v] = int32(v), 0
		count++
	}
	for next := 0; next < count; next++ {
		for _, e := range s.From(order[next]) {
			order[count] = e.To
			count += int(unseen[e.To])
			unseen[e.To] = 0
		}
	}
	return slices.DeleteFunc(order[:count], func(v int32) bool { return int(v) < w.open })
}
