package cpu

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

func TestConformance(t *testing.T) { backendtest.Run(t, Backend{}) }

// forced is a Backend that always searches in one way.
type forced struct {
	Backend
	choose chooser
}

func (f forced) Nearest(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	return findNearest(ctx, newTask(p, queries), k, f.choose)
}

func (f forced) Within(ctx context.Context, p backend.Points, radius []float64) (*sparse.CSR, error) {
	return findWithin(ctx, newTask(p, nil), radius, f.choose)
}

var searchers = map[string]forced{
	"tree": {choose: func(ctx context.Context, t task, _ int) (searcher, error) { return newTree(ctx, t, nil) }},
	"tree along axes": {choose: func(ctx context.Context, t task, _ int) (searcher, error) {
		if own := ownAxes(t.Points); own != nil || t.Metric == backend.Manhattan {
			return newTree(ctx, t, own)
		}
		// Any axis must do, however much it leaves out.
		return newTree(ctx, t, axes{slices.Repeat([]float64{1 / math.Sqrt(float64(t.Columns()))}, t.Columns())})
	}},
	"tiles": {choose: func(ctx context.Context, t task, _ int) (searcher, error) { return newTiling(ctx, t) }},
}

func TestEverySearcherIsExact(t *testing.T) {
	for name, b := range searchers {
		t.Run(name, func(t *testing.T) {
			for _, s := range backendtest.Samples(320) {
				if s.Points.Metric != backend.Precomputed {
					backendtest.CheckSearches(t, b, s, 1, 9, 40)
				}
			}
		})
	}
}

func TestSearchersOnAwkwardValues(t *testing.T) {
	awkward := []float64{0, 0, 0, 1, 1 + 0x1p-52, 1 + 0x1p-24, -1, 3, 1e-30, 1e-160, 1e-170, 1e8, 1e8 + 1, -1e30, 1e150}
	rapid.Check(t, func(r *rapid.T) {
		n, columns := rapid.IntRange(2, 150).Draw(r, "rows"), rapid.IntRange(1, 20).Draw(r, "columns")
		values := rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 5).Draw(r, "values")
		x := mat.NewDense(n+2, columns, rapid.SliceOfN(rapid.SampledFrom(values), (n+2)*columns, (n+2)*columns).Draw(r, "x"))
		s := backendtest.Sample{
			Points:  backend.Points{X: x.Slice(0, n, 0, columns).(*mat.Dense), Metric: backend.Metric(rapid.IntRange(0, 1).Draw(r, "metric"))},
			Queries: x.Slice(n, n+2, 0, columns).(*mat.Dense),
		}
		for s.Name = range searchers {
			backendtest.CheckSearches(t, searchers[s.Name], s, min(n-1, 5))
		}
	})
}

// must returns a value, or panics and so fails the test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func product(ctx context.Context, m backend.Matrix, src []float64) []float64 {
	dst := make([]float64, len(src))
	return must(dst, m.Apply(ctx, dst, src))
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	ctx, b, p := t.Context(), Backend{}, cloud(2100, 3, 30)
	src := cloud(3, 2, p.Len()).X.RawMatrix().Data
	var first []float64
	for _, threads := range []int{1, 7} {
		runtime.GOMAXPROCS(threads)
		nb := must(searchers["tiles"].Nearest(ctx, p, nil, 10))
		got := slices.Concat(nb.Distance,
			product(ctx, must(b.Geodesics(ctx, must(neighbors.Graph(ctx, nb)))), src),
			product(ctx, must(b.Pairwise(ctx, p, backend.Entry{Form: backend.Gaussian, Sigma2: 9})), src))
		if first == nil {
			first = got
		} else if !slices.Equal(got, first) {
			t.Errorf("%d threads change the results", threads)
		}
	}
}

