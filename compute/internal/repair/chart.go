package repair

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// chart is a sheet laid flat, by Isomap of its guide. Where the guide is torn, as along a fold
// too tight for the normals to follow, the routes go round the tear but the chart draws it nearly shut.
type chart struct {
	// Each row has a place in space and one in the chart of its piece.
	places, flat *mat.Dense
	piece        []int
	step         float64 // It is the mean length of the guide's edges.
	strain       float64 // A tear raises it, and so does a bridge between layers.
}

// newChart lays each piece of a sheet's guide flat.
func newChart(ctx context.Context, s *sheet) (*chart, error) {
	guide, jumps, err := s.guide(ctx)
	if err != nil {
		return nil, err
	}
	c := &chart{places: s.points().X, flat: mat.NewDense(s.n, s.dims-1, nil)}
	raw := guide.RawMatrix()
	for i := range s.n {
		for e := raw.Indptr[i]; e < raw.Indptr[i+1]; e++ {
			raw.Data[e] = between(c.places, i, raw.Ind[e])
		}
	}
	c.step = stat.Mean(raw.Data, nil)
	if c.piece, _, err = neighbors.Pieces(ctx, guide); err != nil {
		return nil, err
	}
	r, err := newRoutes(ctx, guide, jumps)
	if err != nil {
		return nil, err
	}
	if rest := r.mend(guide, jumps, s.dims-1); len(rest) < len(jumps) {
		if r, err = newRoutes(ctx, guide, rest); err != nil {
			return nil, err
		}
	}
	for _, piece := range slices.Compact(slices.Sorted(slices.Values(pick.Values(c.piece, r.landmarks)))) {
		rows := pick.Where(s.n, func(i int) bool { return c.piece[i] == piece })
		flat, strain := r.flatten(rows, s.dims-1)
		for at, row := range rows {
			c.flat.SetRow(row, flat.RawRowView(at))
		}
		c.strain += strain
	}
	return c, nil
}

// apart says whether two rows are in different pieces, or farther from each
// other in the chart than half a circle and one more step would take them.
func (c *chart) apart(i, j int) bool {
	return c.piece[i] != c.piece[j] || between(c.flat, i, j) > math.Pi/2*between(c.places, i, j)+c.step
}

// agreement is Dice's coefficient between two opinions of whether the probes of s and their neighbours lie in
// different layers: that one row is over 30° above the other, and that their piece's chart sets them apart.
// A solid, a bridge or a stack of separate sheets gives the first alone, and a tear the second.
func (c *chart) agreement(s *sheet, near *backend.Neighbors) float64 {
	shared, opinions := 0, probes // One pair for each probe is no evidence.
	for at, i := range pick.Sample(s.n, probes) {
		for _, j := range near.Index[at*near.K:][:near.K] {
			square, height := s.measure(i, int(j))
			switch above, apart := 2*math.Abs(height) > math.Sqrt(square), c.piece[i] == c.piece[j] && c.apart(i, int(j)); {
			case above && apart:
				shared += 2
				opinions += 2
			case above || apart:
				opinions++
			}
		}
	}
	return float64(shared) / float64(opinions)
}

func between(x *mat.Dense, i, j int) float64 {
	from, square := x.RawRowView(i), 0.0
	for a, to := range x.RawRowView(j) {
		square += (to - from[a]) * (to - from[a])
	}
	return math.Sqrt(square)
}
