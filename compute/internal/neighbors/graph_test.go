package neighbors

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// drawLists returns the nearest rows under arbitrary lengths, and the same edges in gonum's
// directed and undirected graphs. Lengths are symmetric, tie often, and range from zero to vast.
func drawLists(t *rapid.T) (*backend.Neighbors, *simple.DirectedGraph, *simple.WeightedUndirectedGraph) {
	n := rapid.IntRange(2, 60).Draw(t, "rows")
	k := rapid.IntRange(1, min(n-1, 4)).Draw(t, "k")
	lengths := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1e-9, 0.3, 1, 1.7, 5000, 1e12}), 1, 9).Draw(t, "lengths")
	place := rapid.SliceOfN(rapid.IntRange(0, 3*n), n, n).Draw(t, "places")
	return rankedLists(n, k, func(i, j int) float64 {
		return lengths[(i*j+i+j)%len(lengths)] * math.Abs(float64(place[i]-place[j]))
	})
}

func rankedLists(n, k int, length func(i, j int) float64) (*backend.Neighbors, *simple.DirectedGraph, *simple.WeightedUndirectedGraph) {
	nb := &backend.Neighbors{K: k, Index: make([]int32, n*k), Distance: make([]float64, n*k)}
	directed, undirected := simple.NewDirectedGraph(), simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	for i := range n {
		others := pick.Where(n, func(j int) bool { return j != i })
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(length(i, a), length(i, b)) })
		index, distance := nb.Row(i)
		for slot, j := range others[:k] {
			index[slot], distance[slot] = int32(j), length(i, j)
			edge := simple.WeightedEdge{F: simple.Node(i), T: simple.Node(j), W: distance[slot]}
			directed.SetEdge(edge)
			undirected.SetWeightedEdge(edge)
		}
	}
	return nb, directed, undirected
}

func join(t rapid.TB, nb *backend.Neighbors) *sparse.CSR {
	g, err := Graph(context.Background(), nb)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checkEdges(t rapid.TB, g *sparse.CSR, rows []int, want *simple.WeightedUndirectedGraph) {
	raw := g.RawMatrix()
	for i, row := range rows {
		var columns []int
		var lengths []float64
		for j, other := range rows {
			if e := want.WeightedEdge(int64(row), int64(other)); e != nil {
				columns, lengths = append(columns, j), append(lengths, e.Weight())
			}
		}
		if lo, hi := raw.Indptr[i], raw.Indptr[i+1]; !slices.Equal(raw.Ind[lo:hi], columns) || !slices.Equal(raw.Data[lo:hi], lengths) {
			t.Fatalf("row %d joins %v at %v, want %v at %v", row, raw.Ind[lo:hi], raw.Data[lo:hi], columns, lengths)
		}
	}
}

func TestGraphOfLongLists(t *testing.T) {
	const n = 200
	nb, _, want := rankedLists(n, 150, func(i, j int) float64 { return float64((i*j + i + j) % 37) })
	checkEdges(t, join(t, nb), pick.Where(n, func(int) bool { return true }), want)
}

func TestGraphAndSubgraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nb, _, want := drawLists(t)
		var rows []int
		for i := range nb.Len() {
			rows = append(rows, i)
		}
		checkEdges(t, join(t, nb), rows, want)
		rows = slices.DeleteFunc(rows, func(i int) bool { return i%3 == 1 })
		part, err := Subgraph(t.Context(), join(t, nb), rows)
		if err != nil {
			t.Fatal(err)
		}
		checkEdges(t, part, rows, want)
	})
}

func TestPiecesAndClosedGroups(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nb, directed, undirected := drawLists(t)
		piece, count, err := Pieces(context.Background(), join(t, nb))
		if err != nil {
			t.Fatal(err)
		}
		components := topo.ConnectedComponents(undirected)
		for _, component := range components {
			if slices.ContainsFunc(component, func(v graph.Node) bool { return piece[v.ID()] != piece[component[0].ID()] }) {
				t.Fatalf("pieces %v split %v", piece, component)
			}
		}
		seen := 0
		for _, p := range piece {
			if p > seen {
				t.Fatalf("pieces %v are not numbered by first row", piece)
			}
			seen = max(seen, p+1)
		}
		if count != len(components) || seen != count {
			t.Fatalf("%d pieces, want %d", count, len(components))
		}

		closed := 0
		for _, group := range topo.TarjanSCC(directed) {
			leaves := func(v graph.Node) bool {
				return slices.ContainsFunc(graph.NodesOf(directed.From(v.ID())), func(u graph.Node) bool { return !slices.Contains(group, u) })
			}
			if !slices.ContainsFunc(group, leaves) {
				closed++
			}
		}
		if got, err := ClosedGroups(t.Context(), nb); err != nil || got != closed {
			t.Fatalf("%d closed groups, want %d; error %v", got, closed, err)
		}
	})
}

