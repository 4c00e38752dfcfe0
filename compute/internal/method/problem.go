package method

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Problem is a set of distinct rows, with the stages that all methods share.
// It is safe for concurrent use.
type Problem struct {
	backend.Points
	// Mass is the number of input rows that each row stands for.
	Mass []float64
	// Stages keeps the searches, the graphs and what is found in them. If it is nil, nothing is kept.
	Stages *cache.Cache

	// widestSearch is the largest k whose search has finished.
	widestSearch atomic.Int64
}

// searchKey is the k of a search among the Stages.
type searchKey int

// longRow is the number of columns beyond which reading a row costs more than finding it.
const longRow = 100

// Neighbors returns the k nearest rows of every row, for k below Len. Any
// earlier search for as many or more serves it.
func (p *Problem) Neighbors(ctx context.Context, b backend.Backend, k int) (*backend.Neighbors, error) {
	// On small data a wider search serves the next k too. It costs little,
	// unless rows are so long that ranking them dominates.
	search := max(k, JudgedK)
	if p.Len() <= ExactLimit {
		search = max(k, UsualK)
		if k > UsualK || p.Columns() <= longRow {
			search = max(k, widestK)
		}
	}
	search = min(search, p.Len()-1)
	if widest := int(p.widestSearch.Load()); widest > search && p.Stages.Find(searchKey(widest)) != nil {
		search = widest
	}
	size := func(nb *backend.Neighbors) int64 { return 12 * int64(len(nb.Index)) }
	nb, err := cache.Get(ctx, p.Stages, searchKey(search), size, func(ctx context.Context) (*backend.Neighbors, error) {
		return b.Nearest(ctx, p.Points, nil, search)
	})
	if err != nil {
		return nil, err
	}
	if widest := p.widestSearch.Load(); widest < int64(search) {
		p.widestSearch.CompareAndSwap(widest, int64(search))
	}
	return nb.First(ctx, k)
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
		Points: backend.Points{X: p.Queries(p.X, rows, rows), Metric: p.Metric},
		Mass:   pick.Values(p.Mass, rows),
		Stages: cache.ForRows(len(rows)),
	}
}

// Queries returns the chosen queries in the form that Subset(rows) takes:
// precomputed distances keep only the columns of those rows.
func (p *Problem) Queries(queries *mat.Dense, chosen, rows []int) *mat.Dense {
	if p.Metric != backend.Precomputed {
		return pick.Rows(queries, chosen)
	}
	picked := mat.NewDense(len(chosen), len(rows), nil)
	for i, q := range chosen {
		from, to := queries.RawRowView(q), picked.RawRowView(i)
		for j, row := range rows {
			to[j] = from[row]
		}
	}
	return picked
}

// subsetPlacer lets a placer that was fitted on Subset(rows) take p's queries.
func (p *Problem) subsetPlacer(rows []int, place Placer) Placer {
	if p.Metric != backend.Precomputed {
		return place
	}
	return func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		return place(ctx, b, p.Queries(queries, sequence(rowCount(queries)), rows))
	}
}

func sequence(n int) []int {
	rows := huge.Make[int](n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func rowCount(x *mat.Dense) int { return x.RawMatrix().Rows }
