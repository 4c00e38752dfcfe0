package compute_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

func diagnose(t rapid.TB, e *compute.Embedding) []compute.Finding {
	t.Helper()
	findings, err := e.Diagnose(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func trustworthiness(t *testing.T, x mat.Matrix, e *compute.Embedding) float64 {
	t.Helper()
	scores, err := quality.Neighborhoods(t.Context(), backend.Points{X: mat.DenseCopyOf(x)}, e.Coords)
	if err != nil {
		t.Fatal(err)
	}
	return scores.Trustworthiness
}

func kindsOf(findings []compute.Finding) (kinds []compute.FindingKind) {
	for _, f := range findings {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

func findingOf(t *testing.T, e *compute.Embedding, kind compute.FindingKind) compute.Finding {
	t.Helper()
	findings := diagnose(t, e)
	at := slices.Index(kindsOf(findings), kind)
	if at < 0 {
		t.Fatalf("no %s among %v", kind, kindsOf(findings))
	}
	return findings[at]
}

func TestRemediesClearTheirFindings(t *testing.T) {
	roll, long, ones := generate(t, "density", 2500, 0, 1).X, generate(t, "classic", 0, 0, 1).X, generate(t, "mnist-ones", 0, 1000, 1).X
	cube := rowsOf(800, func(_ int, r *rand.Rand) []float64 { return []float64{r.Float64(), r.Float64(), r.Float64()} })
	for _, c := range []struct {
		kind compute.FindingKind
		x    *mat.Dense
		o    compute.Options
	}{
		{compute.ShortCircuit, generate(t, "density", 1000, 0, 1).X, compute.Options{K: 8}},
		{compute.ShortCircuit, long, compute.Options{Radius: 6.6}},
		{compute.ShortCircuit, generate(t, "density", 2000, 0, 1).X, compute.Options{Method: compute.Diffusion, Sigma2: 4}},
		{compute.ShortCircuit, generate(t, "density", 250, 0, 1).X, compute.Options{}},
		{compute.Disconnected, roll, compute.Options{Method: compute.Laplacian, K: 3}},
		{compute.Disconnected, sheet(500), compute.Options{Radius: 0.1}},
		{compute.ClosedGroups, roll, compute.Options{Method: compute.LLE, K: 4}},
		{compute.Folded, generate(t, "noise", 0.1, 0, 1).X, compute.Options{Method: compute.LLE, K: 8}},
		{compute.Harmonic, long, compute.Options{Method: compute.Laplacian}},
		{compute.Localized, stacked(sheet(300), mat.NewDense(1, 3, []float64{0, 3000, 0})), compute.Options{K: 8}},
		{compute.NarrowKernel, ones, compute.Options{Method: compute.Diffusion, Sigma2: 4}},
		{compute.WideKernel, roll, compute.Options{Method: compute.Diffusion, Sigma2: 10}},
		{compute.NarrowKernel, roll, compute.Options{Method: compute.Diffusion, Sigma2: 0.1}},
		{compute.NarrowKernel, ones, compute.Options{Method: compute.KernelPCA, Sigma2: 0.2}},
		{compute.WideKernel, roll, compute.Options{Method: compute.Diffusion, Sigma2: 200}},
		{compute.HiddenDimension, cube, compute.Options{}},
	} {
		t.Run(string(c.kind), func(t *testing.T) {
			f := findingOf(t, embed(t, c.x, c.o), c.kind)
			if f.Remedy == nil || strings.Contains(f.Message, "--") {
				t.Fatalf("no remedy in %q", f.Message)
			}
			remedied := embed(t, c.x, c.o.With(f.Remedy.Param, f.Remedy.Value))
			gain := trustworthiness(t, c.x, remedied) - trustworthiness(t, c.x, embed(t, c.x, c.o))
			if promised := f.Remedy.After - f.Remedy.Before; gain < -0.01 || math.Abs(gain-promised) > 0.05 {
				t.Errorf("%+v gains %.3f", *f.Remedy, gain)
			}
			if after := diagnose(t, remedied); slices.Contains(kindsOf(after), c.kind) {
				t.Errorf("%+v leaves %v", *f.Remedy, kindsOf(after))
			}
		})
	}
}

func TestHealthyResultsHaveNoFindings(t *testing.T) {
	square := rowsOf(1000, func(_ int, r *rand.Rand) []float64 {
		u := 2.5 * r.Float64()
		return []float64{math.Sin(u), 2 * r.Float64(), math.Cos(u)}
	})
	eachMethod(t, func(t *testing.T, m compute.Method) {
		if findings := diagnose(t, embed(t, square, compute.Options{Method: m})); len(findings) > 0 {
			t.Error(findings)
		}
	})
}

func TestIndependentFindsTheHeightOfALongRoll(t *testing.T) {
	d := generate(t, "classic", 0, 0, 1)
	height := mat.Col(nil, 1, d.Truth)
	for _, m := range []compute.Method{compute.Laplacian, compute.Diffusion} {
		before, _ := quality.Regression(embed(t, d.X, compute.Options{Method: m, Kernel: compute.FixedKernel}).Coords, height)
		after, _ := quality.Regression(embed(t, d.X, compute.Options{Method: m, Kernel: compute.FixedKernel, Independent: true}).Coords, height)
		if after > 0.85*before {
			t.Errorf("%s: the error in height went from %.2f to %.2f", m, before, after)
		}
	}
}

func TestFindingsNameInputRows(t *testing.T) {
	d := generate(t, "density", 1000, 0, 1)
	x := stacked(mat.NewDense(2, 3, slices.Concat([]float64{math.NaN(), 0, 0}, d.X.RawRowView(0))), d.X)
	x = stacked(x, mat.NewDense(1, 3, []float64{0, 3000, 0}))
	e := embed(t, x, compute.Options{K: 8})
	for kind, want := range map[compute.FindingKind]int{compute.Missing: 0, compute.Duplicates: 2, compute.Localized: 1002} {
		if f := findingOf(t, e, kind); !slices.Equal(f.Rows, []int{want}) {
			t.Errorf("%s names rows %v, want %d", kind, f.Rows, want)
		}
	}
	edges := findingOf(t, e, compute.ShortCircuit).Edges
	wrong := slices.DeleteFunc(slices.Clone(edges), func(ends [2]int) bool {
		return e.Graph().At(ends[0], ends[1]) > 0 && (ends[1] == 1002 || math.Abs(d.Target[ends[0]-2]-d.Target[ends[1]-2]) > math.Pi)
	})
	if len(wrong) > len(edges)/10 {
		t.Errorf("%d of %d edges are no short circuits of the graph", len(wrong), len(edges))
	}
}

func TestFindingsWithoutARemedy(t *testing.T) {
	findingOf(t, embed(t, generate(t, "punctured-sphere", 1, 600, 1).X, compute.Options{}), compute.NonEuclidean)
	findingOf(t, embed(t, generate(t, "punctured-sphere", 1, 600, 1).X, compute.Options{Method: compute.LTSA}), compute.Folded)
	findingOf(t, embed(t, sheet(300), compute.Options{Landmarks: 50}), compute.Approximation)
	far := stacked(sheet(200), mapped(sheet(200), func(v float64) float64 { return v + 100 }))
	if f := findingOf(t, embed(t, far, compute.Options{}), compute.Disconnected); f.Remedy != nil || len(f.Rows) != 200 {
		t.Errorf("remedy %v for %d rows, but no k joins the clusters", f.Remedy, len(f.Rows))
	}
}

func TestFailuresOfTheMachineryAreReported(t *testing.T) {
	e := embed(t, sheet(200), compute.Options{Method: compute.LLE, K: 8})
	e.Converged, e.Fallback = false, "out of memory"
	if f := findingOf(t, e, compute.NoConvergence); f.Remedy == nil || f.Remedy.Value <= 8 {
		t.Errorf("remedy %+v", f.Remedy)
	}
	findingOf(t, e, compute.Fallback)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Diagnose(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestScaleBlamesUnitsButNotPixels(t *testing.T) {
	table := rowsOf(200, func(_ int, r *rand.Rand) []float64 { return []float64{r.Float64(), 1000 * r.Float64(), r.Float64(), 7} })
	if f := findingOf(t, embed(t, table, compute.Options{Method: compute.PCA}), compute.Scale); !strings.HasPrefix(f.Message, "Column 2 ") {
		t.Error(f.Message)
	}
	if findings := diagnose(t, embed(t, generate(t, "mnist-ones", 0, 500, 1).X, compute.Options{Method: compute.PCA})); len(findings) > 0 {
		t.Error(findings)
	}
}

func TestChoicesDependOnShapeAlone(t *testing.T) {
	x := generate(t, "density", 1000, 0, 2).X
	distances := mat.NewDense(1000, 1000, nil)
	distances.Apply(func(i, j int, _ float64) float64 { return backend.Points{X: x}.Distance(x.RawRowView(i), j) }, distances)
	for _, o := range []compute.Options{{Repair: true}, {Method: compute.Laplacian}, {Method: compute.Diffusion}, {Method: compute.KernelPCA}} {
		want := embed(t, x, o)
		for unit, got := range map[float64]*compute.Embedding{
			1e-12: embed(t, mapped(x, func(v float64) float64 { return v * 1e-12 }), o),
			1e12:  embed(t, mapped(x, func(v float64) float64 { return v * 1e12 }), o),
			1:     embedWith(t, distances, compute.Config{Metric: compute.Precomputed}, o),
		} {
			if got.Options.K != want.Options.K || math.Abs(got.Options.Sigma2/unit/unit-want.Options.Sigma2) > 1e-9*want.Options.Sigma2 ||
				!slices.Equal(got.Removed, want.Removed) || !slices.Equal(kindsOf(diagnose(t, got)), kindsOf(diagnose(t, want))) {
				t.Errorf("in units of %g: %+v removes %d edges, but %+v removes %d", unit, got.Options, len(got.Removed), want.Options, len(want.Removed))
			}
		}
	}
}

func TestEveryEmbeddingCanBeDiagnosed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, columns := rapid.IntRange(2, 60).Draw(t, "rows"), rapid.IntRange(1, 4).Draw(t, "columns")
		cells := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3, 0.5, 1.001, 40, 1e6}), n*columns, n*columns).Draw(t, "cells")
		o := compute.Options{
			Method: rapid.SampledFrom(compute.Methods()).Draw(t, "method").Method, Dims: rapid.IntRange(1, 3).Draw(t, "dims"),
			Repair: rapid.Bool().Draw(t, "repair"), Independent: rapid.Bool().Draw(t, "independent"),
		}
		o = o.With(rapid.SampledFrom([]string{"", "k", "radius", "sigma2"}).Draw(t, "given"), float64(rapid.IntRange(1, 14).Draw(t, "value")))
		e, err := compute.Embed(context.Background(), mat.NewDense(n, columns, cells), o)
		if err != nil {
			t.Skip(err)
		}
		for _, f := range diagnose(t, e) {
			if strings.Contains(f.Message, "NaN") || !slices.IsSorted(f.Rows) || slices.ContainsFunc(f.Rows, func(row int) bool { return row >= n }) {
				t.Fatalf("%+v", f)
			}
			if r := f.Remedy; r != nil && (r.Param == "k" || r.Param == "dims") && r.Value >= float64(n) || r != nil && o.With(r.Param, r.Value).Validate() != nil {
				t.Fatalf("%s has the impossible remedy %+v", f.Kind, *r)
			}
		}
	})
}
