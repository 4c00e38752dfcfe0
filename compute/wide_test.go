package compute_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

// widened adds columns of zeros, which change no distance, until the rows are long enough to be turned into their span.
func widened(x *mat.Dense) *mat.Dense {
	wide := mat.NewDense(x.RawMatrix().Rows, 1500, nil)
	wide.Copy(x)
	return wide
}

// noisySheet is a sheet with noise in 200 further columns.
func noisySheet(n int) *mat.Dense {
	flat := sheet(n)
	return rowsOf(n, func(i int, r *rand.Rand) []float64 {
		row := slices.Clone(flat.RawRowView(i))
		for range 200 {
			row = append(row, 0.01*r.NormFloat64())
		}
		return row
	})
}

func TestWideRowsEmbedAndPlaceAsShortOnesDo(t *testing.T) {
	noisy := noisySheet(170)
	noisy.SetRow(7, noisy.RawRowView(3))
	noisy.Set(0, 5, math.NaN())
	for name, c := range map[string]struct {
		rows   *mat.Dense
		metric compute.Metric
	}{
		"with a copy and a gap": {noisy, compute.Euclidean},
		"by cosine":             {noisy, compute.Cosine},
		"of rank three":         {sheet(170), compute.Euclidean},
		"tiny and remote":       {mapped(noisy, func(v float64) float64 { return 1e-12 * (v + 1e4) }), compute.Euclidean},
	} {
		t.Run(name, func(t *testing.T) {
			x, more := rowRange(c.rows, 0, 150), rowRange(c.rows, 149, 170)
			eachSpectralMethod(t, func(t *testing.T, m compute.Method) {
				draw := func(x, more *mat.Dense) *mat.Dense {
					e := embedWith(t, x, compute.Config{Metric: c.metric}, compute.Options{Method: m, K: 12})
					placed, err := e.Project(t.Context(), more)
					if err != nil {
						t.Fatal(err)
					}
					if !slices.Equal(placed.RawRowView(0), e.Coords.RawRowView(149)) {
						t.Errorf("a known row lands on %v, not %v", placed.RawRowView(0), e.Coords.RawRowView(149))
					}
					return stacked(rowRange(e.Coords, 1, 150), placed)
				}
				assertClose(t, draw(widened(x), widened(more)), draw(x, more), 1e-4)
			})
		})
	}
}

func TestWideWholeNumbersKeepTheirTies(t *testing.T) {
	x := rowsOf(120, func(_ int, r *rand.Rand) (row []float64) {
		for range 30 {
			row = append(row, float64(r.IntN(3)))
		}
		return row
	})
	x.SetRow(9, x.RawRowView(2))
	o := compute.Options{Method: compute.Laplacian, K: 8}
	short := embed(t, x, o)
	if !mat.Equal(embed(t, widened(x), o).Graph(), short.Graph()) {
		t.Error("the graphs differ")
	}
	score := func(x *mat.Dense) *compute.Scores {
		d, err := compute.Prepare(t.Context(), x, compute.Config{})
		if err != nil {
			t.Fatal(err)
		}
		scores, err := d.Score(t.Context(), short.Coords, compute.Truth{})
		if err != nil {
			t.Fatal(err)
		}
		return scores
	}
	if got, want := score(widened(x)), score(x); got.Trustworthiness != want.Trustworthiness || got.Continuity != want.Continuity {
		t.Errorf("the scores are %v and %v, want %v and %v", got.Trustworthiness, got.Continuity, want.Trustworthiness, want.Continuity)
	}
}

func TestWideRowsThatAllButRepeatKeepTheirDistance(t *testing.T) {
	x := widened(noisySheet(12))
	x.SetRow(5, x.RawRowView(4))
	x.Set(5, 1400, 1e-9)
	if length := embed(t, x, compute.Options{K: 3}).Graph().At(4, 5); math.Abs(length-1e-9) > 1e-15 {
		t.Errorf("they are %g apart, want 1e-9", length)
	}
}

func TestWideRowsAreDiagnosedByTheirOwnColumns(t *testing.T) {
	noise := rowsOf(200, func(_ int, r *rand.Rand) (row []float64) {
		for range 1000 {
			row = append(row, r.NormFloat64())
		}
		return row
	})
	flat, drowned := sheet(200), mat.NewDense(200, 1000, nil)
	drowned.Apply(func(i, j int, _ float64) float64 { return flat.At(i, j%3) + 0.01*noise.At(i, j) }, drowned)
	drowned.SetCol(700, mat.Col(nil, 0, mapped(noise, func(v float64) float64 { return 1e4 * v })))
	for kind, x := range map[compute.FindingKind]*mat.Dense{compute.NoStructure: noise, compute.Scale: drowned} {
		findings, err := embed(t, x, compute.Options{Method: compute.Isomap}).Diagnose(t.Context())
		if err != nil || !slices.ContainsFunc(findings, func(f compute.Finding) bool { return f.Kind == kind }) {
			t.Errorf("found %v (%v), want %s", findings, err, kind)
		}
	}
}
