package compute_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/method"
)

func TestSameBytesAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, x := range []*mat.Dense{generate(t, "classic", 0, 2500, 1).X, generate(t, "mnist-ones", 0, 600, 1).X} {
		eachMethod(t, func(t *testing.T, m compute.Method) {
			runtime.GOMAXPROCS(1)
			one := embed(t, x, compute.Options{Method: m})
			runtime.GOMAXPROCS(7)
			if !mat.Equal(one.Coords, embed(t, x, compute.Options{Method: m}).Coords) {
				t.Error("coordinates differ")
			}
		})
	}
}

func TestSharedStagesChangeNoResult(t *testing.T) {
	x := generate(t, "classic", 0, 700, 2).X
	shared, err := compute.Prepare(t.Context(), x, compute.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for _, info := range compute.Methods() {
		for _, o := range []compute.Options{{K: 25, T: 3}, {K: 9}} {
			o.Method = info.Method
			want := embed(t, x, o)
			group.Go(func() {
				if got, err := shared.Embed(t.Context(), o); err != nil || !mat.Equal(got.Coords, want.Coords) {
					t.Errorf("%+v differs on shared data: %v", o, err)
				}
			})
		}
	}
	group.Wait()
}

func TestReportedOptionsReproduceTheEmbedding(t *testing.T) {
	x := generate(t, "classic", 0, 600, 3).X
	eachMethod(t, func(t *testing.T, m compute.Method) {
		first := embed(t, x, compute.Options{Method: m})
		if !mat.Equal(first.Coords, embed(t, x, first.Options).Coords) {
			t.Errorf("%+v gives other coordinates", first.Options)
		}
	})
}

func TestCancelAtAnyReportStopsAndSpoilsNothing(t *testing.T) {
	x := generate(t, "classic", 0, 800, 1).X
	eachMethod(t, func(t *testing.T, m compute.Method) {
		o := compute.Options{Method: m}
		want := embed(t, x, o)
		for after := int64(1); ; after *= 3 {
			d, err := compute.Prepare(t.Context(), x, compute.Config{})
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			var reports atomic.Int64
			_, err = d.Embed(compute.WithProgress(ctx, func(string, float64) {
				if reports.Add(1) == after {
					cancel()
				}
			}), o)
			cancel()
			if err == nil {
				if after == 1 && m != compute.PCA {
					t.Error("the first report did not stop it")
				}
				return
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			if got, err := d.Embed(t.Context(), o); err != nil || !mat.Equal(got.Coords, want.Coords) {
				t.Fatalf("after a cancel at report %d: %v", after, err)
			}
		}
	})
}

func distancesBetween(a, b *mat.Dense) *mat.Dense {
	d := mat.NewDense(a.RawMatrix().Rows, b.RawMatrix().Rows, nil)
	d.Apply(func(i, j int, _ float64) float64 { return floats.Distance(a.RawRowView(i), b.RawRowView(j), 2) }, d)
	return d
}

func TestDistanceMatrixMatchesItsPoints(t *testing.T) {
	all := sheet(260)
	x, fresh := stacked(rowRange(all, 0, 200), rowRange(all, 0, 5)), rowRange(all, 200, 260)
	eachMethod(t, func(t *testing.T, m compute.Method) {
		o := compute.Options{Method: m, K: 12, Sigma2: 0.1}
		want := embed(t, x, o)
		got := embedWith(t, distancesBetween(x, x), compute.Config{Metric: compute.Precomputed}, o)
		assertClose(t, got.Coords, want.Coords, bound)
		assertClose(t, project(t, got, distancesBetween(fresh, x)), project(t, want, fresh), bound)
	})
}

func TestBadDistanceMatricesAreRefused(t *testing.T) {
	for want, x := range map[string]*mat.Dense{
		"square":        mat.NewDense(2, 3, nil),
		"not symmetric": mat.NewDense(2, 2, []float64{0, 1, 2, 0}),
		"negative":      mat.NewDense(2, 2, []float64{0, -1, -1, 0}),
		"missing":       mat.NewDense(2, 2, []float64{0, math.NaN(), 1, 0}),
		"to itself":     mat.NewDense(2, 2, []float64{1, 0.5, 0.5, 1}),
	} {
		if _, err := compute.Prepare(t.Context(), x, compute.Config{Metric: compute.Precomputed}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDiffuseIsAPowerOfTheMarkovMatrix(t *testing.T) {
	const n, sigma2, row, steps = 80, 0.2, 7, 3
	x := sheet(n)
	walk := mapped(distancesBetween(x, x), func(d float64) float64 { return math.Exp(-d * d / (2 * sigma2)) })
	for i := range n {
		floats.Scale(1/floats.Sum(walk.RawRowView(i)), walk.RawRowView(i))
	}
	var want mat.Dense
	want.Pow(walk, steps)
	got, err := embed(t, x, compute.Options{Method: compute.Diffusion, Sigma2: sigma2}).Diffuse(t.Context(), row, steps)
	if err != nil || !floats.EqualApprox(got, want.RawRowView(row), 1e-6) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestGraphAndWeightsNameInputRows(t *testing.T) {
	clean := sheet(60)
	x := mapped(stacked(stacked(mat.NewDense(1, 3, []float64{math.NaN(), 0, 0}), rowRange(clean, 0, 1)), clean),
		func(v float64) float64 { return v * 1e12 })
	e := embed(t, x, compute.Options{Method: compute.LLE, K: 8})
	edges := 0
	e.Graph().DoNonZero(func(i, j int, length float64) {
		edges++
		if want := floats.Distance(x.RawRowView(i), x.RawRowView(j), 2); !(math.Abs(length/want-1) < 1e-12) {
			t.Errorf("edge %d–%d is %g long, want %g", i, j, length, want)
		}
	})
	rows, weights := e.Weights(30)
	rebuilt := make([]float64, 3)
	for at, row := range rows {
		floats.AddScaled(rebuilt, weights[at], x.RawRowView(row))
	}
	if miss := floats.Distance(rebuilt, x.RawRowView(30), 2); edges < 60*8 || len(rows) != 8 || miss > 0.05e12 {
		t.Errorf("%d edges, %d weights that miss by %g", edges, len(rows), miss)
	}
}

func TestTooFewLandmarksDoNotBreakANarrowKernel(t *testing.T) {
	x := sheet(1000)
	exact := embed(t, x, compute.Options{Method: compute.Diffusion, Kernel: compute.FixedKernel})
	e := embed(t, x, exact.Options.With("landmarks", 30))
	assertClose(t, e.Coords, exact.Coords, 0.05)
	if e.Approximation == "" {
		t.Error("the approximation is not reported")
	}
}

func TestManyDimensionsConverge(t *testing.T) {
	const dims = 120
	e := embed(t, sheet(500), compute.Options{Method: compute.Laplacian, K: 8, Dims: dims})
	if !e.Converged || e.Residual > 1e-6 {
		t.Errorf("converged %t, with a residual of %g", e.Converged, e.Residual)
	}
}

func TestMemoryRefusalsNameWhatIsAtFault(t *testing.T) {
	for want, c := range map[string]struct {
		n int
		p method.Params
	}{
		"allow an approximation": {1e8, method.Params{Exact: true}},
		"use fewer landmarks":    {1e8, method.Params{Landmarks: 1e7}},
		"a smaller k":            {1e8, method.Params{K: 1e6}},
	} {
		isomap := method.Recipes[0]
		if err := isomap.CheckMemory(c.n, c.p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
