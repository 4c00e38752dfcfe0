package cpu

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Pairwise returns the matrix of e for all pairs of p's rows.
func (Backend) Pairwise(ctx context.Context, p backend.Points, e backend.Entry) (backend.Matrix, error) {
	m, err := newTriangle(ctx, p.Len())
	if err != nil {
		return nil, err
	}
	source, err := newEntries(ctx, newTask(p, nil), e)
	if err != nil {
		return nil, err
	}
	m.unit = source.unit
	stage := progress.Start(ctx, "pairwise distances", m.tileCount())
	err = parallel.ForWith(ctx, m.tileCount(), 64, newWorkspace, func(w *workspace, lo, hi int) {
		i, j := tilePosition(lo)
		for at := lo; at < hi; at++ {
			source.fill(w, i, j)
			m.put(i, j, &w.tile)
			if j++; j > i {
				i, j = i+1, 0
			}
		}
		stage.Add(hi - lo)
	})
	if err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

// Cross fills dst with e between each query and each row of p, one query after another.
func (Backend) Cross(ctx context.Context, dst []float32, p backend.Points, queries *mat.Dense, e backend.Entry) error {
	source, err := newEntries(ctx, newTask(p, queries), e)
	if err != nil {
		return err
	}
	return source.cross(ctx, dst, 0, source.queryCount())
}

// CrossInBatches is Cross for more entries than are to be held at once. It prepares the
// rows once, and calls visit with the entries of each run of queries, which it may change.
func CrossInBatches(ctx context.Context, p backend.Points, queries *mat.Dense, e backend.Entry, visit func(lo, hi int, entries []float32) error) error {
	const batchEntries, mostQueries = 1 << 24, 512
	source, err := newEntries(ctx, newTask(p, queries), e)
	if err != nil {
		return err
	}
	n, count := p.Len(), source.queryCount()
	batch := min(max(1, batchEntries/n/side)*side, mostQueries, count)
	entries := huge.Make[float32](batch * n)
	for lo := 0; lo < count; lo += batch {
		hi := min(lo+batch, count)
		if err := source.cross(ctx, entries, lo, hi-lo); err != nil {
			return err
		}
		if err := visit(lo, hi, entries[:(hi-lo)*n]); err != nil {
			return err
		}
	}
	return nil
}

// cross fills dst with the entries of so many queries, the first of which begins a panel.
func (s *entries) cross(ctx context.Context, dst []float32, first, count int) error {
	n := s.Len()
	across := parallel.Chunks(n, side)
	return parallel.ForWith(ctx, parallel.Chunks(count, side)*across, 64, newWorkspace, func(w *workspace, lo, hi int) {
		for at := lo; at < hi; at++ {
			i, j := at/across, at%across
			s.fill(w, first/side+i, j)
			if s.unit != 1 {
				simd.Quadratic(&w.tile, &w.tile, 0, float32(s.unit))
			}
			for r := range min(side, count-i*side) {
				row := dst[(i*side+r)*n:][:n]
				copy(row[j*side:], w.tile[r*side:][:side])
			}
		}
	})
}

// entries makes the tiles of a matrix of some function of distance.
type entries struct {
	task
	backend.Entry
	tiling *tiling // It is nil if the distances are given.
	scale  float64 // Distances are multiplied by it before they are squared.
	unit   float64 // A tile must be multiplied by it to hold the entries.
}

func newEntries(ctx context.Context, t task, e backend.Entry) (*entries, error) {
	s := &entries{task: t, Entry: e, unit: 1}
	if t.Metric == backend.Precomputed {
		s.scale = nearest.UnitScale(floats.Max(t.X.RawRowView(0)))
	} else {
		var err error
		if s.tiling, err = newTiling(ctx, t); err != nil {
			return nil, err
		}
		s.scale = 1 / t.Metric.FromSum(t.norm.Term(1/s.tiling.frame.Scale))
	}
	if e.Form == backend.Squared {
		s.unit = 1 / (s.scale * s.scale)
	}
	return s, nil
}

// fill sets w.tile to tile (i, j). Its entries beyond the matrix are finite.
func (s *entries) fill(w *workspace, i, j int) {
	if s.tiling == nil {
		s.copyGiven(&w.tile, i, j)
		s.finish(&w.tile)
		return
	}
	down, across := &s.tiling.queryPanels[i], &s.tiling.panels[j]
	s.tiling.sum(&w.tile, down, across)

	// Rows that are close for their distance from the centre have lost digits, and are measured again.
	const leastBlurs = 1 << 15
	var limits [side]float32
	for r, blur := range down.blur {
		limits[r] = float32(s.norm.Term(float64(blur) * leastBlurs))
	}
	blurred := simd.AtMost(&w.marks, &w.tile, &limits, &noLimits)
	s.finish(&w.tile)
	for r, c := range w.marked(blurred, down, across) {
		w.tile[r*side+c] = float32(s.At(s.between(down.first+r, across.first+c)) / s.unit)
	}
}

func (s *entries) copyGiven(tile *simd.Tile, i, j int) {
	clear(tile[:])
	for r := range min(side, s.queryCount()-i*side) {
		row := s.queries.RawRowView(i*side + r)[j*side:]
		for c, d := range row[:min(side, len(row))] {
			tile[r*side+c] = float32(d * s.scale)
		}
	}
}

// finish turns a tile of sums into entries.
func (s *entries) finish(tile *simd.Tile) {
	if s.Metric != backend.Euclidean {
		simd.Quadratic(tile, tile, 1, 0)
	}
	if s.Form != backend.Squared {
		simd.Decay(tile, 1/(2*s.Sigma2*s.scale*s.scale), s.Form == backend.GaussianMinusOne)
	}
}
