package compute_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func testTable(t *testing.T, name string) *mat.Dense {
	t.Helper()
	d, err := dataset.Read(t.Context(), filepath.Join("testdata", name), dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return d.X
}

// correlated is a skewed table of so many columns, behind which lie four factors.
func correlated(n, columns int) *mat.Dense {
	var x mat.Dense
	normal := func(count int) func(int, *rand.Rand) []float64 {
		return func(_ int, r *rand.Rand) []float64 {
			row := make([]float64, count)
			for j := range row {
				row[j] = r.NormFloat64()
			}
			return row
		}
	}
	x.Mul(rowsOf(n+4, normal(4)).Slice(4, n+4, 0, 4), rowsOf(4, normal(columns)))
	random := rand.New(rand.NewPCG(3, 3))
	return mapped(&x, func(v float64) float64 { return math.Exp(v/6) + 0.15*random.NormFloat64() })
}

func TestAProjectionOfTheRollIsFolded(t *testing.T) {
	for _, noise := range []float64{0, 1} {
		x := generate(t, "noise", noise, 0, 1).X
		for _, m := range []compute.Method{compute.PCA, compute.KernelPCA} {
			if f := findingOf(t, embed(t, x, compute.Options{Method: m}), compute.Folded); !strings.Contains(f.Message, "straight projection") || len(f.Rows) == 0 {
				t.Errorf("%s names %d rows: %s", m, len(f.Rows), f.Message)
			}
		}
	}
}

func TestNoPoorPictureIsSilent(t *testing.T) {
	x := correlated(400, 12)
	eachSpectralMethod(t, func(t *testing.T, m compute.Method) {
		e := embed(t, x, compute.Options{Method: m})
		if score := trustworthiness(t, x, e); score < 0.9 && !slices.ContainsFunc(diagnose(t, e), compute.Finding.IsFault) {
			t.Errorf("no finding at a trustworthiness of %.2f", score)
		}
	})
}

func TestCurvesAndBranchesAreNoHarmonics(t *testing.T) {
	if findings := diagnose(t, embed(t, testTable(t, "bent-grid.csv"), compute.Options{Method: compute.LTSA})); len(findings) > 0 {
		t.Errorf("the bent grid has %v", kindsOf(findings))
	}
	// Two long arms and a short one make the second coordinate a function of the first, but for the fork.
	fork := rowsOf(600, func(i int, r *rand.Rand) []float64 {
		row := []float64{0.01 * r.NormFloat64(), 0.01 * r.NormFloat64(), 0.01 * r.NormFloat64()}
		row[i%5/2] += []float64{2, 2, 1}[i%5/2] * r.Float64()
		return row
	})
	for name, x := range map[string]*mat.Dense{"fork": fork, "arc": generate(t, "dimension", 1, 500, 1).X} {
		for _, m := range []compute.Method{compute.Laplacian, compute.Diffusion, compute.LLE} {
			if kinds := kindsOf(diagnose(t, embed(t, x, compute.Options{Method: m}))); slices.Contains(kinds, compute.Harmonic) {
				t.Errorf("%s of the %s has %v", m, name, kinds)
			}
		}
	}
}

// Rows on a few parallel lines pass for layers, but their picture is right as it is.
func TestAFaithfulPictureGetsNoHarmfulRemedy(t *testing.T) {
	x := rowsOf(900, func(i int, r *rand.Rand) []float64 { return []float64{float64(i%15) / 5, r.NormFloat64()} })
	eachSpectralMethod(t, func(t *testing.T, m compute.Method) {
		o := compute.Options{Method: m}
		e := embed(t, x, o)
		for _, f := range diagnose(t, e) {
			if r := f.Remedy; r != nil && trustworthiness(t, x, embed(t, x, o.With(r.Param, r.Value))) < trustworthiness(t, x, e)-0.01 {
				t.Errorf("%s has the harmful remedy %+v", f.Kind, *r)
			}
		}
	})
}

func TestShuffledColumnsHaveNoStructure(t *testing.T) {
	for _, size := range [][2]int{{200, 6}, {1200, 30}} {
		x := correlated(size[0], size[1])
		shuffled, random := mat.DenseCopyOf(x), rand.New(rand.NewPCG(9, 9))
		for j := range size[1] {
			column := mat.Col(nil, j, x)
			random.Shuffle(len(column), func(a, b int) { column[a], column[b] = column[b], column[a] })
			shuffled.SetCol(j, column)
		}
		for _, m := range []compute.Method{compute.Isomap, compute.Laplacian, compute.PCA} {
			e := embed(t, shuffled, compute.Options{Method: m})
			if kinds := kindsOf(diagnose(t, e)); !slices.Contains(kinds, compute.NoStructure) || slices.Contains(kinds, compute.NonEuclidean) {
				t.Errorf("%s of %v shuffled has %v", m, size, kinds)
			}
			if kinds := kindsOf(diagnose(t, embed(t, x, compute.Options{Method: m}))); slices.Contains(kinds, compute.NoStructure) {
				t.Errorf("%s of %v has %v", m, size, kinds)
			}
		}
	}
}

func TestFaintOrIndirectStructureIsStructure(t *testing.T) {
	// Two groups among a hundred noisy columns hardly change any row's distance to its neighbours.
	faint := rowsOf(500, func(i int, r *rand.Rand) (row []float64) {
		for range 100 {
			row = append(row, 0.4*float64(i%2)+r.NormFloat64())
		}
		return row
	})
	x, distances := correlated(200, 12), mat.NewDense(200, 200, nil)
	distances.Apply(func(i, j int, _ float64) float64 { return floats.Distance(x.RawRowView(i), x.RawRowView(j), 2) }, distances)
	for metric, x := range map[compute.Metric]*mat.Dense{compute.Euclidean: faint, compute.Precomputed: distances} {
		e := embedWith(t, x, compute.Config{Metric: metric}, compute.Options{Method: compute.PCA})
		if kinds := kindsOf(diagnose(t, e)); slices.Contains(kinds, compute.NoStructure) {
			t.Errorf("under metric %d the findings are %v", metric, kinds)
		}
	}
}

func TestPrincipalAxesOfRelatedColumnsHaveStructure(t *testing.T) {
	e := embedWith(t, correlated(400, 12), compute.Config{Steps: compute.Steps{Axes: 4}}, compute.Options{Method: compute.PCA})
	if kinds := kindsOf(diagnose(t, e)); slices.Contains(kinds, compute.NoStructure) {
		t.Errorf("the findings are %v", kinds)
	}
}

func TestGroupsKeepTheirShapeOrAreNearlyApart(t *testing.T) {
	x := rowsOf(150, func(i int, r *rand.Rand) []float64 {
		if i < 50 {
			return []float64{0.3*r.NormFloat64() - 4.5, 0.3 * r.NormFloat64(), 0.2 * r.NormFloat64()}
		}
		return []float64{0.9 * r.NormFloat64(), 0.5 * r.NormFloat64(), 0.3 * r.NormFloat64()}
	})
	e := embed(t, x, compute.Options{Method: compute.Diffusion, Sigma2: 0.3})
	if f := findingOf(t, e, compute.NearlyApart); len(f.Rows) != 50 || f.Rows[49] != 49 || slices.Contains(kindsOf(diagnose(t, e)), compute.Harmonic) {
		t.Errorf("rows %v are nearly apart, among %v", f.Rows, kindsOf(diagnose(t, e)))
	}
	y := embed(t, x, compute.Options{Method: compute.Diffusion}).Coords
	low, high := span(rowRange(y, 0, 50), 0)
	if lowAll, highAll := span(y, 0); high-low < (highAll-lowAll)/10 {
		t.Errorf("by default the small group spans %g of %g", high-low, highAll-lowAll)
	}
}

func TestEqualEigenvaluesAreTied(t *testing.T) {
	findingOf(t, embed(t, testTable(t, "blob30.csv"), compute.Options{Method: compute.Laplacian, K: 29}), compute.Tied)
	cube := rowsOf(216, func(i int, _ *rand.Rand) []float64 {
		return []float64{float64(i % 6), float64(i / 6 % 6), float64(i / 36)}
	})
	for _, o := range []compute.Options{{Method: compute.PCA}, {Method: compute.KernelPCA}, {Radius: 1.5}, {Method: compute.Diffusion, Sigma2: 2}} {
		findingOf(t, embed(t, cube, o), compute.Tied)
		if kinds := kindsOf(diagnose(t, embed(t, cube, o.With("dims", 3)))); slices.Contains(kinds, compute.Tied) {
			t.Errorf("%s in three dimensions has %v", o.Method, kinds)
		}
	}
}

func TestUnstableAgreesWithTrust(t *testing.T) {
	s := prepare(t, generate(t, "mnist", 0, 500, 1))
	for m, want := range map[compute.Method]bool{compute.LTSA: true, compute.PCA: false} {
		found := slices.Contains(kindsOf(diagnose(t, s.embed(t, compute.Options{Method: m}))), compute.Unstable)
		trusts, err := s.data.Trust(t.Context(), s.embed(t, compute.Options{Method: m}))
		if err != nil || found != want || trusts[0].IsStable() == want {
			t.Errorf("%s: found %v at a stability of %.2f, error %v", m, found, trusts[0].Stability, err)
		}
	}
}

// Above a few thousand rows the remedy is tried on a shrunken graph.
func TestTheTrialOfALargeHarmonicHolds(t *testing.T) {
	x := generate(t, "s-curve", 0, 6000, 1).X
	o := compute.Options{Method: compute.Laplacian}
	remedy := findingOf(t, embed(t, x, o), compute.Harmonic).Remedy
	if got := trustworthiness(t, x, embed(t, x, o.With("independent", 1))); math.Abs(got-remedy.After) > 0.015 {
		t.Errorf("the trial promised %.3f, and the remedy gives %.3f", remedy.After, got)
	}
}
