package method

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Problem is a set of distinct rows, with the stages that all methods share.
// It is safe for concurrent use.
type Problem struct {
	backend.Points
	// Mass is the number of input rows that each row stands for.
	Mass []float64
	// Affinities, unless nil, are what the points' distances were derived from.
	Affinities *Affinities
	// Stages keeps the searches, the graphs and what is found in them. If it is nil, nothing is kept.
	Stages *cache.Cache

	// exhaustive forbids approximate neighbours.
	exhaustive bool
	// widestSearch is the largest k whose exact search has finished.
	widestSearch atomic.Int64
}

// LocalDimension estimates in how many dimensions the rows spread, judging by the
// k nearest of a sample. It is infinite if those are all equally far.
func (p *Problem) LocalDimension(ctx context.Context, b backend.Backend, k int) (float64, error) {
	const probes = 1000
	nb, err := p.Neighbors(ctx, b, k)
	if err != nil {
		return 0, err
	}
	var lists [][]float64
	for _, i := range pick.Sample(p.Len(), probes) {
		_, distances := nb.Row(i)
		lists = append(lists, distances)
	}
	if dims := neighbors.Dimension(p.Metric, lists); !math.IsNaN(dims) {
		return dims, nil
	}
	return math.Inf(1), nil
}

// Subset returns the problem of the given rows, which ascend. Its stages end with it.
func (p *Problem) Subset(rows []int) *Problem {
	if len(rows) == p.Len() {
		return p
	}
	return &Problem{
		Points:     p.Only(rows),
		Mass:       pick.Values(p.Mass, rows),
		Affinities: p.Affinities.Subset(rows),
		Stages:     cache.ForRows(len(rows)),

		exhaustive: p.exhaustive,
	}
}

// subsetPlacer lets a placer that was fitted on Subset(rows) take p's queries.
func (p *Problem) subsetPlacer(rows []int, place Placer) Placer {
	if p.Metric != backend.Precomputed {
		return place
	}
	return func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		return place(ctx, b, p.Queries(queries, pick.All(rowCount(queries)), rows))
	}
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func rowCount(x *mat.Dense) int { return x.RawMatrix().Rows }
