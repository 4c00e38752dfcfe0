package cholesky

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// laplacian joins each of n rows to those that link draws for it, with random weights.
func laplacian(n, links int, random *rand.Rand, link func(i int) int) *sparse.CSR {
	m := sparse.NewDOK(n, n)
	for i := range n {
		for range links {
			j, weight := link(i), random.Float64()
			m.Set(i, j, m.At(i, j)-weight)
			m.Set(j, i, m.At(j, i)-weight)
			m.Set(i, i, m.At(i, i)+weight)
			m.Set(j, j, m.At(j, j)+weight)
		}
	}
	return m.ToCSR()
}

func factor(ctx context.Context, m *sparse.CSR, shift float64) (*Factor, error) {
	graph, err := ordering.NewGraph(ctx, m)
	if err != nil {
		return nil, err
	}
	analysis, err := Analyze(ctx, graph)
	if err != nil {
		return nil, err
	}
	return analysis.Factor(ctx, m, shift)
}

// checkSolve solves for the product of m + I with known vectors, and returns the solution.
func checkSolve(t rapid.TB, m *sparse.CSR) []simd.Quad {
	t.Helper()
	f, err := factor(context.Background(), m, 1)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Release()
	x, place := f.Work()
	known := func(i, lane int) float64 { return math.Sin(float64(4*i + lane)) }
	for lane := range 4 {
		for i, at := range place {
			x[at][lane] = known(i, lane)
		}
		m.DoNonZero(func(i, j int, value float64) { x[place[i]][lane] += value * known(j, lane) })
	}
	if err := f.Solve(context.Background()); err != nil {
		t.Fatal(err)
	}
	for i, at := range place {
		for lane, got := range x[at] {
			if !(math.Abs(got-known(i, lane)) < 1e-11) {
				t.Fatalf("row %d of vector %d is %v, want %v", i, lane, got, known(i, lane))
			}
		}
	}
	return x
}

func TestSolvesAnyPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, reach := rapid.IntRange(1, 600).Draw(t, "n"), rapid.IntRange(1, 600).Draw(t, "reach")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		checkSolve(t, laplacian(n, rapid.IntRange(0, 8).Draw(t, "links"), random, func(i int) int { return (i + random.IntN(reach)) % n }))
	})
}

func TestSolvesLargePatternsAlikeAtAnyThreadCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const side = 140
	for name, m := range map[string]*sparse.CSR{
		"dissected": laplacian(side*side, 4, random, func(i int) int { return (i + random.IntN(3) + side*random.IntN(3)) % (side * side) }),
		"filled in": laplacian(2000, 4, random, func(int) int { return random.IntN(2000) }),
		"star":      laplacian(3000, 1, random, func(int) int { return 7 }),
	} {
		t.Run(name, func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			one := checkSolve(t, m)
			runtime.GOMAXPROCS(5)
			if !slices.Equal(one, checkSolve(t, m)) {
				t.Error("the solutions differ")
			}
		})
	}
}

func TestFactorReportsFailures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	m := laplacian(900, 4, random, func(int) int { return random.IntN(900) })
	if _, err := factor(t.Context(), m, -1e-6); !errors.Is(err, ErrIndefinite) {
		t.Errorf("a negative shift gave error %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := factor(ctx, m, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancel gave error %v", err)
	}
}

// A wide supernode is split into panels, and a child may touch only a later one.
func TestScheduleHoldsEachPanelOnce(t *testing.T) {
	const leaves = 2
	run := func(from, to int32) (rows []int32) {
		for row := from; row < to; row++ {
			rows = append(rows, row)
		}
		return rows
	}
	// The first panel alone is light enough for a task, and the second tips the subtree over.
	const width = 2 * maxWidth
	a := &Analysis{panelOf: make([]int32, leaves+width)}
	a.addPanels([]int32{0, leaves}, 1)
	a.addPanels([]int32{1, leaves + maxWidth}, 1)
	a.addPanels(run(leaves, leaves+width), width)
	a.Flops = (a.panels[leaves].flops() + 100) / taskShare

	visits := make([]int, len(a.panels))
	for _, task := range slices.Concat(a.schedule()...) {
		for i := task.lo; i < task.hi; i++ {
			visits[i]++
		}
	}
	if !slices.Equal(visits, []int{1, 1, 1, 1}) {
		t.Errorf("panels are factored %v times", visits)
	}
}
