package method

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/eigen"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// maxPatch bounds a neighbourhood, whose cost grows with the cube of its size.
const maxPatch = 500

// patch asks that a coordinate, on some rows, be orthogonal to some vectors.
type patch struct {
	rows        []int32
	constraints []float64 // vectors of len(rows), end to end; each sums to zero
}

// patcher returns the patch of a row.
type patcher func(row int) patch

// align returns the coordinates of unit covariance that violate all the rows' patches least.
func align(ctx context.Context, job *Job, newPatcher func() patcher) (*Fit, error) {
	n := job.Len()
	for _, list := range job.Graph.Lists {
		if len(list) > maxPatch {
			return nil, fmt.Errorf("a row has %d neighbours, but this method takes at most %d; lower --k or --radius", len(list), maxPatch)
		}
	}
	patches := make([]patch, n)
	stage := progress.Start(ctx, "local geometry", n)
	err := parallel.ForWith(ctx, n, max(1, 1024/job.placementK()), newPatcher, func(patchOf patcher, lo, hi int) {
		for i := lo; i < hi; i++ {
			patches[i] = patchOf(i)
		}
		stage.Add(hi - lo)
	})
	if err != nil {
		return nil, err
	}
	m, err := alignmentMatrix(ctx, patches)
	if err != nil {
		return nil, err
	}
	pairs, err := eigen.Smallest(ctx, m, eigen.Settings{Count: job.Dims, Deflate: [][]float64{unit(ones(n))}})
	if err != nil {
		return nil, err
	}
	fit := fitOf(pairs, func(_, _ int) float64 { return math.Sqrt(float64(n)) })
	fit.Place = neighborPlacer(job, job.placementK(), fit.Coords, ones(job.Dims), func() weigher {
		local := &neighborhood{points: job.Points}
		return func(weights, query []float64, index []int32, _ []float64) { local.reconstruct(weights, query, index) }
	})
	return fit, nil
}

// alignmentMatrix sums the outer products of all constraints.
func alignmentMatrix(ctx context.Context, patches []patch) (*sparse.CSR, error) {
	type member struct{ patch, at int32 }
	n := len(patches)
	memberships, bound := make([][]member, n), int64(0)
	for p, patch := range patches {
		for at, i := range patch.rows {
			memberships[i] = append(memberships[i], member{int32(p), int32(at)})
		}
		bound += int64(min(n, 4*len(patch.rows)))
	}
	if err := memory.Check("the alignment matrix", entryBytes*bound, "lower --k"); err != nil {
		return nil, err
	}

	type accumulator struct {
		sum  []float64
		seen []bool
	}
	columns, values := make([][]int, n), make([][]float64, n)
	newAccumulator := func() accumulator { return accumulator{make([]float64, n), make([]bool, n)} }
	err := parallel.ForWith(ctx, n, 64, newAccumulator, func(acc accumulator, lo, hi int) {
		for i := lo; i < hi; i++ {
			var touched []int
			for _, m := range memberships[i] {
				p := patches[m.patch]
				for _, j := range p.rows {
					if !acc.seen[j] {
						acc.seen[j], touched = true, append(touched, int(j))
					}
				}
				for c := range slices.Chunk(p.constraints, len(p.rows)) {
					for at, j := range p.rows {
						acc.sum[j] += c[m.at] * c[at]
					}
				}
			}
			slices.Sort(touched)
			columns[i], values[i] = touched, pick(acc.sum, touched)
			for _, j := range touched {
				acc.sum[j], acc.seen[j] = 0, false
			}
		}
	})
	start := make([]int, n+1)
	for i := range n {
		start[i+1] = start[i] + len(columns[i])
	}
	return sparse.NewCSR(n, n, start, slices.Concat(columns...), slices.Concat(values...)), err
}
