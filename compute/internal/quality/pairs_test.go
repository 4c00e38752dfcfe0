package quality

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// cube returns n uniform points of a unit cube, with further columns of zeros.
func cube(n, dims, columns int, seed uint64) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 7))
	x := mat.NewDense(n, columns, nil)
	for i := range n {
		for j := range dims {
			x.Set(i, j, random.Float64())
		}
	}
	return x
}

// tiedPair draws an input and an embedding full of ties, whose first row has no place.
func tiedPair(t *rapid.T) (x, y *mat.Dense) {
	n, seed := rapid.IntRange(5, 40).Draw(t, "n"), rapid.Uint64().Draw(t, "seed")
	x, y = cube(n, 3, 3, seed), cube(n, 2, 2, seed+1)
	for _, m := range []*mat.Dense{x, y} {
		m.Apply(func(_, _ int, v float64) float64 { return math.Round(4 * v) }, m)
		m.Set(0, 0, math.NaN())
	}
	return x, y
}

// othersInOrder sorts all rows but the first, and but row itself, by their distance from row.
func othersInOrder(x *mat.Dense, row int) (others []int) {
	for i := 1; i < x.RawMatrix().Rows; i++ {
		if i != row {
			others = append(others, i)
		}
	}
	p := backend.Points{X: x}
	slices.SortStableFunc(others, func(a, b int) int {
		return cmp.Compare(p.Distance(x.RawRowView(row), a), p.Distance(x.RawRowView(row), b))
	})
	return others
}

func TestRNXAgainstCountedOverlaps(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		x, y := tiedPair(t)
		pairs, err := SamplePairs(ctx, backend.Points{X: x}, nil, y)
		if err != nil {
			t.Fatal(err)
		}
		curve, err := pairs.RNX(ctx, y)
		n := pairs.Total
		if err != nil || len(curve.R) != n-2 {
			t.Fatalf("curve %v, error %v", curve, err)
		}
		k, kept := rapid.IntRange(1, n-2).Draw(t, "k"), 0.0
		for row := 1; row <= n; row++ {
			after := othersInOrder(y, row)[:k]
			for _, j := range othersInOrder(x, row)[:k] {
				if slices.Contains(after, j) {
					kept += 1 / float64(k*n)
				}
			}
		}
		if want := (float64(n-1)*kept - float64(k)) / float64(n-1-k); math.Abs(curve.R[k-1]-want) > 1e-9 || curve.K[k-1] != float64(k) {
			t.Fatalf("R(%v) = %v, want R(%d) = %v", curve.K[k-1], curve.R[k-1], k, want)
		}
	})
}

func TestNeighborhoodAgainstSorting(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		x, y := tiedPair(t)
		got, err := NeighborhoodOf(ctx, backend.Points{X: x}, y, 2)
		if err != nil {
			t.Fatal(err)
		}
		check := func(list []Neighbor, here, elsewhere []int) {
			k := min(12, len(here)/2)
			for i, row := range here[:k] {
				if n := list[i]; len(list) != k || n.Row != row || elsewhere[n.RankElsewhere-1] != row || n.Kept != slices.Contains(elsewhere[:k], row) {
					t.Fatalf("got %v from %v and %v", list, here, elsewhere)
				}
			}
		}
		check(got.Input, othersInOrder(x, 2), othersInOrder(y, 2))
		check(got.Embedded, othersInOrder(y, 2), othersInOrder(x, 2))
	})
}

func TestResidualVarianceAgainstAllPairs(t *testing.T) {
	for _, n := range []int{60, 2000} { // The second is sampled.
		x := cube(n, 3, 5, 1)
		pairs, err := SamplePairs(t.Context(), backend.Points{X: x}, nil, x)
		if err != nil {
			t.Fatal(err)
		}
		got := pairs.ResidualVariance(x)
		for d := range 3 {
			var all, some []float64
			for a := range n {
				for b := range a {
					all = append(all, floats.Distance(x.RawRowView(a), x.RawRowView(b), 2))
					some = append(some, floats.Distance(x.RawRowView(a)[:d+1], x.RawRowView(b)[:d+1], 2))
				}
			}
			want, within := 1-math.Pow(stat.Correlation(all, some, nil), 2), 1e-12
			if len(pairs.Rows) < n {
				within = 0.02
			}
			if math.Abs(got[d]-want) > within {
				t.Errorf("n = %d, d = %d: got %v, want %v", n, d+1, got[d], want)
			}
		}
		if Elbow(got) != 3 {
			t.Errorf("n = %d: the elbow of %v is at %d", n, got, Elbow(got))
		}
	}
}

