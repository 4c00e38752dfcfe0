package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/progress"
)

// reflected is H·diag(values)·H for a Householder reflection H: a full matrix
// whose eigenpairs are known.
type reflected struct {
	values, normal []float64
	single         bool // round the products to float32
}

func newReflected(values []float64) *reflected {
	random := rand.New(rand.NewPCG(1, 2))
	normal := make([]float64, len(values))
	for i := range normal {
		normal[i] = random.NormFloat64()
	}
	floats.Scale(1/floats.Norm(normal, 2), normal)
	return &reflected{values: values, normal: normal}
}

func (r *reflected) Size() int { return len(r.values) }

func (r *reflected) reflect(v []float64) []float64 {
	floats.AddScaled(v, -2*floats.Dot(v, r.normal), r.normal)
	return v
}

func (r *reflected) vector(i int) []float64 {
	v := make([]float64, r.Size())
	v[i] = 1
	return r.reflect(v)
}

func (r *reflected) Apply(ctx context.Context, dst, src []float64) error {
	copy(dst, src)
	for v := range slices.Chunk(dst, r.Size()) {
		floats.Mul(r.reflect(v), r.values)
		r.reflect(v)
	}
	if r.single {
		for i, v := range dst {
			dst[i] = float64(float32(v))
		}
	}
	return ctx.Err()
}

// spectrum is head, followed by values spread evenly from high down to low.
func spectrum(n int, high, low float64, head ...float64) []float64 {
	return append(head, floats.Span(make([]float64, n-len(head)), high, low)...)
}

// checkPairs compares the values with want, and the vectors with what the result claims of them.
func checkPairs(t rapid.TB, op Operator, result *Result, want []float64, slack float64) {
	t.Helper()
	if !result.Converged || !floats.EqualFunc(result.Values, want, func(a, b float64) bool { return math.Abs(a-b) <= slack }) {
		t.Fatalf("values %v (converged: %v), want %v", result.Values, result.Converged, want)
	}
	for i, v := range result.Vectors {
		product := make([]float64, len(v))
		if err := op.Apply(context.Background(), product, v); err != nil {
			t.Fatal(err)
		}
		floats.AddScaled(product, -result.Values[i], v)
		if residual := floats.Norm(product, 2); math.Abs(residual-result.Residuals[i]) > slack {
			t.Errorf("pair %d has residual %g, and reports %g", i, residual, result.Residuals[i])
		}
		for j, other := range result.Vectors[:i] {
			if dot := floats.Dot(v, other); math.Abs(dot) > 1e-9 {
				t.Errorf("vectors %d and %d have inner product %g", i, j, dot)
			}
		}
		if length := floats.Norm(v, 2); math.Abs(length-1) > 1e-9 {
			t.Errorf("vector %d has length %g", i, length)
		}
	}
}

func TestLargestOnKnownSpectra(t *testing.T) {
	cases := map[string]struct {
		values []float64
		count  int
	}{
		"one row":              {[]float64{-3}, 1},
		"all of three":         {[]float64{2, 0, -1}, 3},
		"separated":            {spectrum(500, 1, 0, 9, 4), 2},
		"indefinite":           {spectrum(500, 1, -50, 9, 4), 2},
		"negative":             {spectrum(500, -3, -5, -1, -2), 2},
		"zero":                 {make([]float64, 300), 3},
		"identity":             {spectrum(300, 1, 1), 6},
		"rank one":             {spectrum(300, 0, 0, 5), 4},
		"more than a block":    {spectrum(500, 1, 0, 7, 7, 7, 7, 7, 7, 7, 3, 2), 9},
		"nearly repeated":      {spectrum(500, 1, 0, 7+5e-9, 7+4e-9, 7+3e-9, 7+2e-9, 7+1e-9, 7, 3, 2), 7},
		"repeated at the edge": {spectrum(500, 1, 0, 7, 3, 3, 3), 2},
		"needs restarts":       {spectrum(1000, 1, 0), 3},
		"all of many":          {spectrum(120, 1, 0), 120},
	}
	for name, c := range cases {
		for _, scale := range []float64{1, 1e-60, 1e60} {
			t.Run(fmt.Sprint(name, " × ", scale), func(t *testing.T) {
				op := newReflected(floats.ScaleTo(make([]float64, len(c.values)), scale, c.values))
				result, err := Largest(t.Context(), op, Settings{Count: c.count})
				if err != nil {
					t.Fatal(err)
				}
				checkPairs(t, op, result, op.values[:c.count], 1e-7*scale)
			})
		}
	}
}

func TestLargestMeetsItsToleranceInFloat32(t *testing.T) {
	for _, gap := range []float64{1, 1e-2, 1e-3} {
		op := newReflected(spectrum(2000, 1, -1, 9, 3, 3-gap))
		op.single = true
		result, err := Largest(t.Context(), op, Settings{Count: 2, Noise: 1e-7})
		if err != nil {
			t.Fatal(err)
		}
		checkPairs(t, op, result, op.values[:2], 1e-5)
		if cosine := floats.Dot(result.Vectors[1], op.vector(1)); 1-cosine*cosine > 2e-4*2e-4 {
			t.Errorf("gap %g: the second vector has cosine %v with the true one", gap, cosine)
		}
	}
}

