package repair

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

func nearestGraph(t rapid.TB, p backend.Points, k int) *sparse.CSR {
	t.Helper()
	nb, err := cpu.Backend{}.Nearest(context.Background(), p, nil, k)
	if err != nil {
		t.Fatal(err)
	}
	g, err := neighbors.Graph(context.Background(), nb)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func shortCircuits(t rapid.TB, p backend.Points, g *sparse.CSR) [][2]int {
	t.Helper()
	edges, err := Fitted().ShortCircuits(context.Background(), p, g, math.MaxInt32)
	if err != nil {
		t.Fatal(err)
	}
	return edges
}

func without(t rapid.TB, g *sparse.CSR, edges [][2]int) *sparse.CSR {
	t.Helper()
	rest, err := neighbors.Without(context.Background(), g, edges)
	if err != nil {
		t.Fatal(err)
	}
	return rest
}

func pieces(t rapid.TB, g *sparse.CSR) (piece []int, count int) {
	t.Helper()
	piece, count, err := neighbors.Pieces(context.Background(), g)
	if err != nil {
		t.Fatal(err)
	}
	return piece, count
}

// hairpin is a strip folded in two, whose layers are 2 apart, and a last row between them.
func hairpin() backend.Points {
	const n, straight = 3000, 30.0
	random, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n+1, 3, nil)
	for i := range n {
		along, across := (2*random.Float64()-1)*(straight+math.Pi/2), 10*random.Float64()
		turn := max(-math.Pi/2, min(along, math.Pi/2))
		x.SetRow(i, []float64{math.Abs(along-turn) - math.Cos(turn), across, math.Sin(turn)})
	}
	x.SetRow(n, []float64{20, 5, 0})
	return backend.Points{X: x}
}

func TestAnOutlierBetweenLayersKeepsOneOfThem(t *testing.T) {
	p := hairpin()
	g, outlier := nearestGraph(t, p, 10), p.Len()-1
	edges := shortCircuits(t, p, g)
	if len(edges) == 0 || slices.ContainsFunc(edges, func(e [2]int) bool { return e[1] != outlier }) {
		t.Fatalf("short circuits %v, want only edges of row %d", edges, outlier)
	}
	layers := map[bool]bool{}
	without(t, g, edges).DoRowNonZero(outlier, func(_, j int, _ float64) { layers[p.X.At(j, 2) > 0] = true })
	if len(layers) != 1 {
		t.Errorf("the outlier is joined to %d layers", len(layers))
	}
}

func TestADenseGraphLosesItsEdgesBetweenLayers(t *testing.T) {
	p := hairpin()
	g, dense := nearestGraph(t, p, 10), nearestGraph(t, p, 60)
	known := shortCircuits(t, p, g)
	further, err := Fitted().FurtherShortCircuits(t.Context(), p, g, known, dense, math.MaxInt32)
	if err != nil {
		t.Fatal(err)
	}
	across := func(i, j int) bool { return p.X.At(i, 2)*p.X.At(j, 2) <= 0 }
	if len(further) == 0 || slices.ContainsFunc(further, func(e [2]int) bool { return !across(e[0], e[1]) }) {
		t.Errorf("of %d short circuits, some stay within a layer", len(further))
	}
	without(t, dense, slices.Concat(known, further)).DoNonZero(func(i, j int, _ float64) {
		if p.X.At(i, 2)*p.X.At(j, 2) < 0 && p.X.At(i, 0) > 6 {
			t.Fatalf("rows %d and %d are still joined", i, j)
		}
	})
}

func TestSparseToriLoseNoEdge(t *testing.T) {
	for _, tube := range []float64{0, 0.2, 0.4, 0.8} {
		torus := shape(func(along float64, r *rand.Rand) []float64 {
			sin, cos := math.Sincos(2 * math.Pi * r.Float64())
			return []float64{(1 + tube*cos) * math.Sin(2*math.Pi*along), (1 + tube*cos) * math.Cos(2*math.Pi*along), tube * sin}
		})
		for seed := range uint64(25) {
			p, _ := torus.sample(250, seed)
			g := nearestGraph(t, p, Degree)
			if edges, err := Fitted().Credible(t.Context(), g, shortCircuits(t, p, g)); err != nil || len(edges) > 0 {
				t.Errorf("tube %g, seed %d: %d short circuits, error %v", tube, seed, len(edges), err)
			}
		}
	}
}