// The conformance suite's graphs fit in one wave and one block of panels.
func TestLargerInputs(t *testing.T) {
	ctx := t.Context()
	for _, dimension := range []int{1, 2, 8} {
		p := cloud(1500+100*dimension, dimension, 10)
		nb := must(searchers["tree"].Nearest(ctx, p, nil, 25))
		if !slices.Equal(nb.Index, must(searchers["tiles"].Nearest(ctx, p, nil, 25)).Index) {
			t.Fatalf("tree and tiles disagree in %d dimensions", dimension)
		}
		graph := must(neighbors.Graph(ctx, nb))
		m, sources := must(Backend{}.Geodesics(ctx, graph)), []int{0, 700, p.Len() - 1}
		for i, distances := range must(neighbors.Distances(ctx, graph, sources)) {
			unit := make([]float64, p.Len())
			unit[sources[i]] = 1
			for j, got := range product(ctx, m, unit) {
				if want := float64(distances[j] * distances[j]); !scalar.EqualWithinRel(got, want, 1e-5) {
					t.Fatalf("%d dimensions: path from %d to %d is %g, want %g", dimension, sources[i], j, got, want)
				}
			}
		}
	}
}

func TestNearestRefusesTooManyNeighbours(t *testing.T) {
	if _, err := (Backend{}).Nearest(t.Context(), cloud(5, 1, 1), nil, 5); err == nil {
		t.Error("five rows have five neighbours each")
	}
}

func TestRowsOfLowRankAreSearchedAlongTheirOwnAxes(t *testing.T) {
	for _, offset := range []float64{0, 1e7} {
		p := cloud(3000, 3, 40)
		p.X.Apply(func(_, _ int, v float64) float64 { return v + offset }, p.X)
		if chosen, ok := must(cheapest(t.Context(), newTask(p, nil), 12)).(*tree); !ok || len(chosen.axes) != 3 {
			t.Errorf("at an offset of %g, no tree along 3 axes was chosen", offset)
		}
		got, want := must(Backend{}.Nearest(t.Context(), p, nil, 12)), must(searchers["tiles"].Nearest(t.Context(), p, nil, 12))
		if !slices.Equal(got.Index, want.Index) || !slices.Equal(got.Distance, want.Distance) {
			t.Errorf("at an offset of %g, tree and tiles disagree", offset)
		}
	}
}

func TestTreeServesLowIntrinsicDimension(t *testing.T) {
	for dimension, wantTree := range map[int]bool{2: true, 40: false} {
		_, isTree := must(cheapest(t.Context(), newTask(cloud(20_000, dimension, 40), nil), 12)).(*tree)
		if isTree != wantTree {
			t.Errorf("in %d dimensions, tree chosen: %t", dimension, isTree)
		}
	}
}

func TestRefusesWhatCannotFit(t *testing.T) {
	ctx, b, p := t.Context(), Backend{}, cloud(2_000_000, 1, 1)
	_, nearestErr := b.Nearest(ctx, p, nil, p.Len()/2)
	_, withinErr := b.Within(ctx, p, slices.Repeat([]float64{0.5}, p.Len()))
	_, pairwiseErr := b.Pairwise(ctx, p, backend.Entry{})
	for _, err := range []error{nearestErr, withinErr, pairwiseErr} {
		if _, ok := errors.AsType[*advice.Error](err); !ok {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}

func TestReusedStoreLeavesNoTrace(t *testing.T) {
	ctx, b, p := t.Context(), Backend{}, cloud(70, 2, 2)
	src := cloud(p.Len(), 1, 1).X.RawMatrix().Data
	m := must(b.Pairwise(ctx, p, backend.Entry{}))
	want := product(ctx, m, src)
	smaller := must(newTriangle(ctx, 40))
	for _, strip := range smaller.strips {
		strip[0][0] = float32(math.NaN())
		fill(strip[0][:])
		fill(strip)
	}
	smaller.Release()
	if got := product(ctx, must(b.Pairwise(ctx, p, backend.Entry{})), src); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStripsSpanSlabs(t *testing.T) {
	for _, n := range []int{3000, 4200, 100} {
		m := must(newTriangle(t.Context(), n))
		for i, strip := range m.strips {
			if len(strip) != i+1 {
				t.Fatalf("strip %d of %d rows has %d tiles", i, n, len(strip))
			}
		}
		m.Release()
	}
}
