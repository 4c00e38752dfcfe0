package prepare

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

// counts returns a matrix in which about one value in every few is stored, the later columns more often and higher.
func counts(n, columns, few int, seed uint64) *mat.Dense {
	random, x := rand.New(rand.NewPCG(seed, 1)), mat.NewDense(n, columns, nil)
	x.Apply(func(i, j int, _ float64) float64 {
		if random.IntN(few) > 0 && j != i%3 {
			return 0
		}
		return math.Ceil(random.ExpFloat64() * float64(1+j%40*(1+i%3)))
	}, x)
	return x
}

func sparseOf(x *mat.Dense) *sparse.CSR {
	var csr sparse.CSR
	csr.Clone(x)
	return &csr
}

// textbook runs the steps one after another on a dense copy, with gonum's statistics.
func textbook(x *mat.Dense, s Steps) *mat.Dense {
	x = mat.DenseCopyOf(x)
	n, columns := x.Dims()
	if s.Normalize {
		totals := make([]float64, n)
		for i := range totals {
			totals[i] = floats.Sum(x.RawRowView(i))
		}
		sorted := slices.Sorted(slices.Values(totals))
		x.Apply(func(i, _ int, v float64) float64 { return v / totals[i] * (sorted[(n-1)/2] + sorted[n/2]) / 2 }, x)
	}
	if s.Log {
		x.Apply(func(_, _ int, v float64) float64 { return math.Log(1 + v) }, x)
	}
	var all [][]float64
	for j := range columns {
		all = append(all, mat.Col(nil, j, x))
	}
	slices.SortStableFunc(all, func(a, b []float64) int { return cmp.Compare(stat.Variance(b, nil), stat.Variance(a, nil)) })
	all = all[:cmp.Or(s.Variable, columns)]
	x = mat.NewDense(n, len(all), nil)
	for j, column := range all {
		if spread := stat.PopStdDev(column, nil); s.Standardize && spread > 0 {
			floats.Scale(1/spread, column)
		}
		x.SetCol(j, column)
	}
	if s.Axes == 0 {
		return x
	}
	var pca stat.PC
	var axes, scores mat.Dense
	pca.PrincipalComponents(x, nil)
	pca.VectorsTo(&axes)
	scores.Mul(x, axes.Slice(0, len(all), 0, s.Axes))
	return &scores
}

func check(t rapid.TB, x *mat.Dense, steps Steps) {
	want := textbook(x, steps)
	for _, form := range []mat.Matrix{x, sparseOf(x)} {
		f, got, err := Fit(context.Background(), form, steps)
		if err != nil {
			t.Fatal(err)
		}
		if gap := backendtest.Gap(got, want); gap > 1e-3 {
			t.Fatalf("%T differs from the textbook by %g", form, gap)
		}
		first := mat.DenseCopyOf(x.Slice(0, 3, 0, x.RawMatrix().Cols))
		if again, err := f.Apply(context.Background(), first); err != nil || !mat.EqualApprox(again, got.Slice(0, 3, 0, got.RawMatrix().Cols), 1e-9) {
			t.Fatalf("%T: new rows that equal old ones get other features (%v)", form, err)
		}
	}
}

func TestStepsMatchTheTextbook(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := counts(rapid.IntRange(30, 60).Draw(t, "n"), 20, 2, rapid.Uint64().Draw(t, "seed"))
		check(t, x, Steps{
			Normalize: rapid.Bool().Draw(t, "normalize"), Log: rapid.Bool().Draw(t, "log"), Standardize: rapid.Bool().Draw(t, "standardize"),
			Variable: 8 * rapid.IntRange(0, 2).Draw(t, "variable"), Axes: rapid.IntRange(0, 4).Draw(t, "axes"),
		})
	})
}

func TestSparseRowsStreamInSeveralBatches(t *testing.T) {
	check(t, counts(2100, 70, 3, 1), Steps{Log: true, Axes: 3})
}