func TestRepairSplitsNoPiece(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, turns := rapid.IntRange(12, 300).Draw(t, "n"), rapid.Float64Range(0.5, 4).Draw(t, "turns")
		random, x := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), mat.NewDense(n, 2, nil)
		for i := range n { // a spiral on a grid, so with ties and repeated rows
			angle := 2 * math.Pi * turns * random.Float64()
			x.SetRow(i, []float64{math.Round(5 * angle * math.Cos(angle)), math.Round(5 * angle * math.Sin(angle))})
		}
		p := backend.Points{X: x}
		g := nearestGraph(t, p, rapid.IntRange(1, 11).Draw(t, "k"))
		edges := shortCircuits(t, p, g)
		repaired := without(t, g, edges)
		before, _ := pieces(t, g)
		after, _ := pieces(t, repaired)
		if !slices.Equal(before, after) || repaired.NNZ() != g.NNZ()-2*len(edges) {
			t.Fatalf("removing %v changed the pieces, or left %d of %d entries", edges, repaired.NNZ(), g.NNZ())
		}
	})
}

func TestDispensableEdgesAreAllButASpanningForest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(5, 60).Draw(t, "n")
		p := backend.Points{X: mat.NewDense(n, 1, rapid.SliceOfN(rapid.Float64Range(0, 9), n, n).Draw(t, "x"))}
		g, kept := nearestGraph(t, p, rapid.IntRange(1, 4).Draw(t, "k")), rapid.IntRange(0, n).Draw(t, "kept")
		var edges [][2]int
		g.DoNonZero(func(i, j int, _ float64) {
			if i < j && j >= kept {
				edges = append(edges, [2]int{i, j})
			}
		})
		spare, err := dispensable(context.Background(), g, edges, g.At)
		if err != nil {
			t.Fatal(err)
		}
		_, before := pieces(t, g)
		_, bare := pieces(t, without(t, g, edges))
		if _, after := pieces(t, without(t, g, spare)); after != before || len(edges)-len(spare) != bare-before {
			t.Fatalf("%d pieces became %d, with %d edges spared for %d", before, after, len(edges)-len(spare), bare-before)
		}
	})
}

func TestCancelStopsRepair(t *testing.T) {
	p := hairpin()
	g := nearestGraph(t, p, 10)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fitted().ShortCircuits(ctx, p, g, math.MaxInt32); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

// Two strands that only jumps join have no long way round, unlike the hairpin.
func TestJumpsBetweenStrandsAreNotCredible(t *testing.T) {
	strands := mat.NewDense(400, 2, nil)
	for i := range 400 {
		strands.SetRow(i, []float64{float64(i / 2), 3 * float64(i%2)})
	}
	g := nearestGraph(t, backend.Points{X: strands}, 8)
	var rungs [][2]int
	g.DoNonZero(func(i, j int, _ float64) {
		if 10 < i && i < j && i%2 != j%2 {
			rungs = append(rungs, [2]int{i, j})
		}
	})
	if edges, err := Fitted().Credible(t.Context(), g, rungs); err != nil || len(rungs) == 0 || len(edges) > 0 {
		t.Errorf("%d of %d rungs are credible, error %v", len(edges), len(rungs), err)
	}

	p := hairpin()
	g = nearestGraph(t, p, 10)
	found := shortCircuits(t, p, g)
	if edges, err := Fitted().Credible(t.Context(), g, found); err != nil || len(edges) == 0 {
		t.Errorf("none of the hairpin's %d short circuits is credible, error %v", len(found), err)
	}
}
