package ordering

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"pgregory.net/rapid"
)

func graphOf(t rapid.TB, n int, edges [][2]int) *Graph {
	m := sparse.NewDOK(n, n)
	for _, e := range edges {
		m.Set(e[0], e[1], 1)
		m.Set(e[1], e[0], 1)
	}
	g, err := NewGraph(context.Background(), m.ToCSR())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// fill counts the entries below the diagonal of the factor, by eliminating one vertex at a time.
func fill(t rapid.TB, g *Graph) (entries int) {
	groups, err := g.Groups(context.Background())
	order := slices.Concat(groups...)
	if err != nil || len(order) != g.Len() || len(slices.Compact(slices.Sorted(slices.Values(order)))) != g.Len() {
		t.Fatalf("the order is no permutation (error %v)", err)
	}
	position, columns := make([]int, g.Len()), make([][]int, g.Len())
	for at, v := range order {
		position[v] = at
	}
	for at, v := range order {
		for _, u := range g.Neighbors(v) {
			if position[u] > at {
				columns[at] = append(columns[at], position[u])
			}
		}
		slices.Sort(columns[at])
		if column := slices.Compact(columns[at]); len(column) > 0 {
			entries += len(column)
			columns[column[0]] = append(columns[column[0]], column[1:]...)
		}
	}
	return entries
}

func TestForestsDoNotFill(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 200).Draw(t, "n")
		var edges [][2]int
		for i := range n {
			if parent := rapid.IntRange(-1, i-1).Draw(t, "parent"); parent >= 0 {
				edges = append(edges, [2]int{i, parent})
			}
		}
		if got := fill(t, graphOf(t, n, edges)); got != len(edges) {
			t.Fatalf("%d edges became %d", len(edges), got)
		}
	})
}

func TestGridsFillLittle(t *testing.T) {
	for _, c := range []struct{ side, pieces int }{{60, 1}, {150, 1}, {110, 2}} {
		n := c.side * c.side * c.pieces
		label := rand.New(rand.NewPCG(1, 1)).Perm(n)
		var edges [][2]int
		for i := range n {
			if (i+1)%c.side > 0 {
				edges = append(edges, [2]int{label[i], label[i+1]})
			}
			if (i/c.side+1)%c.side > 0 {
				edges = append(edges, [2]int{label[i], label[i+c.side]})
			}
		}
		// Row by row, the factor would hold side entries for each vertex.
		if got, limit := fill(t, graphOf(t, n, edges)), 7*n*bits.Len(uint(c.side))/2; got > limit {
			t.Errorf("%+v: %d entries, want at most %d", c, got, limit)
		}
	}
}

// Vertices 0 and 1 stand for the two sides, and the rest are the band.
func TestCutIsALeastSeparator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(3, 12).Draw(t, "n")
		lists := make([][]int32, n)
		for range rapid.IntRange(0, 3*n).Draw(t, "edges") {
			v, u := rapid.IntRange(0, n-1).Draw(t, "v"), rapid.IntRange(2, n-1).Draw(t, "u")
			lists[v], lists[u] = append(lists[v], int32(u)), append(lists[u], int32(v))
		}
		g, place, band := adjacency{[]int{0}, slices.Concat(lists...)}, []int32{left, right}, []int32(nil)
		for v, list := range lists {
			g.start = append(g.start, g.start[v]+len(list))
			if v >= 2 {
				place, band = append(place, int32(v-2)), append(band, int32(v))
			}
		}
		copy(place[2:], newNetwork(g, band, place).cut(context.Background()))

		size := 0
		for v, list := range lists {
			if place[v] == separated {
				size++
			}
			if place[v] == left && slices.ContainsFunc(list, func(u int32) bool { return place[u] == right }) {
				t.Fatalf("vertex %d joins the sides in %v", v, place)
			}
		}
		for removed := uint(0); removed < 1<<n; removed += 4 {
			reached := uint(1)
			for range n {
				for v, list := range lists {
					for _, u := range list {
						reached |= reached >> v & 1 << u &^ removed
					}
				}
			}
			if reached&2 == 0 && bits.OnesCount(removed) < size {
				t.Fatalf("the cut has %d vertices, but the set %b separates too", size, removed)
			}
		}
	})
}
