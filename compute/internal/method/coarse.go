package method

import (
	"context"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// TryIndependent estimates what Independent would make of a walk's picture, in a small share
// of a solve. A sample would not do, since its neighbours lie far enough to jump between layers.
// So the graph g is shrunk to a few regions, and every row of the largest piece takes its region's place.
func (pic *Picture) TryIndependent(ctx context.Context, g *Graph) (t Trial, err error) {
	const regions = 256
	ctx = progress.With(ctx, nil)
	seeds := pick.Values(pic.MainRows, pick.Sample(len(pic.MainRows), regions))
	region, links, err := shrink(ctx, g.Lengths, seeds)
	if err != nil {
		return t, err
	}
	w, err := newWalk(ctx, sparseOperator{links}, ones(len(seeds)), uniform(1), 0)
	if err != nil {
		return t, err
	}
	p := pic.Solution.Params
	p.Independent = true
	fit, err := w.sparseModes(ctx, links, p.Dims+p.spareDims())
	if err != nil {
		return t, err
	}
	columns, err := quality.IndependentColumns(ctx, fit.Coords, min(p.Dims, len(fit.Values)))
	if err != nil {
		return t, err
	}
	// Other pieces stay as they are, and the regions lie to the left of them all.
	left := mat.Min(pic.Coords.ColView(0)) - mat.Max(fit.Coords) + mat.Min(fit.Coords)
	coords, err := dense.Build(ctx, len(region), p.Dims, func(i int, row []float64) {
		if region[i] < 0 || pic.Solution.Piece[i] > 0 {
			copy(row, pic.Coords.RawRowView(i))
			return
		}
		for j, source := range columns {
			row[j] = fit.Coords.At(int(region[i]), source)
		}
		row[0] += left
	})
	if err != nil {
		return t, err
	}
	before, err := pic.Estimate(ctx)
	if err != nil {
		return t, err
	}
	after, err := pic.Solution.Problem.Estimate(ctx, coords)
	return Trial{Before: before.Trustworthiness, After: after.Trustworthiness}, err
}

// shrink gives each row to the seed that is fewest hops away, or to −1, and counts the edges between those regions.
func shrink(ctx context.Context, g *sparse.CSR, seeds []int) (region []int32, links *sparse.CSR, err error) {
	n, m := g.RawMatrix().I, len(seeds)
	region = huge.Repeat(int32(-1), n)
	queue, counts := make([]int32, m, n), make([]float64, m*m)
	for r, seed := range seeds {
		region[seed], queue[r] = int32(r), int32(seed)
	}
	for head := 0; head < len(queue); head++ {
		if head%rowGrain == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		own := region[queue[head]]
		columns, _ := csrRow(g, int(queue[head]))
		for _, j := range columns {
			if region[j] < 0 {
				region[j], queue = own, append(queue, int32(j))
			}
			counts[int(own)*m+int(region[j])]++
		}
	}
	for r := range m {
		counts[r*m+r] = 0
	}
	links = new(sparse.CSR)
	links.Clone(mat.NewDense(m, m, counts))
	return region, links, nil
}
