package cpu

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func TestCovarianceMatchesGonum(t *testing.T) {
	for _, size := range [][2]int{{2, 1}, {2, 5}, {70_000, 5}, {5000, 130}, {600, 300}} {
		n, columns := size[0], size[1]
		// Columns are constant, or differ in scale by 10¹⁰ and lie far from the origin.
		x := cloud(n, 4, columns).X
		x.Apply(func(_, j int, v float64) float64 { return [...]float64{1e6 + v, 7, 1e-5 * v, 1e5 * v}[j%4] }, x)
		var want mat.SymDense
		stat.CovarianceMatrix(&want, x, nil)

		s := must(Covariance(t.Context(), x, 2))
		identity := mat.DenseCopyOf(mat.NewDiagDense(columns, slices.Repeat([]float64{1}, columns)))
		got := slices.Repeat([]float64{math.NaN()}, columns*columns)
		must(got, s.Apply(t.Context(), got, identity.RawMatrix().Data))
		for i, mean := range s.Mean() {
			if want := stat.Mean(mat.Col(nil, i, x), nil); math.Abs(mean-want) > 1e-11*math.Abs(want) {
				t.Fatalf("%v: mean %d is %g, want %g", size, i, mean, want)
			}
			for j, sum := range got[i*columns:][:columns] {
				if got := sum / float64(n-1); !(math.Abs(got-want.At(i, j)) <= 1e-11*math.Sqrt(want.At(i, i)*want.At(j, j))) {
					t.Fatalf("%v: entry (%d, %d) is %g, want %g", size, i, j, got, want.At(i, j))
				}
			}
		}
	}
}

func TestPassesOverTheRowsMatchGonum(t *testing.T) {
	for _, c := range []struct {
		n, columns int
		offset     float64
	}{{700, 400, 1}, {40, 600, 1}, {40, 600, 1e7}} {
		// Rows near a line have a steep spectrum.
		x := cloud(c.n, 4, c.columns).X
		along := mat.Col(nil, 0, x)
		x.Apply(func(i, j int, v float64) float64 { return c.offset + 0.1*v + along[i]*float64(j%3) }, x)
		var want mat.SymDense
		stat.CovarianceMatrix(&want, x, nil)

		s := must(Covariance(t.Context(), x, 2))
		if s.formed.Data != nil {
			t.Errorf("%v: formed at once", c)
		}
		// So many products use up the credit of the narrow matrix.
		for j := range 60 {
			unit, got := make([]float64, c.columns), make([]float64, c.columns)
			unit[j] = 1 / float64(c.n-1)
			must(got, s.Apply(t.Context(), got, unit))
			if !floats.EqualApprox(got, mat.Col(nil, j, &want), 1e-9) || math.Abs(s.Mean()[j]/stat.Mean(mat.Col(nil, j, x), nil)-1) > 1e-12 {
				t.Fatalf("%v: column %d or its mean is wrong", c, j)
			}
		}
		if formed := s.formed.Data != nil; formed != (c.n > c.columns) {
			t.Errorf("%v: formed in the end: %t", c, formed)
		}
	}
}
