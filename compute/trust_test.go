package compute_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

func prepared(t testing.TB, x mat.Matrix, metric compute.Metric) *compute.Data {
	t.Helper()
	d, err := compute.Prepare(t.Context(), x, compute.Config{Metric: metric})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func trustOf(t testing.TB, d *compute.Data, o compute.Options) compute.Trust {
	t.Helper()
	e, err := d.Embed(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	trusts, err := d.Trust(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	return trusts[0]
}

func gaussian(n, columns int, seed uint64) *mat.Dense {
	random, x := rand.New(rand.NewPCG(seed, 9)), mat.NewDense(n, columns, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, x)
	return x
}

func distancesOf(x *mat.Dense) *mat.Dense {
	n, _ := x.Dims()
	d := mat.NewDense(n, n, nil)
	d.Apply(func(i, j int, _ float64) float64 { return floats.Distance(x.RawRowView(i), x.RawRowView(j), 2) }, d)
	return d
}

// nearestBySorting lists the k nearest others of a row.
func nearestBySorting(distances *mat.Dense, row, k int) []int {
	others := make([]int, distances.RawMatrix().Rows)
	for j := range others {
		others[j] = j
	}
	others = slices.Delete(others, row, row+1)
	slices.SortFunc(others, func(a, b int) int { return cmp.Compare(distances.At(row, a), distances.At(row, b)) })
	return others[:k]
}

func keptBySorting(x, y *mat.Dense) (kept float64) {
	n, before, after := x.RawMatrix().Rows, distancesOf(x), distancesOf(y)
	for row := range n {
		for _, j := range nearestBySorting(before, row, 12) {
			if slices.Contains(nearestBySorting(after, row, 12), j) {
				kept += 1 / float64(12*n)
			}
		}
	}
	return kept
}

func TestNeighborsKeptMatchesSorting(t *testing.T) {
	x := gaussian(80, 4, 1)
	d := prepared(t, x, compute.Euclidean)
	y := mat.DenseCopyOf(x.Slice(0, 80, 0, 2))
	// The second embedding lacks ten rows, so it cannot use the first one's search.
	partial := stacked(rowRange(y, 0, 70), mapped(rowRange(y, 70, 80), func(float64) float64 { return math.NaN() }))
	for n, coords := range map[int]*mat.Dense{80: y, 70: partial} {
		alone, err := d.NeighborsKept(t.Context(), coords)
		if err != nil {
			t.Fatal(err)
		}
		all, err := d.Score(t.Context(), coords, compute.Truth{})
		if want := keptBySorting(rowRange(x, 0, n), rowRange(y, 0, n)); err != nil || math.Abs(alone-want) > 1e-9 || all.NeighborsKept != alone {
			t.Errorf("%d rows keep %g alone and %g among all scores, want %g (%v)", n, alone, all.NeighborsKept, want, err)
		}
	}
}

func TestAgreementIsOneLessTheSquaredProcrustesGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, seed := rapid.IntRange(4, 40).Draw(t, "n"), rapid.Uint64().Draw(t, "seed")
		a, b := gaussian(n, 2, seed), gaussian(n, rapid.IntRange(1, 3).Draw(t, "dims"), seed+1)
		if got, gap := compute.Agreement(a, b), backendtest.Gap(b, a); math.Abs(got-(1-gap*gap)) > 1e-9 {
			t.Fatalf("agreement %g, with a gap of %g", got, gap)
		}
		var mirrored mat.Dense
		mirrored.Mul(a, mat.NewDense(2, 2, []float64{3, 4, 4, -3}))
		mirrored.Set(0, 1, math.NaN())
		if got := compute.Agreement(a, mapped(&mirrored, func(v float64) float64 { return v + 7 })); math.Abs(got-1) > 1e-9 {
			t.Fatalf("a similar copy agrees by %g", got)
		}
	})
}

