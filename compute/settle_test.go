package compute_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

func eachSettlingMethod(t *testing.T, test func(t *testing.T, m compute.Method)) {
	for _, m := range []compute.Method{compute.TSNE, compute.UMAP} {
		t.Run(string(m), func(t *testing.T) { test(t, m) })
	}
}

func scored(t *testing.T, x *mat.Dense, c compute.Config, coords *mat.Dense, class []int) *compute.Scores {
	t.Helper()
	d, err := compute.Prepare(t.Context(), x, c)
	if err != nil {
		t.Fatal(err)
	}
	s, err := d.Score(t.Context(), coords, compute.Truth{Class: class})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The figures are those of openTSNE 1.0.4 and umap-learn 0.5.12 on the same rows, with their defaults.
func TestDigitsScoreAsInTheMethodsOwnLibraries(t *testing.T) {
	const margin = 0.005
	peers := map[compute.Method]struct{ mistakes, trustworthiness float64 }{
		compute.TSNE: {0.0772, 0.9705},
		compute.UMAP: {0.1404, 0.9496},
	}
	all := generate(t, "mnist", 0, 5500, 1)
	x, class := rowRange(all.X, 0, 5000), all.Class[:5000]
	eachSettlingMethod(t, func(t *testing.T, m compute.Method) {
		e := embed(t, x, compute.Options{Method: m, Seed: 1})
		s := scored(t, x, compute.Config{}, e.Coords, class)
		if peer := peers[m]; s.QClas > peer.mistakes+margin || s.Trustworthiness < peer.trustworthiness-margin {
			t.Errorf("Q_clas is %.4f and trustworthiness %.4f, against %v", s.QClas, s.Trustworthiness, peer)
		}

		placed, mistakes := project(t, e, rowRange(all.X, 5000, 5500)), 0
		for q, digit := range all.Class[5000:] {
			nearest, least := 0, math.Inf(1)
			for row := range class {
				if d := floats.Distance(placed.RawRowView(q), e.Coords.RawRowView(row), 2); d < least {
					nearest, least = row, d
				}
			}
			if class[nearest] != digit {
				mistakes++
			}
		}
		if share := float64(mistakes) / 500; share > s.QClas+0.03 {
			t.Errorf("%.3f of the new digits lie beside another digit, and %.3f of the fitted ones", share, s.QClas)
		}
	})
}

func TestSettlingTakesAnyMetricScaleAndPieces(t *testing.T) {
	const n, clusters = 240, 4
	class := make([]int, n)
	x := rowsOf(n, func(i int, r *rand.Rand) []float64 {
		class[i] = i % clusters
		row := []float64{r.Float64(), r.Float64(), r.Float64(), r.Float64()}
		row[class[i]] += 50
		return row
	})
	distances := rowsOf(n, func(i int, _ *rand.Rand) (row []float64) {
		for j := range n {
			row = append(row, floats.Distance(x.RawRowView(i), x.RawRowView(j), 2))
		}
		return row
	})
	inputs := map[compute.Metric]*mat.Dense{
		compute.Euclidean:   mapped(x, func(v float64) float64 { return 1e-60 * (v + 1e8) }),
		compute.Manhattan:   mapped(x, func(v float64) float64 { return 1e60 * v }),
		compute.Cosine:      x,
		compute.Precomputed: distances,
	}
	eachSettlingMethod(t, func(t *testing.T, m compute.Method) {
		for metric, input := range inputs {
			for dims := 2; dims <= 3; dims++ {
				c := compute.Config{Metric: metric}
				e := embedWith(t, input, c, compute.Options{Method: m, Dims: dims})
				if s := scored(t, input, c, e.Coords, class); s.QClas > 0 || s.Trustworthiness < 0.97 {
					t.Errorf("metric %v, %d dimensions: Q_clas is %.3f and trustworthiness %.3f", metric, dims, s.QClas, s.Trustworthiness)
				}
				if m == compute.UMAP && e.Pieces != clusters {
					t.Errorf("metric %v: %d pieces", metric, e.Pieces)
				}
			}
		}
	})
}

func TestPositionsApproachTheResultAndChangeNothing(t *testing.T) {
	x := stacked(sheet(200), mapped(sheet(100), func(v float64) float64 { return v + 100 }))
	eachSettlingMethod(t, func(t *testing.T, m compute.Method) {
		var gaps []float64
		o := compute.Options{Method: m, Seed: 7}
		want := embed(t, x, o).Coords
		e, err := compute.Embed(compute.WithPositions(t.Context(), func(y *mat.Dense) { gaps = append(gaps, backendtest.Gap(y, want)) }), x, o)
		if err != nil || !mat.Equal(e.Coords, want) || e.Options.Seed != o.Seed {
			t.Fatalf("watching changed the result, with error %v", err)
		}
		if len(gaps) < 20 || gaps[0] < 0.1 || gaps[len(gaps)-1] > 0.02 {
			t.Errorf("the positions lay this far from the result: %.2f", gaps)
		}
		if o.Seed++; mat.Equal(embed(t, x, o).Coords, want) {
			t.Error("the seed changed nothing")
		}
	})
}

func TestMinDistSpacesThePoints(t *testing.T) {
	x, last := generate(t, "mnist", 0, 500, 1).X, 0.0
	for _, minDist := range []float64{0.01, 0.3, 1} {
		y, spacing := embed(t, x, compute.Options{Method: compute.UMAP, MinDist: minDist}).Coords, 0.0
		for i := range 500 {
			least := math.Inf(1)
			for j := range i {
				least = min(least, floats.Distance(y.RawRowView(i), y.RawRowView(j), 2))
			}
			spacing += min(least, 1) / 500
		}
		if spacing < 1.3*last {
			t.Errorf("at %g the points lie %.3f apart, and before it %.3f", minDist, spacing, last)
		}
		last = spacing
	}
}

func TestRepairLetsUMAPUnrollANoisyRoll(t *testing.T) {
	d := generate(t, "noise", 0.5, 3500, 1)
	var qreg [2]float64
	for i, repair := range []bool{false, true} {
		s, err := compute.Truth{Target: d.Target}.Score(t.Context(), embed(t, d.X, compute.Options{Method: compute.UMAP, K: 12, Repair: repair}).Coords)
		if err != nil {
			t.Fatal(err)
		}
		qreg[i] = s.QReg
	}
	if qreg[1] > qreg[0]/2 {
		t.Errorf("Q_reg is %.2f, and %.2f with repair", qreg[0], qreg[1])
	}
}

func TestTearsAndFalseClustersAreFoundAndRealClustersPass(t *testing.T) {
	curve := generate(t, "s-curve", 0, 0, 1).X
	e := embed(t, curve, compute.Options{Method: compute.UMAP})
	for _, edge := range findingOf(t, e, compute.Torn).Edges {
		apart := func(x *mat.Dense) float64 {
			return floats.Distance(x.RawRowView(edge[0]), x.RawRowView(edge[1]), 2) / (mat.Max(x) - mat.Min(x))
		}
		if apart(e.Coords) < 2*apart(curve) {
			t.Errorf("rows %v lie %.3f of the data's width apart, and %.3f of the picture's", edge, apart(curve), apart(e.Coords))
		}
	}

	o := compute.Options{Method: compute.TSNE, Perplexity: 3}
	if f := findingOf(t, embed(t, sheet(400), o), compute.FalseClusters); len(f.Rows) < 200 || f.Remedy.Value <= o.Perplexity {
		t.Errorf("%d rows are in false clusters, and the remedy is %v", len(f.Rows), f.Remedy)
	}

	blobs := rowsOf(900, func(i int, r *rand.Rand) []float64 {
		return []float64{7*float64(i%3) + r.NormFloat64(), 7*float64(i/3%2) + r.NormFloat64()}
	})
	eachSettlingMethod(t, func(t *testing.T, m compute.Method) {
		for name, x := range map[string]*mat.Dense{"blobs": blobs, "digits": generate(t, "mnist", 0, 1500, 1).X} {
			if kinds := kindsOf(diagnose(t, embed(t, x, compute.Options{Method: m}))); slices.Contains(kinds, compute.Torn) || slices.Contains(kinds, compute.FalseClusters) {
				t.Errorf("the %s have the findings %v", name, kinds)
			}
		}
	})
}