func sameLength(got, want float64) bool { return scalar.EqualWithinRel(got, want, 1e-5) }

func TestShortestPaths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nb, _, undirected := drawLists(t)
		g, last := join(t, nb), nb.Len()-1
		oracle, _ := path.FloydWarshall(undirected)
		want := func(i, j int) float64 { return oracle.Weight(int64(i), int64(j)) }

		rows, distances, err := Landmarks(t.Context(), g, 5)
		if distinct := slices.Compact(slices.Sorted(slices.Values(rows))); err != nil || len(distinct) != min(5, nb.Len()) {
			t.Fatalf("landmarks %v, error %v", rows, err)
		}
		for l, row := range rows {
			for j, got := range distances[l] {
				if !sameLength(float64(got), want(row, j)) {
					t.Fatalf("from %d to %d is %g, want %g", row, j, got, want(row, j))
				}
			}
		}

		router, err := NewRouter(t.Context(), g)
		if err != nil {
			t.Fatal(err)
		}
		steps, length, err := router.Path(t.Context(), 0, last)
		if err != nil || !sameLength(length, want(0, last)) || (steps == nil) != math.IsInf(length, 1) {
			t.Fatalf("path %v is %g long, want %g", steps, length, want(0, last))
		}
		for i, row := range steps {
			if i == 0 && row != 0 || i == len(steps)-1 && row != last || i > 0 && !undirected.HasEdgeBetween(int64(steps[i-1]), int64(row)) {
				t.Fatalf("%v is no path from 0 to %d", steps, last)
			}
		}

		var via []float32
		entries := &backend.Neighbors{K: 3, Index: []int32{0, int32(last), 1}, Distance: []float64{0.5, 2, math.Inf(1)}}
		if err := DistancesVia(t.Context(), g, entries, func(_ int, d []float32) { via = slices.Clone(d) }); err != nil {
			t.Fatal(err)
		}
		for j := range nb.Len() {
			if best := min(0.5+want(0, j), 2+want(last, j)); !sameLength(float64(via[j]), best) {
				t.Fatalf("from outside to %d is %g, want %g", j, via[j], best)
			}
		}
	})
}

func TestAmongIsExactFromSourcesAndNeverShort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nb, _, undirected := drawLists(t)
		oracle, _ := path.FloydWarshall(undirected)
		rows := rapid.SliceOfNDistinct(rapid.IntRange(0, nb.Len()-1), 2, nb.Len(), rapid.ID).Draw(t, "rows")
		lengths, first, err := Among(t.Context(), join(t, nb), rows, []int{0})
		if err != nil {
			t.Fatal(err)
		}
		for a, from := range rows {
			for b, to := range rows {
				got, want := lengths.At(a, b), oracle.Weight(int64(from), int64(to))
				if a == 0 && !sameLength(first.At(0, b), want) {
					t.Fatalf("from the source %d to %d is %g, want %g", from, to, first.At(0, b), want)
				}
				// With two rows or with all, no path goes out of its way.
				exact := len(rows) == 2 || len(rows) == nb.Len()
				if !sameLength(got, want) && (exact || got < want || math.IsInf(got, 1)) {
					t.Fatalf("from %d to %d is %g, and the shortest path %g", from, to, got, want)
				}
			}
		}
	})
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, graphErr := Graph(ctx, &backend.Neighbors{K: 1, Index: []int32{1, 0}, Distance: []float64{1, 1}})
	_, pathErr := Distances(ctx, sparse.NewCSR(2, 2, []int{0, 1, 2}, []int{1, 0}, []float64{1, 1}), []int{0})
	if !errors.Is(graphErr, context.Canceled) || !errors.Is(pathErr, context.Canceled) {
		t.Errorf("got %v and %v after a cancel", graphErr, pathErr)
	}
}
