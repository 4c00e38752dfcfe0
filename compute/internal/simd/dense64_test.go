package simd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// randomColumns returns an m × n matrix with spare rows, and gonum's view of its transpose.
func randomColumns(random *rand.Rand, m, n int) (Columns, *mat.Dense) {
	stride := m + random.IntN(3)
	data := uniform[float64](random, stride*n)
	return Columns{data, stride}, mat.NewDense(n, stride, data).Slice(0, n, 0, m).(*mat.Dense)
}

func TestDenseProducts(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for range 300 {
			m, n, k := 1+random.IntN(60), 1+random.IntN(20), 1+random.IntN(30)
			c, ct := randomColumns(random, m, n)
			a, at := randomColumns(random, m, k)
			b, bt := randomColumns(random, n, k)
			before := slices.Clone(c.Data)
			var want mat.Dense
			want.Mul(bt.T(), at)
			SubtractProduct(c, a, b, m, n, k)
			if ct.Add(ct, &want); !floats.EqualApprox(c.Data, before, 1e-12) {
				t.Fatalf("SubtractProduct is wrong at %d × %d × %d", m, n, k)
			}

			want.Reset()
			want.Mul(at, ct.T())
			if InnerProducts(b, c, a, n, k, m); !mat.EqualApprox(bt, &want, 1e-12) {
				t.Fatalf("InnerProducts is wrong at %d × %d × %d", n, k, m)
			}
		}
	})
}

func TestQuadKernels(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		const n = 30
		for range 200 {
			x, rows := make([]Quad, n), make([]int32, 1+random.IntN(n))
			for i, row := range random.Perm(n) {
				x[i] = Quad(uniform[float64](random, 4))
				rows[i%len(rows)] = int32(row)
			}
			check := func(name string, run func(kernelSet, []Quad)) {
				got, want := slices.Clone(x), slices.Clone(x)
				run(kernels[level], got)
				run(kernels[plain], want)
				if !slices.EqualFunc(got, want, func(a, b Quad) bool { return floats.EqualApprox(a[:], b[:], 1e-11) }) {
					t.Fatalf("%s gives %v, want %v", name, got, want)
				}
			}
			width := 1 + random.IntN(len(rows))
			panel := uniform[float64](random, width*len(rows))
			check("solveForward", func(k kernelSet, y []Quad) { k.solveForward(y, rows, panel, width) })
			check("solveBackward", func(k kernelSet, y []Quad) { k.solveBackward(y, rows, panel, width) })
			if len(rows) >= 4*RowMultiple {
				start := []int{RowMultiple, 2 * RowMultiple, 4 * RowMultiple}
				check("sparseStep", func(k kernelSet, y []Quad) { k.sparseStep(y[:2], start, rows, panel, x) })
			}
		}
	})
}