func TestElbow(t *testing.T) {
	for want, residuals := range [][]float64{{math.NaN(), 0}, {0.004, 0.001}, {0.4, 0.02, 0.01}, {0.085, 0.06, 0.025, 0.02, 0.021}} {
		if got := Elbow(residuals); got != want {
			t.Errorf("the elbow of %v is at %d, want %d", residuals, got, want)
		}
	}
}

func TestBandsShowWhereAHorseshoeNearlyCloses(t *testing.T) {
	const n, step = 120, 0.05
	x := mat.NewDense(n, 2, nil)
	angle := func(row int) float64 { return step * float64(row*7%n) }
	for row := range n {
		x.SetRow(row, []float64{math.Cos(angle(row)), math.Sin(angle(row))})
	}
	input := backend.Points{X: x}
	lists, err := cpu.Backend{}.Nearest(t.Context(), input, nil, 2)
	if err != nil {
		t.Fatal(err)
	}
	graph, err := neighbors.Graph(t.Context(), lists)
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := SamplePairs(t.Context(), input, graph, x)
	if err != nil {
		t.Fatal(err)
	}
	bands := pairs.Bands(angle, 10)
	direct, geodesic := bands.Closest(pairs.Direct)[0][9], bands.Closest(pairs.Geodesic)[0][9]
	if gap := 2 * math.Sin((n-1)*step/2); angle(direct.A) != 0 || math.Abs(direct.Distance-gap) > 1e-12 {
		t.Errorf("the ends are %+v apart, want %v", direct, gap)
	}
	if around := (108 - 11) * step; math.Abs(geodesic.Distance-around) > 1e-3 {
		t.Errorf("the way around is %+v, want %v", geodesic, around)
	}
}

func TestIntrinsicDimensionOfCubes(t *testing.T) {
	for dims := 1; dims <= 4; dims++ {
		x := cube(3000, dims, 6, 2)
		x.SetRow(1, x.RawRowView(0))
		got, err := IntrinsicDimension(t.Context(), backend.Points{X: x})
		if err != nil || math.Abs(got-float64(dims)) > 0.08*float64(dims) {
			t.Errorf("a cube of %d dimensions gives %v, error %v", dims, got, err)
		}
	}
	same := mat.NewDense(20, 2, nil)
	if got, err := IntrinsicDimension(t.Context(), backend.Points{X: same}); err != nil || !math.IsNaN(got) {
		t.Errorf("equal rows give %v, error %v", got, err)
	}
}

func TestFewSearchesStillGiveAllGeodesics(t *testing.T) {
	const n = 20_000
	input := backend.Points{X: cube(n, 2, 2, 1)}
	lists, err := cpu.Backend{}.Nearest(t.Context(), input, nil, 10)
	if err != nil {
		t.Fatal(err)
	}
	graph, err := neighbors.Graph(t.Context(), lists)
	if err != nil {
		t.Fatal(err)
	}
	searched := func(count int) *Pairs {
		p := &Pairs{Rows: pick.Sample(n, 400)}
		if err := p.searchGraph(t.Context(), graph, count); err != nil {
			t.Fatal(err)
		}
		return p
	}
	few, all := searched(16), searched(400)
	if excess := mat.Sum(few.Geodesic)/mat.Sum(all.Geodesic) - 1; excess <= 0 || excess > 0.12 {
		t.Errorf("paths are %.1f%% too long on average", 100*excess)
	}
	dots, _ := few.Shepard(few.Geodesic, input.X, 1000)
	if len(dots) != 1000 {
		t.Errorf("the Shepard diagram has %d pairs", len(dots))
	}
	for _, dot := range dots {
		if want := all.Geodesic.At(slices.Index(all.Rows, dot.A), slices.Index(all.Rows, dot.B)); dot.Distance != want || dot.A == dot.B {
			t.Fatalf("the Shepard diagram has %+v, want %v", dot, want)
		}
	}
}
