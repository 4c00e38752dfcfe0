package quality

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

func table(rows, columns int, at func(i, j int) float64) *mat.Dense {
	x := mat.NewDense(rows, columns, nil)
	x.Apply(func(i, j int, _ float64) float64 { return at(i, j) }, x)
	return x
}

func gaussian(rows, columns int, seed uint64) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 0))
	return table(rows, columns, func(_, _ int) float64 { return random.NormFloat64() })
}

func leading(x *mat.Dense, columns int) *mat.Dense {
	return table(x.RawMatrix().Rows, columns, x.At)
}

func wantNear(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func preservation(t rapid.TB, input backend.Points, y *mat.Dense) *Preservation {
	t.Helper()
	p, err := Neighborhoods(context.Background(), input, y)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The expected values come from scikit-learn 1.9.1: trustworthiness both ways,
// and cross_val_predict with LeaveOneOut. Rows with NaN must not change them.
func TestScoresMatchScikitLearn(t *testing.T) {
	for _, unplaced := range []int{0, 3} {
		for _, unit := range []float64{1, 1e-30, 1e30} {
			n := 200 + unplaced
			x := table(n, 5, func(i, j int) float64 {
				if i -= unplaced; i < 0 {
					return math.NaN()
				}
				return math.Sin(float64(i*i*(j+1))/7 + float64(j))
			})
			class, target := make([]int, n), make([]float64, n)
			for i := range n {
				if x.At(i, 0)+x.At(i, 2) > 0 {
					class[i] = 1
				}
				target[i] = x.At(i, 1) + x.At(i, 3)
			}
			x.Scale(unit, x)
			y := leading(x, 2)
			distances := table(n, n, func(i, j int) float64 {
				if min(i, j) < unplaced {
					return 0
				}
				return backend.Points{X: x}.Distance(x.RawRowView(i), j)
			})

			for _, input := range []backend.Points{{X: x}, {X: distances, Metric: backend.Precomputed}} {
				p := preservation(t, input, y)
				wantNear(t, "trustworthiness", p.Trustworthiness, 0.9608562901744719, 1e-5)
				wantNear(t, "continuity", p.Continuity, 0.9665495867768595, 1e-5)
			}
			qclas, _, err := Classification(t.Context(), y, class)
			if err != nil {
				t.Fatal(err)
			}
			wantNear(t, "Q_clas", qclas, 0.02, 0)
			qreg, _ := Regression(y, target)
			wantNear(t, "Q_reg", qreg, 0.6963411944169784, 1e-12)
		}
	}
}

// byDistance lists the other rows from nearest to farthest, ties to the lower index.
func byDistance(x *mat.Dense, i int) []int {
	p := backend.Points{X: x}
	order := slices.Delete(pick.Sample(p.Len(), p.Len()), i, i+1)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(p.Distance(x.RawRowView(i), a), p.Distance(x.RawRowView(i), b))
	})
	return order
}

func sortedTrustworthiness(x, y *mat.Dense, row, k int) float64 {
	order, excess := byDistance(x, row), 0
	for _, j := range byDistance(y, row)[:k] {
		excess += max(0, slices.Index(order, j)+1-k)
	}
	return 1 - 2*float64(excess)/float64(k*(2*x.RawMatrix().Rows-3*k-1))
}

func TestScoresMatchSortingOnDataFullOfTies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(3, 50).Draw(t, "n")
		cell := func(_, _ int) float64 { return float64(rapid.IntRange(0, 3).Draw(t, "cell")) }
		x, y := table(n, 3, cell), table(n, 2, cell)
		class := rapid.SliceOfN(rapid.IntRange(0, 2), n, n).Draw(t, "class")

		p := preservation(t, backend.Points{X: x}, y)
		_, wrong, err := Classification(context.Background(), y, class)
		if err != nil {
			t.Fatal(err)
		}
		for i := range n {
			wantNear(t, "trustworthiness", p.RowTrustworthiness[i], sortedTrustworthiness(x, y, i, p.K), 1e-12)
			wantNear(t, "continuity", p.RowContinuity[i], sortedTrustworthiness(y, x, i, p.K), 1e-12)
			if want := class[i] != class[byDistance(y, i)[0]]; wrong[i] != want {
				t.Fatalf("wrong[%d] = %v", i, wrong[i])
			}
		}
	})
}

func TestLargeDataIsScoredOnASample(t *testing.T) {
	x := gaussian(maxScoredRows+1, 3, 1)
	y := leading(x, 2)
	p := preservation(t, backend.Points{X: x}, y)
	scored := pick.Where(len(p.RowContinuity), func(i int) bool { return !math.IsNaN(p.RowContinuity[i]) })
	if p.Sampled != sampledRows || len(scored) != sampledRows {
		t.Fatalf("Sampled = %d with %d rows scored", p.Sampled, len(scored))
	}
	for _, row := range scored[:3] {
		wantNear(t, "trustworthiness", p.RowTrustworthiness[row], sortedTrustworthiness(x, y, row, 12), 1e-4)
	}
}

func TestRegressionMatchesRefitting(t *testing.T) {
	x := gaussian(30, 3, 2)
	target := mat.Col(nil, 2, x)
	for name, third := range map[string]func(i int) float64{
		"constant":   func(int) float64 { return 0.1 },
		"zero":       func(int) float64 { return 0 },
		"collinear":  func(i int) float64 { return 3*x.At(i, 0) - x.At(i, 1) + 7 },
		"on one row": func(i int) float64 { return float64(max(0, 1-i)) },
	} {
		y := mat.DenseCopyOf(x)
		for i := range target {
			y.Set(i, 2, third(i))
		}
		_, residual := Regression(y, target)
		for row := range target {
			// The third column helps no row, except by fitting row 0 and so removing it.
			design := table(30, 3, func(i, j int) float64 {
				if i == row || i == 0 && name == "on one row" {
					return 0
				}
				return []float64{x.At(i, 0), x.At(i, 1), 1}[j]
			})
			var fit mat.VecDense
			if err := fit.SolveVec(design, mat.NewVecDense(30, target)); err != nil {
				t.Fatal(err)
			}
			want := target[row] - fit.AtVec(0)*x.At(row, 0) - fit.AtVec(1)*x.At(row, 1) - fit.AtVec(2)
			wantNear(t, name, residual[row], want, 1e-9)
		}
	}
}

func TestTooFewRowsHaveNoScore(t *testing.T) {
	one, two := gaussian(1, 2, 3), gaussian(2, 2, 3)
	qclas, _, err := Classification(t.Context(), two, []int{0, -1})
	qreg, _ := Regression(one, []float64{1})
	p := preservation(t, backend.Points{X: two}, two)
	if err != nil || !math.IsNaN(qclas) || !math.IsNaN(qreg) || !math.IsNaN(p.Trustworthiness) {
		t.Errorf("got %v, %v, %v and error %v", qclas, qreg, p.Trustworthiness, err)
	}
	qreg, _ = Regression(two, []float64{1, 4})
	wantNear(t, "Q_reg of two rows", qreg, 3, 1e-12)
}

func TestCancelStopsScoring(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	x := gaussian(100, 2, 4)
	if _, err := Neighborhoods(ctx, backend.Points{X: x}, x); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
