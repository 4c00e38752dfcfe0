package repair

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

// shape maps a place along it, in [0, 1], to a row.
type shape func(along float64, r *rand.Rand) []float64

func (s shape) sample(n int, seed uint64) (p backend.Points, along []float64) {
	random := rand.New(rand.NewPCG(seed, 9))
	var data []float64
	for i := range n {
		along = append(along, random.Float64())
		data = append(data, s(along[i], random)...)
	}
	return backend.Points{X: mat.NewDense(n, len(data)/n, data)}, along
}

func crossings(t rapid.TB, p backend.Points) (*sparse.CSR, [][2]int) {
	t.Helper()
	ctx := context.Background()
	nb, err := cpu.Backend{}.Nearest(ctx, p, nil, 10)
	if err != nil {
		t.Fatal(err)
	}
	g, err := neighbors.Graph(ctx, nb)
	if err != nil {
		t.Fatal(err)
	}
	layers, err := Fitted().FindLayers(ctx, p, nb, Search{})
	var edges [][2]int
	if layers != nil {
		edges, err = layers.Crossings(ctx, g)
	}
	if err != nil {
		t.Fatal(err)
	}
	return g, edges
}

// scroll is a sheet wound twice, with its turns about as near as its rows.
func scroll(along float64, r *rand.Rand) []float64 {
	sin, cos := math.Sincos(4 * math.Pi * along)
	return []float64{(1 + 2*along) * sin, 25 * r.Float64(), (1 + 2*along) * cos}
}

// folded is a sheet bent double.
func folded(along float64, r *rand.Rand) []float64 {
	along = 24*along - 12
	turn := max(-math.Pi/2, min(along, math.Pi/2))
	return []float64{math.Abs(along-turn) - math.Cos(turn), math.Sin(turn), 70 * r.Float64()}
}

// bent is a scroll whose axis follows an arc, so that no projection shows its layers.
func bent(along float64, r *rand.Rand) []float64 {
	x := scroll(along, r)
	sin, cos := math.Sincos(x[1] / 16)
	return []float64{(16 + x[0]) * cos, (16 + x[0]) * sin, x[2]}
}

// stack is a narrow strip folded into eight layers. They lie along its longest axis, which whitening squeezes.
func stack(along float64, r *rand.Rand) []float64 {
	const layers, straight = 8, 8.0
	layer, run := math.Modf(layers * along)
	run *= straight + math.Pi
	sin, cos := math.Sincos(max(0, run-straight))
	return []float64{(min(run, straight) + sin - straight/2) * math.Cos(math.Pi*layer), 2*layer + 1 - cos, 10 * r.Float64()}
}

// tilted sets a shape of three columns askew in forty, far from the origin.
func tilted(s shape) shape {
	return func(along float64, r *rand.Rand) []float64 {
		x, row := s(along, r), make([]float64, 40)
		for j := range row {
			angle := 2 * math.Pi * float64(j) / 40
			row[j] = 1e6 + x[0]*math.Sin(angle) + x[1]*math.Cos(angle) + x[2]*math.Sin(2*angle)
		}
		return row
	}
}

func TestFusedLayersAreToldApart(t *testing.T) {
	for name, s := range map[string]shape{"scroll": scroll, "folded": folded, "tilted": tilted(scroll), "bent": bent} {
		for seed := range uint64(2) {
			p, along := s.sample(1000, seed)
			g, edges := crossings(t, p)
			left := jumpsLeft(t, g, edges, along)
			within := slices.DeleteFunc(slices.Clone(edges), func(e [2]int) bool { return math.Abs(along[e[0]]-along[e[1]]) > 0.1 })
			if len(edges) < 500 || left > len(edges)/50 || len(within) > len(edges)/6 {
				t.Errorf("%s, seed %d: %d crossings found and %d left; %d stay on their layer", name, seed, len(edges), left, len(within))
			}
		}
	}
}

func TestANoisyStackIsUnfolded(t *testing.T) {
	const length = 8 * (8 + math.Pi)
	for seed := range uint64(2) {
		p, along := shape(stack).sample(3000, seed)
		random := rand.New(rand.NewPCG(seed, 1))
		p.X.Apply(func(_, _ int, v float64) float64 { return v + random.NormFloat64()/4 }, p.X)
		g, edges := crossings(t, p)
		if before, after := endToEnd(t, g, along), endToEnd(t, without(t, g, edges), along); before > length/2 || math.Abs(after/length-1) > 0.2 {
			t.Errorf("seed %d: the strip is %.0f long, and repair takes its ends from %.0f to %.0f apart", seed, length, before, after)
		}
	}
}

func endToEnd(t *testing.T, g *sparse.CSR, along []float64) float64 {
	t.Helper()
	paths, err := neighbors.Distances(t.Context(), g, []int{floats.MinIdx(along)})
	if err != nil {
		t.Fatal(err)
	}
	return float64(paths[0][floats.MaxIdx(along)])
}

func TestOtherMetricsShowTheSameLayers(t *testing.T) {
	p, along := shape(scroll).sample(1200, 3)
	distances := mat.NewDense(p.Len(), p.Len(), nil)
	distances.Apply(func(i, j int, _ float64) float64 { return p.Distance(p.X.RawRowView(i), j) }, distances)
	for _, p := range []backend.Points{{X: distances, Metric: backend.Precomputed}, {X: p.X, Metric: backend.Manhattan}} {
		g, edges := crossings(t, p)
		if left := jumpsLeft(t, g, edges, along); len(edges) < 100 || left > 0 {
			t.Errorf("metric %d: %d crossings found and %d left", p.Metric, len(edges), left)
		}
	}
}

