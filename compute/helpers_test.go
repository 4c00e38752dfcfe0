package compute_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

// bound is how near an embedding must be to its independent check.
const bound = 1e-3

func centredUnit(x mat.Matrix) *mat.Dense {
	c := mat.DenseCopyOf(x)
	for j := range c.RawMatrix().Cols {
		column := mat.Col(nil, j, c)
		mean := stat.Mean(column, nil)
		for i, v := range column {
			c.Set(i, j, v-mean)
		}
	}
	c.Scale(1/c.Norm(2), c)
	return c
}

func assertClose(t *testing.T, got, want mat.Matrix, limit float64) {
	t.Helper()
	if gap := backendtest.Gap(got, want); !(gap <= limit) {
		t.Errorf("Procrustes gap %.2g, want at most %g", gap, limit)
	}
}

func generate(t testing.TB, name string, level float64, n int, seed uint64) *dataset.Dataset {
	t.Helper()
	d, err := dataset.Generate(t.Context(), dataset.Spec{Name: name, Level: level, N: n, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func embed(t testing.TB, x mat.Matrix, o compute.Options) *compute.Embedding {
	t.Helper()
	return embedWith(t, x, compute.Config{}, o)
}

func embedWith(t testing.TB, x mat.Matrix, c compute.Config, o compute.Options) *compute.Embedding {
	t.Helper()
	d, err := compute.Prepare(t.Context(), x, c)
	if err != nil {
		t.Fatal(err)
	}
	e, err := d.Embed(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func eachMethod(t *testing.T, test func(t *testing.T, m compute.Method)) {
	for _, info := range compute.Methods() {
		t.Run(string(info.Method), func(t *testing.T) { test(t, info.Method) })
	}
}

// eachSpectralMethod leaves out the methods of settle_test.go, whose answer is one of many.
func eachSpectralMethod(t *testing.T, test func(t *testing.T, m compute.Method)) {
	eachMethod(t, func(t *testing.T, m compute.Method) {
		if m != compute.TSNE && m != compute.UMAP {
			test(t, m)
		}
	})
}

// rowsOf builds a matrix from a function of the row's number and a seeded source.
func rowsOf(n int, row func(i int, r *rand.Rand) []float64) *mat.Dense {
	random := rand.New(rand.NewPCG(5, 5))
	var data []float64
	for i := range n {
		data = append(data, row(i, random)...)
	}
	return mat.NewDense(n, len(data)/n, data)
}

// sheet is a gently bent rectangle, which every method embeds in one way only.
func sheet(n int) *mat.Dense {
	return rowsOf(n, func(_ int, r *rand.Rand) []float64 {
		u, v := 3*r.Float64(), 2*r.Float64()
		return []float64{2 * math.Sin(u/2), v, 2 * math.Cos(u/2)}
	})
}

func mapped(x mat.Matrix, f func(float64) float64) *mat.Dense {
	var y mat.Dense
	y.Apply(func(_, _ int, v float64) float64 { return f(v) }, x)
	return &y
}

func stacked(top, bottom mat.Matrix) *mat.Dense {
	var both mat.Dense
	both.Stack(top, bottom)
	return &both
}

func rowRange(x *mat.Dense, from, to int) *mat.Dense {
	return mat.DenseCopyOf(x.Slice(from, to, 0, x.RawMatrix().Cols))
}
