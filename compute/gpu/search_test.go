//go:build cgo

package gpu

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

func table(rows, columns int, value func(random *rand.Rand, i, j int) float64) *mat.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(rows, columns, nil)
	x.Apply(func(i, j int, _ float64) float64 { return value(random, i, j) }, x)
	return x
}

func normal(random *rand.Rand, _, _ int) float64 { return random.NormFloat64() }

func digits(n int) backend.Points {
	return backend.Points{X: must(dataset.Generate(context.Background(), dataset.Spec{Name: "mnist", N: n})).X}
}

// The conformance suite would also pass if the shaders left every query to the CPU.
func TestTheShadersAloneSettleOrdinaryQueries(t *testing.T) {
	b := openCramped(t)
	clusters := table(600, 20, func(random *rand.Rand, i, _ int) float64 { return 1e5*float64(i%2) + random.NormFloat64() })
	sorted := table(1500, 2, func(_ *rand.Rand, i, j int) float64 { return float64(i * i * j) })
	for name, p := range map[string]backend.Points{
		"narrow":    {X: table(1500, 3, normal)},
		"wide":      {X: table(900, 40, normal)},
		"clusters":  {X: clusters},
		"sorted":    {X: sorted},
		"Manhattan": {X: table(700, 9, normal), Metric: backend.Manhattan},
		"digits":    digits(300),
	} {
		for _, queries := range []*mat.Dense{nil, p.X.Slice(0, 100, 0, p.Columns()).(*mat.Dense)} {
			got := must(b.nearestOnDevice(t.Context(), p, queries, 12))
			if want := must(b.host.Nearest(t.Context(), p, queries, 12)); !slices.Equal(got.Index, want.Index) {
				t.Errorf("%s (own rows: %t): the lists differ from the CPU's", name, queries == nil)
			}
		}
	}
}

func TestShortlistsAreShort(t *testing.T) {
	const k = 12
	p, j := digits(300), openCramped(t).newJob(t.Context())
	defer j.finish()
	l := must(newQuickLayout(t.Context(), p, nil))
	listed := 0
	j.newSearch(l, p.X, nil, k).eachBand(func(lists shortlists) {
		for i := range lists.count {
			listed += len(lists.of(i)) - 1
		}
	})
	if mean := float64(listed) / float64(p.Len()); j.err != nil || mean < k || mean > k+2 || len(l.quiet) == 0 {
		t.Errorf("%.1f candidates a query with %d columns folded, and error %v", mean, len(l.quiet), j.err)
	}
}

func TestFoldedColumnsCanDecideTheOrder(t *testing.T) {
	// Rows come in groups that differ only in the quiet columns.
	x := table(260, 40, func(random *rand.Rand, i, j int) float64 {
		if j < 30 {
			return rand.New(rand.NewPCG(uint64(i%10), uint64(j))).NormFloat64()
		}
		return 0.1 * random.NormFloat64()
	})
	s := backendtest.Sample{
		Points:  backend.Points{X: x.Slice(0, 250, 0, 40).(*mat.Dense)},
		Queries: x.Slice(250, 260, 0, 40).(*mat.Dense),
	}
	if l := must(newQuickLayout(t.Context(), s.Points, nil)); len(l.quiet) != 10 {
		t.Fatalf("folded %v", l.quiet)
	}
	backendtest.CheckSearches(t, openCramped(t), s, 3, 30)
}

func TestRowsThatTheSampleMissesMayHoldAnything(t *testing.T) {
	x := table(sampleRows+30, 20, func(random *rand.Rand, i, j int) float64 {
		switch {
		case i%100 == 1:
			return 1e60 * (1 + random.Float64())
		case j == 0:
			return float64(i%2) * 9 * random.Float64()
		default:
			return random.NormFloat64()
		}
	})
	backendtest.CheckSearches(t, openCramped(t), backendtest.Sample{
		Points: backend.Points{X: x}, Queries: x.Slice(0, 4, 0, 20).(*mat.Dense),
	}, 2, 12)
}

func TestTheLongestListsAndRowsOutlastNoLoopLimit(t *testing.T) {
	b := open(t)
	for k, x := range map[int]*mat.Dense{mostNeighbors: table(2100, 2, normal), 3: table(40, 70_000, normal)} {
		p := backend.Points{X: x}
		got := must(b.nearestOnDevice(t.Context(), p, nil, k))
		if want := must(b.host.Nearest(t.Context(), p, nil, k)); !slices.Equal(got.Index, want.Index) {
			t.Errorf("k = %d: the lists differ from the CPU's", k)
		}
	}
}

func TestSearchesOfAwkwardValues(t *testing.T) {
	b := openCramped(t)
	awkward := []float64{0, 0, 1, 1 + 0x1p-52, 1 + 0x1p-24, 1 + 0x1p-47, -2, 1e-22, 1e-161, 1e9, 1e9 + 1, -1e25, 1e140}
	rapid.Check(t, func(r *rapid.T) {
		n, columns := rapid.IntRange(2, 100).Draw(r, "rows"), rapid.IntRange(1, 24).Draw(r, "columns")
		values := rapid.SliceOfN(rapid.SampledFrom(awkward), 2, 6).Draw(r, "values")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		x := table(n+3, columns, func(*rand.Rand, int, int) float64 { return values[random.IntN(1+random.IntN(len(values)))] })
		metric := rapid.SampledFrom([]backend.Metric{backend.Euclidean, backend.Manhattan}).Draw(r, "metric")
		backendtest.CheckSearches(t, b, backendtest.Sample{
			Points:  backend.Points{X: x.Slice(0, n, 0, columns).(*mat.Dense), Metric: metric},
			Queries: x.Slice(n, n+3, 0, columns).(*mat.Dense),
		}, rapid.IntRange(1, min(n-1, 40)).Draw(r, "k"))
	})
}
