package compute_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
)

func awkwardInputs() map[string]*mat.Dense {
	type r = *rand.Rand
	return map[string]*mat.Dense{
		"copies of one row": stacked(sheet(100), rowsOf(200, func(int, r) []float64 { return []float64{1, 1, 1.7} })),
		"constant columns":  rowsOf(150, func(_ int, r r) []float64 { return []float64{7, r.Float64(), 0, r.Float64()} }),
		"binary": rowsOf(200, func(_ int, r r) (row []float64) {
			for range 6 {
				row = append(row, float64(r.IntN(2)))
			}
			return row
		}),
		"far clusters": rowsOf(180, func(i int, r r) []float64 { return []float64{1e6*float64(i%3) + r.Float64(), r.Float64(), r.Float64()} }),
		"outlier":      stacked(sheet(200), mat.NewDense(1, 3, []float64{1e9, 0, 0})),
		"line":         rowsOf(120, func(i int, _ r) []float64 { return []float64{float64(i), 2 * float64(i), 1} }),
		"one column":   rowsOf(60, func(_ int, r r) []float64 { return []float64{r.Float64()} }),
		"circle":       circle(120),
		"grid":         grid(12),
		"simplex":      rowsOf(30, func(i int, _ r) []float64 { return slices.Insert(make([]float64, 29), i, 1) }),
		"two rows":     mat.NewDense(2, 3, []float64{0, 0, 0, 1, 2, 3}),
		"three rows":   mat.NewDense(3, 3, []float64{0, 0, 0, 1, 2, 3, 5, 1, 1}),
		"wide": rowsOf(8, func(_ int, r r) (row []float64) {
			for range 3000 {
				row = append(row, r.NormFloat64())
			}
			return row
		}),
	}
}

func circle(n int) *mat.Dense {
	return rowsOf(n, func(i int, _ *rand.Rand) []float64 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		return []float64{cos, sin, 0}
	})
}

func grid(side int) *mat.Dense {
	return rowsOf(side*side, func(i int, _ *rand.Rand) []float64 { return []float64{float64(i / side), float64(i % side), 0} })
}

// checkPlacedOrRefused accepts finite coordinates for every row, or a refusal that is no crash.
func checkPlacedOrRefused(t interface{ Errorf(string, ...any) }, n int, e *compute.Embedding, err error) {
	if err != nil {
		if strings.Contains(err.Error(), "internal error") || !strings.Contains(err.Error(), ";") {
			t.Errorf("unclear refusal: %v", err)
		}
		return
	}
	if rows, _ := e.Coords.Dims(); rows != n {
		t.Errorf("%d rows, want %d", rows, n)
	}
	if sum := mat.Sum(e.Coords) + e.Residual; math.IsNaN(sum) || math.IsInf(sum, 0) {
		t.Errorf("coordinates or residual are not finite")
	}
}

func TestAwkwardInputsEmbedByDefault(t *testing.T) {
	for name, x := range awkwardInputs() {
		t.Run(name, func(t *testing.T) {
			eachMethod(t, func(t *testing.T, m compute.Method) {
				n, _ := x.Dims()
				e, err := compute.Embed(t.Context(), x, compute.Options{Method: m})
				checkPlacedOrRefused(t, n, e, err)
				if err != nil {
					if n > 3 {
						t.Errorf("refused: %v", err)
					}
					return
				}
				if _, err := e.Diagnose(t.Context()); err != nil {
					t.Error(err)
				}
				if e.Coords.Norm(2) == 0 {
					t.Error("all rows are at the origin")
				}
			})
		})
	}
}

func TestSmallIntegerTablesNeverBreak(t *testing.T) {
	methods := compute.Methods()
	rapid.Check(t, func(rt *rapid.T) {
		n, columns := rapid.IntRange(3, 40).Draw(rt, "n"), rapid.IntRange(1, 4).Draw(rt, "columns")
		value := rapid.SampledFrom([]float64{0, 1, 2, 3, 5, 1000})
		x := mat.NewDense(n, columns, rapid.SliceOfN(value, n*columns, n*columns).Draw(rt, "x"))
		o := compute.Options{
			Method: rapid.SampledFrom(methods).Draw(rt, "method").Method,
			Dims:   rapid.IntRange(0, 4).Draw(rt, "dims"),
			Sigma2: rapid.SampledFrom([]float64{0, 1e-3, 0.1, 1, 1e9}).Draw(rt, "sigma2"),
			Repair: rapid.Bool().Draw(rt, "repair"), Independent: rapid.Bool().Draw(rt, "independent"),
			Landmarks: rapid.SampledFrom([]int{0, 0, 6}).Draw(rt, "landmarks"),
		}
		if o.K = rapid.IntRange(0, 8).Draw(rt, "k"); o.K == 8 {
			o.K, o.Radius = 0, 1.5
		}
		e, err := compute.Embed(t.Context(), x, o)
		checkPlacedOrRefused(rt, n, e, err)
		if err != nil {
			return
		}
		if _, err := e.Diagnose(t.Context()); err != nil {
			rt.Error(err)
		}
		placed, err := e.Project(t.Context(), mapped(x, func(v float64) float64 { return v + 0.25 }))
		if err != nil || math.IsNaN(mat.Sum(placed)) {
			rt.Errorf("new points were not placed: %v", err)
		}
	})
}

