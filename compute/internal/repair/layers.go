package repair

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Layers is a sheet that lies in layers, with the place of every row on it.
type Layers struct {
	*atlas
	home []int32 // It gives the row of the sample that stands for each row.
}

// FindLayers returns the layered sheet that p lies on, or nil if it finds none,
// or if nb, its rows' nearest neighbours, keep to their own layers. If dims is 0 it is thorough.
// Otherwise it does half the work, only where neighbourhoods are as round as a solid's,
// and only for a sheet of two dimensions or of that many.
func (t Tuning) FindLayers(ctx context.Context, p backend.Points, nb *backend.Neighbors, dims int) (*Layers, error) {
	thorough := dims == 0
	if p.Len() < reach {
		return nil, nil
	}
	axes, err := principalAxes(ctx, p)
	if err != nil {
		return nil, err
	}
	s := &search{Tuning: t, sample: pick.Sample(p.Len(), mostRows), rounds: rounds, thorough: thorough}
	if !thorough {
		s.sample = pick.Sample(p.Len(), mostRows/2)
		s.rounds = rounds / 2
		s.Flatness = 1
	}
	for _, span := range axes.spans() {
		if !thorough && span-1 > 2 && span-1 != dims {
			continue
		}
		own, even := axes.frames(span)
		thickness := 0.0
		for _, f := range []frame{own, even} {
			thickness = max(thickness, f.thickness(ctx, nb))
		}
		if !(thickness > s.Flatness) {
			continue
		}
		best, err := s.bestTrace(ctx, own, even)
		if err != nil {
			return nil, err
		}
		if best != nil {
			home, err := best.homes(ctx, s.sample, p.Len())
			if err != nil {
				return nil, err
			}
			return &Layers{best.atlas, home}, nil
		}
	}
	return nil, ctx.Err()
}

// search is one call of FindLayers.
type search struct {
	Tuning
	sample   []int
	rounds   int
	thorough bool
	near     *backend.Neighbors // These are the neighbours among the sample, in the data's own lengths.
}

// bestTrace returns the mended trace of the frame that agrees best with itself, or nil if neither agrees well enough.
func (s *search) bestTrace(ctx context.Context, own, even frame) (*trace, error) {
	traces, err := s.traces(ctx, own, even)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(traces, func(a, b *trace) int { return cmp.Compare(b.agreement, a.agreement) })
	var best *trace
	for _, t := range traces {
		if t.agreement <= s.Agreement {
			break
		}
		torn, err := s.mend(ctx, t.atlas)
		if err != nil {
			return nil, err
		}
		t.judge(s.near)
		switch {
		case t.atlas.provisional || t.agreement <= s.Agreement/2: // They were separate sheets, or a tear alone.
		case best == nil && !torn:
			return t, nil
		// A tear along a fold raises the agreement, so then the flatter trace is the better.
		case best == nil || t.atlas.chart().strain < best.atlas.chart().strain:
			best = t
		}
	}
	return best, nil
}

// mend closes the tears of an atlas, and says whether it had any.
func (s *search) mend(ctx context.Context, a *atlas) (torn bool, err error) {
	for range s.rounds {
		if mended, err := a.mend(ctx, s.near, s.Gain); !mended || err != nil {
			return torn, err
		}
		torn = true
	}
	return torn, nil
}

// traces returns the trace in the data's own frame, and in the even one if that is needed and can be believed.
func (s *search) traces(ctx context.Context, own, even frame) ([]*trace, error) {
	plain, err := s.sheets(ctx, own)
	if err != nil {
		return nil, err
	}
	s.near = plain[0].near
	first, err := s.trace(ctx, own, plain)
	if err != nil || !s.thorough && first.agreement > s.Agreement {
		return []*trace{first}, err
	}
	stretched, err := s.sheets(ctx, even)
	if err != nil {
		return nil, err
	}
	// Stretching makes layers of the walls of a thin tube. So it must sharpen the sheet, or confirm what was half seen.
	halfSeen := first.agreement > s.Agreement/2 && first.confirmed > probes/2
	sharper := stretched[0].sharpness > s.Sharper*plain[0].sharpness
	if !halfSeen && !sharper {
		return []*trace{first}, nil
	}
	second, err := s.trace(ctx, even, stretched)
	if err == nil && sharper && second.agreement <= s.Agreement {
		// In many dimensions the data's own neighbours reach across the inside of a bend, which is no gap.
		second.judge(second.sheet.near)
	}
	return []*trace{first, second}, err
}

// sheets returns the sheets to thin in one frame. A small sample is less certain and costs less, so it gets several.
func (s *search) sheets(ctx context.Context, f frame) ([]*sheet, error) {
	y, err := f.locate(ctx, s.sample)
	if err != nil {
		return nil, err
	}
	sheets, err := s.newSheets(ctx, y)
	if err != nil {
		return nil, err
	}
	count := 1
	if s.thorough {
		count = max(1, min(mostRows/2/len(s.sample), len(sheets)-2))
	}
	return sheets[:count], nil
}

// trace thins the first sheet. Only if that shows layers may the others do better, or chance would have more tries.
func (s *search) trace(ctx context.Context, f frame, sheets []*sheet) (best *trace, err error) {
	merit := func(t *trace) float64 { return t.agreement - s.StrainWeight*math.Log(t.atlas.chart().strain) }
	for _, sheet := range sheets {
		if err := sheet.thin(ctx, s.rounds); err != nil {
			return nil, err
		}
		// Doubting steep edges removes more bridges, but tears tight folds.
		for _, steepness := range []float64{s.Steepness, 0} {
			guide, err := sheet.guide(ctx, steepness)
			if err != nil {
				return nil, err
			}
			t := &trace{frame: f, sheet: sheet}
			if t.atlas, err = newAtlas(ctx, sheet, f, guide); err != nil {
				return nil, err
			}
			t.judge(s.near)
			if best == nil || t.agreement > s.Agreement && merit(t) > merit(best) {
				best = t
			}
			if best.agreement <= s.Agreement || !s.thorough {
				return best, nil
			}
		}
	}
	return best, nil
}

// Crossings returns the edges of g, a graph of the rows, that jump between
// layers. Removing them splits no piece of the graph. It returns none if they
// are fewer than one row has, since the graph search judges so few better.
func (l *Layers) Crossings(ctx context.Context, g *sparse.CSR) ([][2]int, error) {
	raw := g.RawMatrix()
	parts := make([][][2]int, parallel.Chunks(raw.I, chunk))
	err := parallel.For(ctx, raw.I, chunk, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, j := range raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]] {
				if i < j && l.apart(int(l.home[i]), int(l.home[j])) {
					parts[lo/chunk] = append(parts[lo/chunk], [2]int{i, j})
				}
			}
		}
	})
	edges := slices.Concat(parts...)
	if err != nil || len(edges) < Degree {
		return nil, err
	}
	return dispensable(ctx, g, edges, func(i, j int) float64 { return l.route(int(l.home[i]), int(l.home[j])) })
}

// Bytes is the memory that l holds.
func (l *Layers) Bytes() int64 {
	if l == nil {
		return 0
	}
	return int64(4*len(l.home) + len(l.routes)*(4*landmarkCount+8*l.places.Columns()+8))
}
