// Package backendtest is the conformance suite that every back end must pass.
// Its oracles are a full sort, the math package, Floyd and Warshall's algorithm, and plain sums of forces.
package backendtest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Run checks b against the contract of backend.Backend.
func Run(t *testing.T, b backend.Backend) {
	for _, s := range Samples(277) {
		t.Run(s.Name, func(t *testing.T) {
			CheckSearches(t, b, s, 1, 12, 70)
			CheckEntries(t, b, s)
		})
	}
	t.Run("two rows", func(t *testing.T) {
		for _, s := range Samples(2) {
			CheckSearches(t, b, s, 1)
		}
	})
	t.Run("every other row", func(t *testing.T) {
		for _, s := range Samples(35) {
			CheckSearches(t, b, s, 34)
		}
	})
	t.Run("geodesics", func(t *testing.T) { checkGeodesics(t, b) })
	t.Run("descents", func(t *testing.T) { checkDescents(t, b) })
	t.Run("cancel", func(t *testing.T) { checkCancel(t, b) })
}

// CheckSearches checks Nearest at each k, and Within at radii that fall exactly on a row.
func CheckSearches(t *testing.T, b backend.Backend, s Sample, ks ...int) {
	t.Helper()
	own, outside := ranking(s.Points, nil), ranking(s.Points, s.Queries)
	for _, k := range ks {
		for queries, all := range map[*mat.Dense]*backend.Neighbors{nil: own, s.Queries: outside} {
			got, err := b.Nearest(t.Context(), s.Points, queries, k)
			must(t, err)
			want, err := all.First(t.Context(), k)
			must(t, err)
			for i := range want.Len() {
				gotIndex, gotDistance := got.Row(i)
				index, distance := want.Row(i)
				if !slices.Equal(gotIndex, index) || !slices.Equal(gotDistance, distance) {
					t.Fatalf("%s: nearest of query %d (own rows: %t)\n got %v at %v\nwant %v at %v",
						s.Name, i, queries == nil, gotIndex, gotDistance, index, distance)
				}
			}
		}
	}
	checkWithin(t, b, s, own)
}

func checkWithin(t *testing.T, b backend.Backend, s Sample, own *backend.Neighbors) {
	t.Helper()
	radius := make([]float64, s.Points.Len())
	for i := range radius {
		if _, distance := own.Row(i); i%10 > 0 {
			radius[i] = distance[i%min(40, own.K)]
		}
	}
	graph, err := b.Within(t.Context(), s.Points, radius)
	must(t, err)
	got := graph.RawMatrix()
	for i, r := range radius {
		var columns []int
		var lengths []float64
		for j := range radius {
			if d := s.Points.Distance(s.Points.X.RawRowView(i), j); d <= r && j != i {
				columns, lengths = append(columns, j), append(lengths, d)
			}
		}
		lo, hi := got.Indptr[i], got.Indptr[i+1]
		if !slices.Equal(got.Ind[lo:hi], columns) || !slices.Equal(got.Data[lo:hi], lengths) {
			t.Fatalf("%s: within %g of row %d\n got %v at %v\nwant %v at %v",
				s.Name, r, i, got.Ind[lo:hi], got.Data[lo:hi], columns, lengths)
		}
	}
}

// ranking sorts all rows by their distance from each query.
func ranking(p backend.Points, queries *mat.Dense) *backend.Neighbors {
	own, k := queries == nil, p.Len()
	if own {
		queries, k = p.X, k-1
	}
	size := queries.RawMatrix().Rows * k
	all := &backend.Neighbors{K: k, Index: make([]int32, size), Distance: make([]float64, size)}
	to := make([]float64, p.Len())
	for i := range all.Len() {
		index, distance := all.Row(i)
		index = index[:0]
		for j := range to {
			if to[j] = p.Distance(queries.RawRowView(i), j); !own || j != i {
				index = append(index, int32(j))
			}
		}
		slices.SortFunc(index, func(a, b int32) int { return cmp.Or(cmp.Compare(to[a], to[b]), cmp.Compare(a, b)) })
		for slot, j := range index {
			distance[slot] = to[j]
		}
	}
	return all
}

func checkCancel(t *testing.T, b backend.Backend) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check := func(_ any, err error) {
		t.Helper()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v after a cancel", err)
		}
	}
	const n = 50
	for _, s := range Samples(n) {
		check(b.Nearest(ctx, s.Points, nil, 3))
		check(b.Within(ctx, s.Points, make([]float64, n)))
		check(b.Pairwise(ctx, s.Points, backend.Entry{}))
		check(nil, b.Cross(ctx, make([]float32, queryCount*n), s.Points, s.Queries, backend.Entry{}))
	}
	graph, _ := randomGraph(n, 0, 0)
	check(b.Geodesics(ctx, graph))
	check(NewSwarm(n, 2, simd.Curve{Soft: 1}).Descend(ctx, b))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
