package method

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/eigen"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// maxPatch bounds a neighbourhood, whose cost grows with the cube of its size.
const maxPatch = 500

// aligning completes the recipe of a method that aligns patches.
func aligning(r Recipe) Recipe {
	r.Parameters = graphParameters()
	r.Links = ByGraph
	r.Directed = true
	r.mostK = maxPatch
	r.bytes = alignmentBytes
	r.fallbacks = otherKs
	r.Erratic = true
	return r
}

// patch is a penalty on the values of a coordinate at some rows, which a
// constant escapes. Its vectors have len(rows) entries each, and lie end to end.
type patch struct {
	rows []int32
	// The square of the inner product with each of these is penalised.
	penalised []float64
	// If there are any of these, which are orthonormal, so is the squared distance from their span.
	free []float64
}

// plus adds to p, which has no free vectors, a patch on all its rows but the last.
func (p patch) plus(inner patch) patch {
	for vector := range slices.Chunk(inner.penalised, len(inner.rows)) {
		p.penalised = append(append(p.penalised, vector...), 0)
	}
	if len(inner.free) > 0 {
		p.free = make([]float64, len(p.rows), (1+len(inner.free)/len(inner.rows))*len(p.rows))
		p.free[len(inner.rows)] = 1
		for vector := range slices.Chunk(inner.free, len(inner.rows)) {
			p.free = append(append(p.free, vector...), 0)
		}
	}
	return p
}

// patcher returns the patch of a row with the listed neighbours, in memory of its own.
type patcher func(nh *neighborhood, row int32, list []int32) patch

// patcherMaker returns the patcher for a job's rows and graph.
type patcherMaker func(context.Context, *Job) (patcher, error)

// align returns the coordinates of unit covariance that all the rows' patches penalise least.
func align(ctx context.Context, job *Job, prepare patcherMaker) (*Fit, error) {
	// In this order the patches that overlap lie close in memory.
	order, err := ordering.NewGraph(ctx, job.Graph.Lengths)
	if err != nil {
		return nil, err
	}
	n := job.Len()
	settings := eigen.Settings{Count: job.Dims, Deflate: [][]float64{unit(ones(n))}}
	switch likely, affordable := likelyCut(order), job.affordableCut(); {
	case likely > 2*affordable:
		return alignLandmarks(ctx, job, likely, prepare)
	case likely > affordable: // The pattern of the factor will tell.
		settings.MostFlops = affordable * affordable * affordable
	}
	patchOf, err := prepare(ctx, job)
	if err != nil {
		return nil, err
	}
	if list := job.Graph.Lists[0]; len(list) <= maxPatch {
		first := patchOf(&neighborhood{points: job.Problem.Points}, 0, list)
		bytes := 8 * int64(n) * int64(len(first.penalised)+len(first.free))
		if err := memory.Check("the local geometry", bytes, advice.SmallerK, advice.FewerDims); err != nil {
			return nil, err
		}
	}
	patches := make([]patch, n)
	err = job.eachNeighborhood(ctx, func(nh *neighborhood, v int) {
		row := order.Row[v]
		patches[v] = patchOf(nh, row, job.Graph.Lists[row])
		for at, member := range patches[v].rows {
			patches[v].rows[at] = order.Vertex[member]
		}
	})
	if err != nil {
		return nil, err
	}
	m, err := alignmentMatrix(ctx, patches)
	if err != nil {
		return nil, err
	}
	pairs, err := eigen.Smallest(ctx, m, settings)
	if dear, ok := errors.AsType[eigen.TooManyFlops](err); ok {
		return alignLandmarks(ctx, job, math.Cbrt(float64(dear)), prepare)
	}
	if err != nil {
		return nil, err
	}
	for j, vector := range pairs.Vectors {
		pairs.Vectors[j] = make([]float64, n)
		for v, row := range order.Row {
			pairs.Vectors[j][row] = vector[v]
		}
	}
	return fitOf(pairs, func(_, _ int) float64 { return math.Sqrt(float64(n)) }), nil
}

// eachNeighborhood calls visit concurrently with each number below Len, and with space for a row's algebra.
func (job *Job) eachNeighborhood(ctx context.Context, visit func(nh *neighborhood, i int)) error {
	longest := 1
	for _, list := range job.Graph.Lists {
		longest = max(longest, len(list))
	}
	if longest > maxPatch {
		return advice.BadOption.Errorf("a row has %d neighbours, but this method takes at most %d", longest, maxPatch).Try(advice.SmallerRadius)
	}
	stage := progress.Start(ctx, "local geometry", job.Len())
	newSpace := func() *neighborhood { return &neighborhood{points: job.Problem.Points} }
	return parallel.ForWith(ctx, job.Len(), 1+16384/(longest*longest), newSpace, func(nh *neighborhood, lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(nh, i)
		}
		stage.Add(hi - lo)
	})
}

// manifoldDims is the dimension of the tangent spaces.
func (job *Job) manifoldDims() int { return job.Dims - job.spare }

// checkK refuses a k that is too small or too large for the recipe's patches, on n rows.
func (r Recipe) checkK(p Params, n int) error {
	if r.mostK > 0 && p.K > r.mostK {
		return advice.BadOption.Errorf("%s takes k of at most %d, not %d", r.Title, r.mostK, p.K).Try(advice.SmallerK, advice.FewerDims)
	}
	if r.LeastK == nil {
		return nil
	}
	dims := p.Dims
	switch least := r.LeastK(dims); {
	case least >= n:
		return advice.BadOption.Errorf("%s in %d dimensions needs at least %d distinct rows, not %d", r.Title, dims, least+1, n).
			Try(advice.FewerDims, advice.Choose("Choose another method", "method"))
	case p.Radius == 0 && p.K < least:
		return advice.BadOption.Errorf("%s in %d dimensions needs k of at least %d, not %d", r.Title, dims, least, p.K).
			Try(advice.Set("Raise k", "k", float64(least)), advice.FewerDims)
	}
	return nil
}
