package cpu

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

// drawn returns a table whose entries come from draw.
func drawn(n, columns int, draw func(random *rand.Rand, i, j int) float64) *mat.Dense {
	random, x := rand.New(rand.NewPCG(3, 4)), mat.NewDense(n, columns, nil)
	x.Apply(func(i, j int, _ float64) float64 { return draw(random, i, j) }, x)
	return x
}

func normal(random *rand.Rand, _, _ int) float64 { return random.NormFloat64() }

// hardTables returns rows that are no thin sheet.
func hardTables(n int) map[string]*mat.Dense {
	return map[string]*mat.Dense{
		"solid":       drawn(n, 8, normal),
		"wide":        cloud(n, 6, 70).X,
		"heavy tails": drawn(n, 8, func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() / r.NormFloat64() }),
		"ties":        drawn(n, 12, func(r *rand.Rand, _, _ int) float64 { return float64(1+r.IntN(3)) / 10 }),
		"counts": drawn(n, 80, func(r *rand.Rand, i, j int) float64 {
			return math.Floor(r.ExpFloat64()*math.Exp(2-math.Abs(float64(j-i%70))/2)) + float64(1-min(j, 1))
		}),
		"small clusters": drawn(n, 6, func(r *rand.Rand, i, j int) float64 { return r.NormFloat64() + 1e3*math.Sin(float64(i/7*(j+1))) }),
	}
}

func mustApproximate(t *testing.T, p backend.Points, queries *mat.Dense, k int) *backend.Neighbors {
	t.Helper()
	nb := must(approximate(t.Context(), newTask(p, queries), must(leadingAxes(t.Context(), p)), k, math.Inf(1)))
	if nb == nil {
		t.Fatal("the search gave up")
	}
	return nb
}

// checkRecall judges every list, and not just the sample that the search saw.
func checkRecall(t *testing.T, p backend.Points, queries *mat.Dense, k int) {
	t.Helper()
	got, want := mustApproximate(t, p, queries, k), must(Backend{}.Nearest(t.Context(), p, queries, k))
	right, asked := 0, newTask(p, queries)
	for i := range got.Len() {
		index, distance := got.Row(i)
		if !slices.IsSorted(distance) || len(slices.Compact(slices.Sorted(slices.Values(index)))) < k || asked.own && slices.Contains(index, int32(i)) {
			t.Fatalf("query %d lists %v at %v", i, index, distance)
		}
		for e, j := range index {
			if distance[e] != asked.between(i, int(j)) {
				t.Fatalf("query %d has the wrong distance to row %d", i, j)
			}
			if distance[e] <= want.Distance[(i+1)*k-1]*(1+1e-12) {
				right++
			}
		}
	}
	if recall := float64(right) / float64(len(got.Index)); recall < 0.99 || math.Abs(recall-got.Recall) > 0.004 {
		t.Errorf("the recall is %.4f, and was reported as %.4f", recall, got.Recall)
	}
}

func TestApproximateRecall(t *testing.T) {
	const n, asked = 4000, 1500
	for name, all := range hardTables(n + asked) {
		t.Run(name, func(t *testing.T) {
			columns := all.RawMatrix().Cols
			x, queries := all.Slice(0, n, 0, columns).(*mat.Dense), all.Slice(n, n+asked, 0, columns).(*mat.Dense)
			checkRecall(t, backend.Points{X: x}, nil, 12)
			checkRecall(t, backend.Points{X: x}, queries, 1)
			checkRecall(t, backend.Points{X: x, Metric: backend.Manhattan}, nil, 5)
			for i := range n + asked {
				floats.Scale(1/floats.Norm(all.RawRowView(i), 2), all.RawRowView(i))
			}
			checkRecall(t, backend.Points{X: x, Metric: backend.Cosine}, queries, 40)
		})
	}
}

func TestApproximateAlongLeadingAxes(t *testing.T) {
	const n, asked, columns = 4000, 1200, 200
	noisy := func(spread float64) *mat.Dense {
		x := cloud(n+asked, 8, columns).X
		x.Add(x, drawn(n+asked, columns, func(r *rand.Rand, _, _ int) float64 { return spread * r.NormFloat64() }))
		return x
	}
	all := noisy(0.05)
	p := backend.Points{X: all.Slice(0, n, 0, columns).(*mat.Dense)}
	if must(leadingAxes(t.Context(), p)) == nil {
		t.Fatal("no axes were found")
	}
	checkRecall(t, p, nil, 12)
	checkRecall(t, p, all.Slice(n, n+asked, 0, columns).(*mat.Dense), 3)

	// Where noise decides who is nearest, axes that hold most of the spread must not serve.
	p.X = drawn(n, columns, func(r *rand.Rand, i, j int) float64 { return r.NormFloat64() + 20*math.Sin(float64(i%4*j)) })
	along := must(leadingAxes(t.Context(), p))
	if nb := must(approximate(t.Context(), newTask(p, nil), along, 12, math.Inf(1))); along == nil || nb != nil {
		t.Errorf("%d axes were found, and served: %t", len(along), nb != nil)
	}
	if must(leadingAxes(t.Context(), backend.Points{X: noisy(2)})) != nil {
		t.Error("noise has leading axes")
	}
}

func TestApproximateIgnoresTheThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	p := backend.Points{X: hardTables(12_000)["ties"]}
	want := mustApproximate(t, p, nil, 10)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(mustApproximate(t, p, nil, 10), want) {
		t.Error("five threads found other neighbours than one")
	}
}

func TestApproximateListsMakeASymmetricGraph(t *testing.T) {
	nb := must(Backend{}.Nearest(t.Context(), backend.Points{X: mat.NewDense(4, 1, []float64{0, 1, 3, 7})}, nil, 1))
	nb.Index[1], nb.Distance[1], nb.Recall = 3, 6, 0.75 // Row 1 misses row 0, which lists it.
	if g := must(neighbors.Graph(t.Context(), nb)); !mat.Equal(g, g.T()) {
		t.Errorf("the graph is\n%v", mat.Formatted(g))
	}
}

func TestApproximateOnlyWhereItIsQuicker(t *testing.T) {
	for name, c := range map[string]struct {
		p    backend.Points
		want bool
	}{
		"sheet":      {cloud(60_000, 2, 3), false},
		"noise":      {backend.Points{X: drawn(21_000, 100, normal)}, false},
		"wide solid": {cloud(30_000, 8, 100), true},
	} {
		if nb := must(Backend{}.Approximate(t.Context(), c.p, nil, 12)); (nb != nil) != c.want {
			t.Errorf("%s: approximated is %t", name, nb != nil)
		}
	}
}

func TestApproximateGivesUpBeyondFloat32(t *testing.T) {
	x := drawn(3000, 6, func(r *rand.Rand, i, _ int) float64 { return r.NormFloat64() + 1e9*float64(i%4) })
	if nb := must(approximate(t.Context(), newTask(backend.Points{X: x}, nil), nil, 10, math.Inf(1))); nb != nil {
		t.Errorf("a recall of %g was claimed", nb.Recall)
	}
}

func TestApproximateStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Backend{}).Approximate(ctx, cloud(30_000, 8, 20), nil, 12); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