func TestLargestNeverStopsTooSoon(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		head := []float64{1}
		for range rapid.IntRange(2, 12).Draw(t, "head") {
			head = append(head, head[len(head)-1]*(1-math.Pow(10, -rapid.Float64Range(0.05, 7).Draw(t, "digits"))))
		}
		count, last := rapid.IntRange(1, len(head)-1).Draw(t, "count"), head[len(head)-1]
		op := newReflected(spectrum(rapid.IntRange(100, 600).Draw(t, "n"), last*rapid.Float64Range(0, 0.99).Draw(t, "bulk"), 0, head...))
		result, err := Largest(context.Background(), op, Settings{Count: count})
		if err != nil || !result.Converged {
			t.Fatalf("no convergence (error %v)", err)
		}
		for j, v := range result.Vectors {
			if outside := floats.Norm(op.reflect(v)[count:], 2); outside > 1e-3 && head[count-1]-head[count] > 1e-9 {
				t.Fatalf("vector %d of %d lies %g outside the true span of %v", j, count, outside, head)
			}
		}
	})
}

// After two steps this basis holds an exact mixture of the close pair, and no sign of its other half.
func TestLargestSplitsAClosePairOfLowRank(t *testing.T) {
	for n := 100; n < 140; n++ {
		op := newReflected(spectrum(n, 0, 0, 1, 1-1e-7, 0.9, 0.81, 0.729))
		result, err := Largest(t.Context(), op, Settings{Count: 1})
		if err != nil {
			t.Fatal(err)
		}
		if outside := floats.Norm(op.reflect(result.Vectors[0])[1:], 2); outside > 1e-3 {
			t.Errorf("%d rows: the vector is %g from the true one", n, outside)
		}
	}
}

func TestLargestFindsAnySpectrum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := floats.Span(make([]float64, rapid.IntRange(2, 120).Draw(t, "n")), 0, 1)
		for i := range values {
			values[i] = float64(rapid.IntRange(-20, 20).Draw(t, "value"))
		}
		op := newReflected(values)
		settings := Settings{Count: rapid.IntRange(1, 12).Draw(t, "count"), Block: rapid.IntRange(0, 5).Draw(t, "block")}
		deflated := rapid.IntRange(0, 2).Draw(t, "deflated")
		for i := range deflated {
			settings.Deflate = append(settings.Deflate, op.vector(i))
		}
		if deflated > 0 && floats.Norm(values[deflated:], 1) == 0 {
			t.Skip("only rounding errors are left, with no norm to judge them by")
		}
		result, err := Largest(context.Background(), op, settings)
		if err != nil {
			t.Fatal(err)
		}
		want := slices.Sorted(slices.Values(values[deflated:]))
		slices.Reverse(want)
		checkPairs(t, op, result, want[:min(settings.Count, len(want))], 1e-5)
	})
}

func TestLargestGivesUpOnCrowdedValues(t *testing.T) {
	values := spectrum(1500, 0, 1)
	for i, v := range values {
		values[i] = 1 - math.Pow(v, 4)
	}
	result, err := Largest(t.Context(), newReflected(values), Settings{Count: 2})
	if err != nil {
		t.Fatal(err)
	}
	if result.Converged || result.Products > defaultSteps*defaultBlock || len(result.Vectors) != 2 {
		t.Errorf("converged: %v after %d products, with %d vectors", result.Converged, result.Products, len(result.Vectors))
	}
}

// dense multiplies by any square matrix.
type dense struct{ *mat.Dense }

func (d dense) Size() int { return d.RawMatrix().Rows }

func (d dense) Apply(_ context.Context, dst, src []float64) error {
	n := d.Size()
	mat.NewDense(len(dst)/n, n, dst).Mul(mat.NewDense(len(src)/n, n, src), d.T())
	return nil
}

func TestLargestDistrustsBadOperators(t *testing.T) {
	result, err := Largest(t.Context(), dense{mat.NewDense(2, 2, []float64{1, 1, 0, 2})}, Settings{Count: 1})
	if err != nil || result.Converged {
		t.Errorf("an asymmetric matrix gave %+v, %v", result, err)
	}
	for _, n := range []int{3, 200} {
		_, err = Largest(t.Context(), newReflected(spectrum(n, 1, 0, math.NaN())), Settings{Count: 1})
		if !errors.Is(err, errNotFinite) {
			t.Errorf("NaN among %d rows gave error %v", n, err)
		}
	}
}

func TestLargestStopsOnCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = progress.With(ctx, func(_ string, done float64) {
		if done > 0 {
			cancel()
		}
	})
	if _, err := Largest(ctx, newReflected(spectrum(1000, 1, 0)), Settings{Count: 2}); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want a cancel", err)
	}
}

// sameAtAnyThreadCount fails unless solve returns the same bytes on one core and on several.
func sameAtAnyThreadCount(t *testing.T, solve func() (*Result, error)) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, err := solve()
	runtime.GOMAXPROCS(5)
	several, _ := solve()
	if err != nil || !reflect.DeepEqual(one, several) {
		t.Errorf("the results differ (error %v)", err)
	}
}

func TestLargestIgnoresThreadCount(t *testing.T) {
	op := newReflected(spectrum(20000, 1, 0, 3, 2))
	sameAtAnyThreadCount(t, func() (*Result, error) { return Largest(t.Context(), op, Settings{Count: 2}) })
}
