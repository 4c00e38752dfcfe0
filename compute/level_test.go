package compute_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute"
)

// table is a file that exists only in memory.
type table struct {
	compute.Runner
	compute.Pipeline
}

func tableOf(x *mat.Dense) table {
	var text strings.Builder
	for i := range x.RawMatrix().Rows {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(x.RawRowView(i)), "[]"))
	}
	content := func(string) (io.Reader, error) { return strings.NewReader(text.String()), nil }
	return table{compute.Runner{Content: content, Cache: compute.NewCache(compute.DefaultCacheBudget)}, compute.FromFile("table.txt")}
}

func (f table) at(t *testing.T, v compute.Variant, level float64) *compute.Sample {
	t.Helper()
	s, err := f.Load(t.Context(), f.Varied(v).At(level))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func embedded(t *testing.T, s *compute.Sample, o compute.Options) *compute.Embedding {
	t.Helper()
	e, err := s.Embed(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestNoiseIsOneDrawInUnitsOfTheTwelfthNeighbor(t *testing.T) {
	x := gaussian(400, 5, 1)
	distances, spans := distancesOf(x), make([]float64, 400)
	for row := range spans {
		spans[row] = distances.At(row, nearestBySorting(distances, row, 12)[11])
	}
	slices.Sort(spans)
	f := tableOf(x)
	var small, large mat.Dense
	small.Sub(f.at(t, compute.Noise, 0.5).AtLevel.X, x)
	large.Sub(f.at(t, compute.Noise, 2).AtLevel.X, x)
	got, want := stat.StdDev(large.RawMatrix().Data, nil), 2*spans[200]/math.Sqrt(5)
	if small.Scale(4, &small); math.Abs(got/want-1) > 0.05 || !mat.EqualApprox(&small, &large, 1e-9) {
		t.Errorf("the deviation is %g, want %g, with the same draw at both levels", got, want)
	}
	s := f.at(t, compute.Noise, 2)
	e := embedded(t, s, compute.Options{Method: compute.PCA})
	if kept, err := s.Engine.NeighborsKept(t.Context(), e.Coords); err != nil || math.Abs(kept-keptBySorting(x, e.Coords)) > 1e-9 {
		t.Errorf("it keeps %g of the untouched neighbours, want %g (%v)", kept, keptBySorting(x, e.Coords), err)
	}
}

func TestFewerRowsAreNestedAndKeepTheirNumbers(t *testing.T) {
	f := tableOf(sheet(400))
	half, quarter := f.at(t, compute.FewerRows, 0.5), f.at(t, compute.FewerRows, 0.25)
	if len(half.Kept) != 200 || len(quarter.Kept) != 100 || slices.ContainsFunc(quarter.Kept, func(row int) bool { return !slices.Contains(half.Kept, row) }) {
		t.Fatalf("kept %v, and of those %v", half.Kept, quarter.Kept)
	}
	e := embedded(t, quarter, compute.Options{K: 9})
	rows := mat.NewDense(100, 3, nil)
	coords := mat.NewDense(100, 2, nil)
	for at, row := range quarter.Kept {
		rows.SetRow(at, quarter.Data.X.RawRowView(row))
		coords.SetRow(at, e.Coords.RawRowView(row))
	}
	assertClose(t, coords, embed(t, rows, compute.Options{K: 9}).Coords, 1e-9)
	var csv bytes.Buffer
	err := quarter.WriteEmbedding(&csv, e.Coords)
	lines := strings.Fields(strings.ReplaceAll(csv.String(), " ", "_"))
	if err != nil || len(lines) != 101 || !strings.HasSuffix(lines[100], fmt.Sprint(",", quarter.Kept[99]+1)) || slices.Contains(kindsOf(diagnose(t, e)), compute.Missing) {
		t.Errorf("wrote %d lines, the last %q, with the findings %v (%v)", len(lines), lines[len(lines)-1], kindsOf(diagnose(t, e)), err)
	}
}

func TestAHoleTakesTheRowsNearestToItsCentre(t *testing.T) {
	x := sheet(200)
	for _, f := range []table{tableOf(x), tableOf(distancesOf(x))} {
		f.Source.Read.Distances = f.at(t, compute.Hole, 0).Data.X.RawMatrix().Cols == 200
		p := f.Varied(compute.Hole).At(0.1)
		p.Vary.Around = 8
		s, err := f.Load(t.Context(), p)
		gone := append(nearestBySorting(distancesOf(x), 7, 19), 7)
		if err != nil || len(s.Kept) != 180 || slices.ContainsFunc(gone, func(row int) bool { return slices.Contains(s.Kept, row) }) {
			t.Errorf("the hole should take %v, but left %v (%v)", gone, s.Kept, err)
		}
	}
}

func TestAStretchAndExtraColumnsHaveTheirSizes(t *testing.T) {
	x := gaussian(500, 3, 1)
	f := tableOf(x)
	var before, after mat.SymDense
	stat.CovarianceMatrix(&before, x, nil)
	stat.CovarianceMatrix(&after, f.at(t, compute.Stretch, 4).AtLevel.X, nil)
	if volume := math.Sqrt(mat.Det(&after) / mat.Det(&before)); math.Abs(volume-4) > 1e-9 {
		t.Errorf("a stretch by 4 multiplies volumes by %g", volume)
	}
	var axes stat.PC
	axes.PrincipalComponents(x, nil)
	one, three := f.at(t, compute.ExtraDims, 1).AtLevel, f.at(t, compute.ExtraDims, 3).AtLevel
	ratio := stat.Variance(mat.Col(nil, 5, three.X), nil) / axes.VarsTo(nil)[1]
	if len(three.Features) != 6 || math.Abs(ratio-1) > 0.15 || !floats.Equal(mat.Col(nil, 3, one.X), mat.Col(nil, 3, three.X)) {
		t.Errorf("the columns are %q, and the last has %g of the second axis's variance", three.Features, ratio)
	}
}

func TestLevelsHoldOrSetTheParameters(t *testing.T) {
	f, o := tableOf(sheet(400)), compute.Options{Method: compute.KernelPCA}
	usual := embedded(t, f.at(t, "", 0), o).Options.Sigma2
	held, wider := embedded(t, f.at(t, compute.Stretch, 8), o).Options.Sigma2, embedded(t, f.at(t, compute.VarySigma2, 4), o).Options.Sigma2
	if k := embedded(t, f.at(t, compute.VaryK, 30), compute.Options{}).Options.K; held != usual || wider != 4*usual || k != 30 {
		t.Errorf("σ² is %g untouched, %g stretched and %g at the factor 4; k is %d", usual, held, wider, k)
	}
	f.Vary.Hold = new(false)
	if again := embedded(t, f.at(t, compute.Stretch, 8), o).Options.Sigma2; again < 2*usual {
		t.Errorf("σ² was not chosen again: %g", again)
	}
}

func TestTuningFindsAKThatUnrolls(t *testing.T) {
	roll := generate(t, "density", 1500, 0, 1)
	d := prepared(t, roll.X, compute.Euclidean)
	best, err := d.Tune(t.Context(), compute.Options{K: 30})
	if err != nil {
		t.Fatal(err)
	}
	scores, err := compute.Truth{Target: roll.Target}.Score(t.Context(), embed(t, roll.X, best).Coords)
	if err != nil || scores.QReg > 1 {
		t.Errorf("k = %d gives Q_reg %g (%v)", best.K, scores.QReg, err)
	}
}

// The oracle sums the walk's matrix over all times, by a dense solve.
func TestPseudotimeIsTheDiffusionDistanceOverAllTimes(t *testing.T) {
	const n, sigma2, root = 11, 0.8, 2 // Ten modes are all that there are.
	x := gaussian(n, 2, 3)
	walk := mapped(distancesOf(x), func(d float64) float64 { return math.Exp(-d * d / (2 * sigma2)) })
	stationary, total := make([]float64, n), mat.Sum(walk)
	for i := range n {
		stationary[i] = floats.Sum(walk.RawRowView(i)) / total
		floats.Scale(1/(stationary[i]*total), walk.RawRowView(i))
	}
	walk.Apply(func(_, j int, v float64) float64 { return v - stationary[j] }, walk)
	var lessWalk, summed mat.Dense
	lessWalk.Sub(mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)), walk)
	if err := summed.Solve(&lessWalk, walk); err != nil {
		t.Fatal(err)
	}
	summed.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(stationary[j]) }, &summed)
	want := distancesOf(&summed).RawRowView(root)
	floats.Scale(1/floats.Max(want), want)
	got, err := embed(t, x, compute.Options{Method: compute.Diffusion, Sigma2: sigma2}).Pseudotime(t.Context(), root)
	if err != nil || !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("got %.4f, want %.4f (%v)", got, want, err)
	}
}

func TestPseudotimeOfANoisyPathDoesNotDependOnHowSharpItsPictureIs(t *testing.T) {
	const n = 600
	x, order := gaussian(n, 40, 5), floats.Span(make([]float64, n), 0, 20)
	for i, along := range order {
		x.Set(i, 0, x.At(i, 0)+along)
	}
	sharp, errSharp := embed(t, x, compute.Options{Method: compute.Diffusion, Width: 0.5}).Pseudotime(t.Context(), 0)
	wide, errWide := embed(t, x, compute.Options{Method: compute.Diffusion, Width: 4}).Pseudotime(t.Context(), 0)
	if err := cmp.Or(errSharp, errWide); err != nil {
		t.Fatal(err)
	}
	if r := stat.Correlation(sharp, order, nil); r < 0.95 || !floats.EqualApprox(sharp, wide, 1e-3) {
		t.Errorf("it correlates with the true order by %.3f, and is %g from that of a wide kernel", r, floats.Distance(sharp, wide, math.Inf(1)))
	}
}