func TestTrustTellsStructureFromNoise(t *testing.T) {
	roll := generate(t, "density", 3500, 0, 1).X
	for name, c := range map[string]struct {
		data                      *compute.Data
		method                    compute.Method
		kept, shuffled, stability float64
	}{
		"an unrolled sheet":  {prepared(t, roll, compute.Euclidean), compute.Isomap, 0.91, 0.31, 0.95},
		"a stable, bad view": {prepared(t, roll, compute.Euclidean), compute.PCA, 0.43, 0.34, 1},
		"noise":              {prepared(t, gaussian(1500, 10, 1), compute.Euclidean), compute.Laplacian, 0.06, 0.07, 0.6},
	} {
		got := trustOf(t, c.data, compute.Options{Method: c.method})
		if math.Abs(got.Kept-c.kept) > 0.05 || math.Abs(got.Shuffled-c.shuffled) > 0.08 || math.Abs(got.Stability-c.stability) > 0.2 {
			t.Errorf("%s: kept %.2f, shuffled %.2f, stability %.2f; want about %g, %g, %g", name, got.Kept, got.Shuffled, got.Stability, c.kept, c.shuffled, c.stability)
		}
	}
}

func TestEveryMethodIsJudgedOnAwkwardRows(t *testing.T) {
	x := stacked(sheet(200), rowRange(sheet(200), 0, 20))
	distances := distancesOf(x)
	x.Set(50, 1, math.NaN())
	eachMethod(t, func(t *testing.T, m compute.Method) {
		for _, d := range []*compute.Data{prepared(t, x, compute.Euclidean), prepared(t, distances, compute.Precomputed)} {
			got := trustOf(t, d, compute.Options{Method: m})
			if !(got.Kept > got.Shuffled && got.Stability > 0.3 && got.Stability <= 1) || math.IsNaN(got.RowStability[50]) != (got.Rows == 219) {
				t.Errorf("kept %g, shuffled %g, stability %g, and %g for row 50 of %d", got.Kept, got.Shuffled, got.Stability, got.RowStability[50], got.Rows)
			}
		}
	})
}

func TestTheVerdictPrefersTheSoundPictureThatKeepsMost(t *testing.T) {
	chance, shaky := compute.Trust{Kept: 0.6, Shuffled: 0.55, Stability: 1}, compute.Trust{Kept: 0.8, Shuffled: 0.2, Stability: 0.5}
	sound, better := compute.Trust{Kept: 0.3, Shuffled: 0.1, Stability: 0.9}, compute.Trust{Kept: 0.4, Shuffled: 0.2, Stability: 0.9}
	for want, trusts := range map[string][]compute.Trust{
		"Use D: it keeps 40%":                  {chance, shaky, sound, better},
		"The data is flat already: A":          {{Kept: 1, Shuffled: 1, Stability: 1}, sound},
		"No picture can be relied on: B beats": {chance, shaky},
		"No picture is better than chance":     {chance},
	} {
		if best, got := compute.Verdict([]string{"A", "B", "C", "D"}, trusts); !strings.HasPrefix(got, want) || best < 0 != strings.HasPrefix(want, "No") {
			t.Errorf("got %d, %q; want %q", best, got, want)
		}
	}
}

// Shuffling the principal axes themselves would keep a noisy sheet as it is, since it lies along the first two.
func TestColumnsAreShuffledBeforeTheyAreReducedToAxes(t *testing.T) {
	const n, columns = 300, 60
	for _, structured := range []bool{true, false} {
		random, x := rand.New(rand.NewPCG(4, 4)), sparse.NewDOK(n, columns)
		for i := range n {
			u, v := random.NormFloat64(), random.NormFloat64()
			for j := range columns {
				if !structured {
					u, v = random.NormFloat64(), random.NormFloat64()
				}
				sin, cos := math.Sincos(float64(j))
				if value := u*sin + v*cos + 0.5*random.NormFloat64(); value > 0 {
					x.Set(i, j, value)
				}
			}
		}
		for _, x := range []mat.Matrix{x.ToCSR(), x.ToDense()} {
			d, err := compute.Prepare(t.Context(), x, compute.Config{Steps: compute.Steps{Axes: 10}})
			if err != nil {
				t.Fatal(err)
			}
			if trust := trustOf(t, d, compute.Options{Method: compute.PCA}); trust.BeatsChance() != structured {
				t.Errorf("a %T with structure = %t keeps %.2f, against %.2f shuffled", x, structured, trust.Kept, trust.Shuffled)
			}
		}
	}
}

func TestOneColumnIsAStablePicture(t *testing.T) {
	if got := trustOf(t, prepared(t, gaussian(100, 1, 1), compute.Euclidean), compute.Options{Method: compute.PCA}); math.Abs(got.Stability-1) > 1e-9 {
		t.Errorf("stability %g", got.Stability)
	}
}
