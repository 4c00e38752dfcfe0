// Package cpu is the back end that runs on the processor's cores.
package cpu

import (
	"context"
	"fmt"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Backend meets backend.Backend. The zero value is ready for use.
type Backend struct{}

// Name is "cpu".
func (Backend) Name() string { return "cpu" }

// Nearest lists the k nearest rows of p for each query.
func (Backend) Nearest(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	return findNearest(ctx, newTask(p, queries), k, cheapest)
}

// Within returns the distances to all other rows within each row's radius.
func (Backend) Within(ctx context.Context, p backend.Points, radius []float64) (*sparse.CSR, error) {
	return findWithin(ctx, newTask(p, nil), radius, cheapest)
}

// searchStage is the name under which searches report progress.
const searchStage = "neighbours"

// task is a set of points and the queries to search it with.
type task struct {
	backend.Points
	queries *mat.Dense
	// own says that the queries are the points, and that each leaves itself out.
	own  bool
	norm simd.Norm
}

func newTask(p backend.Points, queries *mat.Dense) task {
	t := task{Points: p, queries: queries, own: queries == nil}
	if t.own {
		t.queries = p.X
	}
	if p.Metric == backend.Manhattan {
		t.norm = simd.Absolutes
	}
	return t
}

func (t *task) queryCount() int { return t.queries.RawMatrix().Rows }

// between is the distance from query i to row j.
func (t *task) between(i, j int) float64 { return t.Distance(t.queries.RawRowView(i), j) }

// searcher is one way to carry out a task. All give the same answer.
type searcher interface {
	nearest(ctx context.Context, nb *backend.Neighbors) error
	within(ctx context.Context, radius []float64, lists [][]nearest.Hit) error
}

// chooser picks the searcher for a task that wants about k rows for each query.
type chooser func(ctx context.Context, t task, k int) (searcher, error)

// admit refuses lists of k that the rows cannot fill, or the memory cannot hold.
func (t *task) admit(k int) error {
	available := t.Len()
	if t.own {
		available--
	}
	if k < 1 || k > available {
		return fmt.Errorf("cannot list %d neighbours among %d other rows", k, available)
	}
	const bytesPerNeighbor = 20 // This covers the result and a shortlist.
	return memory.Check("finding neighbours", bytesPerNeighbor*int64(k)*int64(t.queryCount()), advice.SmallerK, advice.FewerRows)
}

func findNearest(ctx context.Context, t task, k int, choose chooser) (*backend.Neighbors, error) {
	if err := t.admit(k); err != nil {
		return nil, err
	}
	s, err := choose(ctx, t, k)
	if err != nil {
		return nil, err
	}
	nb, err := backend.NewNeighbors(ctx, t.queryCount(), k)
	if err != nil {
		return nil, err
	}
	if err := s.nearest(ctx, nb); err != nil {
		return nil, err
	}
	return nb, nil
}

func findWithin(ctx context.Context, t task, radius []float64, choose chooser) (*sparse.CSR, error) {
	if err := nearest.CheckWithin(t.Points, radius); err != nil {
		return nil, err
	}
	const typicalHits = 32
	s, err := choose(ctx, t, min(typicalHits, t.Len()))
	if err != nil {
		return nil, err
	}
	lists := make([][]nearest.Hit, t.Len())
	if err := s.within(ctx, radius, lists); err != nil {
		return nil, err
	}
	return nearest.Matrix(ctx, lists)
}
