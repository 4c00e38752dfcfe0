package repair

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Layers is a sheet that lies in layers, with the place of every row on it.
type Layers struct {
	*chart
	home []int // It gives the row of the sample that stands for each row.
}

// Search says how hard to look for layers.
type Search struct {
	// Dims, unless it is 0, asks for a glance: only for a sheet of that many dimensions, or for a surface among half as many rows.
	Dims int
	// Known is the number of short circuits that the graph search found.
	Known int
}

// FindLayers returns the layered sheet that p lies on, or nil if it finds none. It looks only if there is a sign
// of many short circuits: that more are known than one row has, or that the neighbourhoods of nb are thick.
func (t Tuning) FindLayers(ctx context.Context, p backend.Points, nb *backend.Neighbors, search Search) (*Layers, error) {
	if p.Len() <= reach {
		return nil, nil
	}
	axes, err := principalAxes(ctx, p)
	if err != nil {
		return nil, err
	}
	glance := search.Dims > 0
	spread := localDimension(p.Metric, nb, nb.K)
	for _, span := range axes.spans() {
		// Rows that spread in under half the dimensions of a sheet lie on strands.
		if glance && span-1 > 2 && span-1 != search.Dims || 2*spread < float64(span-1) {
			continue
		}
		frames := axes.frames(span)
		if search.Known > Degree || frames[len(frames)-1].thickness(ctx, nb) > t.Thick {
			if layers, err := t.flattest(ctx, frames, glance); layers != nil || err != nil {
				return layers, err
			}
		}
	}
	return nil, ctx.Err()
}

// flattest traces a sheet in one frame after another, and returns the flattest that can be believed.
// A small sample is less certain and costs less, so it gets every frame. A large one stops at a flat chart.
// A glance stops at any chart, and for a large sample of a surface also at a frame that does not half show layers.
func (t Tuning) flattest(ctx context.Context, frames []frame, glance bool) (*Layers, error) {
	own, size := frames[len(frames)-1], mostRows
	surface := len(own.stretch)-1 <= 2
	if glance && surface { // A sheet of more dimensions needs all the rows to show its layers.
		size /= 2
	}
	sample := pick.Sample(own.rows(), size)
	y, err := own.locate(ctx, sample)
	if err != nil {
		return nil, err
	}
	// All frames are judged on the same pairs, since one that parts the layers has no near pairs across them.
	near, err := cpu.Backend{}.Nearest(ctx, backend.Points{X: y}, pick.Rows(y, pick.Sample(len(sample), probes)), reach)
	if err != nil {
		return nil, err
	}
	var best *chart
	var traced *sheet
	var seen frame
	var agreement float64
	for tried, f := range frames {
		costly := (tried+1)*len(sample) > size
		flat := best != nil && best.strain < t.Flat
		hopeless := tried > 0 && agreement < t.Agreement/2 && surface
		if costly && flat || glance && (best != nil || costly && hopeless) {
			break
		}
		if y, err = f.locate(ctx, sample); err != nil {
			return nil, err
		}
		s, err := t.newSheet(ctx, y)
		if err != nil {
			return nil, err
		}
		c, err := newChart(ctx, s)
		if err != nil {
			return nil, err
		}
		if agreement = c.agreement(s, near); agreement > t.Agreement && (best == nil || c.strain < best.strain) {
			best, traced, seen = c, s, f
		}
	}
	if best == nil {
		return nil, nil
	}
	home, err := homes(ctx, seen, traced, sample)
	if err != nil {
		return nil, err
	}
	return &Layers{best, home}, nil
}

// homes returns the row of a sheet that stands for each row of the data, given the sample that traced it.
func homes(ctx context.Context, f frame, s *sheet, sample []int) ([]int, error) {
	home := pick.All(f.rows())
	if len(sample) < len(home) {
		y, err := f.locate(ctx, home)
		if err != nil {
			return nil, err
		}
		if home, err = s.nearest(ctx, y); err != nil {
			return nil, err
		}
	}
	for at, row := range sample {
		home[row] = at
	}
	return home, nil
}

// Crossings returns the edges of g, a graph of the rows, that jump between
// layers. Removing them splits no piece of the graph.
func (l *Layers) Crossings(ctx context.Context, g *sparse.CSR) ([][2]int, error) {
	raw := g.RawMatrix()
	parts := make([][][2]int, parallel.Chunks(raw.I, probes))
	err := parallel.For(ctx, raw.I, probes, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, j := range raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]] {
				if i < j && l.apart(l.home[i], l.home[j]) {
					parts[lo/probes] = append(parts[lo/probes], [2]int{i, j})
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return dispensable(ctx, g, slices.Concat(parts...), func(i, j int) float64 { return between(l.flat, l.home[i], l.home[j]) })
}

// Bytes is the memory that l holds.
func (l *Layers) Bytes() int64 {
	if l == nil {
		return 0
	}
	return 8 * int64(len(l.home)+len(l.piece)+len(l.places.RawMatrix().Data)+len(l.flat.RawMatrix().Data))
}