func TestASparseColumnWithALargeMeanKeepsItsDigits(t *testing.T) {
	x := counts(80, 20, 3, 1)
	for i := range 80 {
		x.Set(i, 4, 1e7+x.At(i, 4))
	}
	check(t, x, Steps{Axes: 3})
}

func TestWideSparseRowsAreCentredWithinTheProducts(t *testing.T) {
	check(t, counts(60, 7000, 200, 1), Steps{Normalize: true, Log: true, Axes: 3})
}

func TestAnglesWrapAndKeepShortDistances(t *testing.T) {
	x := mat.NewDense(4, 2, []float64{359.5, 0, 0.5, 0, 180, 0, 180, 2})
	f, got, err := Fit(t.Context(), x, Steps{Periods: []float64{360, 0}})
	if err != nil {
		t.Fatal(err)
	}
	across, beside := floats.Distance(got.RawRowView(0), got.RawRowView(1), 2), floats.Distance(got.RawRowView(2), got.RawRowView(3), 2)
	if names := f.Names([]string{"phi", "e"}); math.Abs(across-1) > 1e-4 || beside != 2 || !slices.Equal(names, []string{"cos phi", "sin phi", "e"}) {
		t.Errorf("distances %g and %g, want 1 and 2; names %q", across, beside, names)
	}
}

func TestTheSpreadOfAnglesIgnoresWhereTheyWrap(t *testing.T) {
	x := mat.NewDense(2, 2, []float64{179, 0, -179, 10})
	f, _, err := Fit(t.Context(), x, Steps{Periods: []float64{360, 0}, Variable: 1})
	if err != nil || !slices.Equal(f.Columns, []int{1}) {
		t.Fatalf("kept %v (%v), want the column that spans 10 and not the one that spans 2", f, err)
	}
	_, got, err := Fit(t.Context(), x, Steps{Periods: []float64{360, 0}, Standardize: true})
	if err != nil {
		t.Fatal(err)
	}
	if apart := floats.Distance(got.RawRowView(0)[:2], got.RawRowView(1)[:2], 2); math.Abs(apart-2) > 1e-9 {
		t.Errorf("two standardised angles are %g apart, want 2", apart)
	}
}

func TestAMissingValueSpoilsOnlyItsRow(t *testing.T) {
	x, steps := counts(40, 20, 2, 1), Steps{Log: true, Variable: 8, Axes: 2}
	want := textbook(mat.DenseCopyOf(x.Slice(1, 40, 0, 20)), steps)
	x.Set(0, 0, math.NaN())
	for _, form := range []mat.Matrix{x, sparseOf(x)} {
		_, got, err := Fit(t.Context(), form, steps)
		if err != nil || !math.IsNaN(got.At(0, 0)) || backendtest.Gap(got.Slice(1, 40, 0, 2), want) > 1e-3 {
			t.Errorf("%T: the first row is %v (%v)", form, got.RawRowView(0), err)
		}
	}
	x.Set(5, 5, -2)
	if _, _, err := Fit(t.Context(), x, steps); err == nil {
		t.Error("took the logarithm of a negative count")
	}
}

func TestARowWithNoCountsIsMissing(t *testing.T) {
	x := counts(40, 20, 2, 1)
	x.SetRow(0, make([]float64, 20))
	for _, steps := range []Steps{{Normalize: true}, {Normalize: true, Log: true, Variable: 8, Axes: 2}} {
		want := textbook(mat.DenseCopyOf(x.Slice(1, 40, 0, 20)), steps)
		for _, form := range []mat.Matrix{x, sparseOf(x)} {
			f, got, err := Fit(t.Context(), form, steps)
			if err != nil || f.Empty != 1 || !math.IsNaN(got.At(0, 0)) || backendtest.Gap(got.Slice(1, 40, 0, want.RawMatrix().Cols), want) > 1e-3 {
				t.Fatalf("%T: the first row is %v (%v)", form, got.RawRowView(0), err)
			}
			if again, err := f.Apply(t.Context(), form); err != nil || !math.IsNaN(again.At(0, 0)) {
				t.Errorf("%T: as a new row it is %v (%v)", form, again.RawRowView(0), err)
			}
		}
	}
}