func TestRefusalsNameTheCause(t *testing.T) {
	x := sheet(30)
	for want, c := range map[string]struct {
		x mat.Matrix
		o compute.Options
	}{
		"empty":                   {x: new(mat.Dense)},
		"at least 2 rows":         {x: rowRange(x, 0, 1)},
		"all 5 rows are the same": {x: mat.NewDense(5, 2, nil)},
		"row 2, column 1 is +Inf": {x: mat.NewDense(3, 1, []float64{0, math.Inf(1), 2})},
		"only 29 others":          {x, compute.Options{K: 30}},
		"at most 3 dimensions":    {x, compute.Options{Method: compute.PCA, Dims: 4}},
		"k must be at least 1":    {x, compute.Options{K: -1}},
		"sigma2 must be positive": {x, compute.Options{Sigma2: -1}},
		"alpha must be at most 1": {x, compute.Options{Alpha: 2}},
		"only one of them":        {x, compute.Options{K: 3, Radius: 1}},
		"unknown method":          {x, compute.Options{Method: "sammon"}},
		"the perplexity is 30":    {x, compute.Options{Method: compute.TSNE, Perplexity: 30}},
		"UMAP gives at most 3":    {x, compute.Options{Method: compute.UMAP, Dims: 4}},
		"no two rows are joined":  {x, compute.Options{Method: compute.Diffusion, Sigma2: 1e-12}},
	} {
		if _, err := compute.Embed(t.Context(), c.x, c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestScaleAndShiftChangeNothing(t *testing.T) {
	x := sheet(300)
	eachSpectralMethod(t, func(t *testing.T, m compute.Method) {
		want := embed(t, x, compute.Options{Method: m}).Coords
		for _, factor := range []float64{1e-12, 1e12, 1e-60, 1e60} {
			got := embed(t, mapped(x, func(v float64) float64 { return v * factor }), compute.Options{Method: m}).Coords
			assertClose(t, got, want, bound)
			if ratio := got.Norm(2) / want.Norm(2) / factor; (m == compute.Isomap || m == compute.PCA) && math.Abs(ratio-1) > bound {
				t.Errorf("times %g: lengths are off by a factor of %g", factor, ratio)
			}
		}
		assertClose(t, embed(t, mapped(x, func(v float64) float64 { return v + 1e8 }), compute.Options{Method: m}).Coords, want, bound)
	})
}

func TestCircleStaysACircle(t *testing.T) {
	x := circle(150)
	for _, m := range []compute.Method{compute.PCA, compute.KernelPCA, compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion} {
		t.Run(string(m), func(t *testing.T) {
			assertClose(t, embed(t, x, compute.Options{Method: m, K: 6}).Coords, x.Slice(0, 150, 0, 2), bound)
		})
	}
}

func TestLineHasNoSecondCoordinate(t *testing.T) {
	x := awkwardInputs()["line"]
	for _, m := range []compute.Method{compute.PCA, compute.Isomap} {
		e := embed(t, x, compute.Options{Method: m})
		assertClose(t, e.Coords.ColView(0), x.ColView(0), bound)
		if second := mat.Norm(e.Coords.ColView(1), 2); second != 0 {
			t.Errorf("%s: the second coordinate has norm %g", m, second)
		}
	}
}

func TestRepeatedAndMissingRowsKeepTheirPlaces(t *testing.T) {
	const n = 200
	x := sheet(n)
	messy := stacked(stacked(x, rowRange(x, 0, 50)), mat.NewDense(1, 3, []float64{1, math.NaN(), 1}))
	eachMethod(t, func(t *testing.T, m compute.Method) {
		o := compute.Options{Method: m, K: 12}
		got := embed(t, messy, o).Coords
		if !mat.Equal(rowRange(got, 0, 50), rowRange(got, n, n+50)) {
			t.Error("repeated rows differ")
		}
		if !math.IsNaN(got.At(n+50, 0)) {
			t.Error("a missing row was placed")
		}
		// Graph methods count a row once. The others weigh it by its copies, so they match near copies.
		want := embed(t, x, o).Coords
		if m == compute.PCA || m == compute.KernelPCA || m == compute.Diffusion {
			o.Sigma2 = 0.2
			got = embed(t, messy, o).Coords
			want = embed(t, stacked(x, mapped(rowRange(x, 0, 50), func(v float64) float64 { return v + 1e-9 })), o).Coords
		}
		assertClose(t, rowRange(got, 0, n), rowRange(want, 0, n), bound)
	})
}

func TestVeryWideKernelsArePCA(t *testing.T) {
	x := sheet(200)
	padded := mat.NewDense(200, 40, nil)
	padded.Copy(x)
	want := embed(t, x, compute.Options{Method: compute.PCA}).Coords
	for _, input := range []*mat.Dense{x, padded} {
		assertClose(t, embed(t, input, compute.Options{Method: compute.KernelPCA, Sigma2: 1e7}).Coords, want, bound)
		assertClose(t, embed(t, input, compute.Options{Method: compute.Diffusion, Sigma2: 1e7, T: 0.5}).Coords, want, bound)
	}
}