// The sample that traces the sheet is smaller than this data.
func TestEveryRowOfLargeDataGetsALayer(t *testing.T) {
	p, along := shape(func(along float64, r *rand.Rand) []float64 {
		x := scroll(along, r)
		return []float64{x[0] + r.NormFloat64()/7, x[1] / 2, x[2] + r.NormFloat64()/7}
	}).sample(3*mostRows, 1)
	g, edges := crossings(t, p)
	// Noise carries a few rows nearer to the next layer than to their own, so count the paths instead.
	for want, g := range map[bool]*sparse.CSR{false: g, true: without(t, g, edges)} {
		if length := endToEnd(t, g, along); length > 0.85*8*math.Pi != want {
			t.Errorf("repaired %v: the scroll is 8π long, and its ends are %g apart", want, length)
		}
	}
}

func TestLayersAreTheSameAtAnyThreadCount(t *testing.T) {
	p, _ := shape(bent).sample(800, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, alone := crossings(t, p)
	runtime.GOMAXPROCS(5)
	if _, together := crossings(t, p); len(alone) == 0 || !slices.Equal(alone, together) {
		t.Errorf("%d crossings on one thread differ from %d on five", len(alone), len(together))
	}
}

// jumpsLeft counts the edges that join two turns once some are removed.
func jumpsLeft(t *testing.T, g *sparse.CSR, removed [][2]int, along []float64) (left int) {
	without(t, g, removed).DoNonZero(func(i, j int, _ float64) {
		if i < j && math.Abs(along[i]-along[j]) > 0.45 {
			left++
		}
	})
	return left
}

func TestShapesWithoutLayersHaveNoCrossings(t *testing.T) {
	for name, s := range map[string]shape{
		"tube": func(a float64, r *rand.Rand) []float64 {
			return []float64{math.Sin(2 * math.Pi * a), math.Cos(2 * math.Pi * a), 30 * r.Float64()}
		},
		"noisy ring": func(a float64, r *rand.Rand) []float64 {
			return []float64{math.Sin(2*math.Pi*a) + r.NormFloat64()/10, math.Cos(2*math.Pi*a) + r.NormFloat64()/10}
		},
		"torus": func(a float64, r *rand.Rand) []float64 {
			sin, cos := math.Sincos(2 * math.Pi * r.Float64())
			return []float64{(2 + cos) * math.Sin(2*math.Pi*a), (2 + cos) * math.Cos(2*math.Pi*a), sin}
		},
		"faint ripple": func(a float64, r *rand.Rand) []float64 { return []float64{a, 20 * r.Float64(), math.Sin(20*a) / 1000} },
		"two sheets": func(a float64, r *rand.Rand) []float64 {
			return []float64{10 * a, 100 * r.Float64(), float64(r.IntN(2))}
		},
		"ratings": func(_ float64, r *rand.Rand) []float64 {
			return []float64{float64(r.IntN(5)), float64(r.IntN(5)), float64(r.IntN(5)), float64(r.IntN(5)), float64(r.IntN(5))}
		},
		"ball": func(_ float64, r *rand.Rand) []float64 {
			return []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
		},
		"skewed": func(_ float64, r *rand.Rand) []float64 {
			return []float64{r.ExpFloat64(), r.ExpFloat64(), math.Exp(r.NormFloat64())}
		},
		"clusters": func(a float64, r *rand.Rand) []float64 {
			c := math.Floor(6 * a)
			return []float64{5*math.Sin(c*c) + r.NormFloat64(), 5*math.Cos(3*c) + r.NormFloat64(), 9 * r.NormFloat64()}
		},
		"line": func(a float64, _ *rand.Rand) []float64 { return []float64{a, 2 * a} },
	} {
		for _, n := range []int{250, 1000} {
			for seed := range uint64(2) {
				p, _ := s.sample(n, seed)
				if _, edges := crossings(t, p); len(edges) > 0 {
					t.Errorf("%s of %d rows, seed %d: %d crossings", name, n, seed, len(edges))
				}
			}
		}
	}
}

func TestCrossingsAreEdgesOfAnyGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grid, outlier := rapid.SampledFrom([]float64{1e-9, 0.2, 1, 50}).Draw(t, "grid"), rapid.SampledFrom([]float64{0, 1e3, 1e30}).Draw(t, "outlier")
		p, _ := shape(scroll).sample(rapid.IntRange(11, 150).Draw(t, "rows"), rapid.Uint64().Draw(t, "seed"))
		p.X.Apply(func(_, _ int, v float64) float64 { return grid * math.Round(v/grid) }, p.X)
		p.X.Set(0, 0, outlier)
		g, edges := crossings(t, p)
		for _, e := range edges {
			if e[0] >= e[1] || g.At(e[0], e[1]) == 0 {
				t.Fatalf("%v is no edge", e)
			}
		}
	})
}

func TestCancelStopsTracing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p, _ := shape(scroll).sample(500, 1)
	nb, err := cpu.Backend{}.Nearest(t.Context(), p, nil, Degree)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Fitted().FindLayers(ctx, p, nb, Search{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
