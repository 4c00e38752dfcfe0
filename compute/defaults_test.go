package compute_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
)

func TestNearCopiesBehaveAsCopies(t *testing.T) {
	curve := generate(t, "s-curve", 0, 300, 1).X
	check := func(t *testing.T, m compute.Method, originals []int, jitter float64) {
		t.Helper()
		copied := func(jitter float64) *mat.Dense {
			return rowsOf(len(originals), func(i int, r *rand.Rand) []float64 {
				row := slices.Clone(curve.RawRowView(originals[i]))
				floats.AddScaled(row, jitter, []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()})
				return row
			})
		}
		o := compute.Options{Method: m}
		e := embed(t, copied(jitter), o)
		assertClose(t, e.Coords, embed(t, copied(0), o).Coords, 0.01)
		if rows := findingOf(t, e, compute.Duplicates).Rows; e.Pieces != 1 || len(rows) != len(originals)-300 {
			t.Errorf("%d pieces, and %d of %d rows are copies", e.Pieces, len(rows), len(originals))
		}
	}
	repeated := func(times func(row int) int) (originals []int) {
		for row := range 300 {
			originals = append(originals, slices.Repeat([]int{row}, times(row))...)
		}
		return originals
	}
	for _, m := range []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion} {
		check(t, m, repeated(func(int) int { return 20 }), 1e-7)
	}
	check(t, compute.Isomap, repeated(func(int) int { return 2 }), 1e-6)
	check(t, compute.Isomap, repeated(func(row int) int { return 1 + row%30 }), 1e-5)
	check(t, compute.Isomap, repeated(func(row int) int { return 1 + row/299*40 }), 1e-9)
}

func TestRowsThatAreCloseByChanceAreNoCopies(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 1))
		n, clusters := rapid.IntRange(30, 400).Draw(rt, "rows"), rapid.IntRange(1, 5).Draw(rt, "clusters")
		x := rowsOf(n, func(i int, _ *rand.Rand) []float64 { return []float64{random.Float64(), 1e6 * float64(i%clusters)} })
		if kinds := kindsOf(diagnose(rt, embed(t, x, compute.Options{K: 5, Dims: 1}))); slices.Contains(kinds, compute.Duplicates) {
			rt.Errorf("the findings are %v", kinds)
		}
	})
}

// Rows that are nearer to their own piece's centre than to any other are what k-means leaves alone.
func TestGapsBetweenPiecesArePlain(t *testing.T) {
	e := embed(t, testTable(t, "three-blobs.csv"), compute.Options{Method: compute.Laplacian, K: 5})
	within, between := 0.0, math.Inf(1)
	for i, own := range e.Piece {
		nearest := math.Inf(1)
		for j, other := range e.Piece {
			if distance := floats.Distance(e.Coords.RawRowView(i), e.Coords.RawRowView(j), math.Inf(1)); own == other {
				within = max(within, distance)
			} else {
				nearest = min(nearest, distance)
			}
		}
		between = min(between, nearest)
	}
	if e.Pieces != 3 || between < 0.9*within {
		t.Errorf("%d pieces up to %g wide are %g apart", e.Pieces, within, between)
	}
}

func TestErraticMethodsChooseAKNearTheBest(t *testing.T) {
	for _, x := range []*mat.Dense{correlated(240, 3), correlated(500, 14), correlated(1300, 56)} {
		for _, m := range []compute.Method{compute.LLE, compute.Hessian} {
			chosen := embed(t, x, compute.Options{Method: m})
			for _, k := range []int{6, 12, 27} {
				if got, other := trustworthiness(t, x, chosen), trustworthiness(t, x, embed(t, x, compute.Options{Method: m, K: k})); got < other-0.07 {
					t.Errorf("%s has %.2f with %+v, and %.2f at k = %d", m, got, chosen.Options, other, k)
				}
			}
			if !mat.Equal(embed(t, x, chosen.Options).Coords, chosen.Coords) {
				t.Errorf("%+v gives other coordinates", chosen.Options)
			}
		}
	}
}

func TestNoRowTakesOverADiffusionMap(t *testing.T) {
	skewed := rowsOf(5000, func(_ int, r *rand.Rand) []float64 {
		return []float64{math.Exp(1.5 * r.NormFloat64()), math.Exp(1.5 * r.NormFloat64()), math.Exp(1.5 * r.NormFloat64()), math.Exp(1.5 * r.NormFloat64())}
	})
	e := embed(t, skewed, compute.Options{Method: compute.Diffusion})
	if share := heaviestRow(e.Coords); share > 0.1 || e.Graph().NNZ() > 30*5000 {
		t.Errorf("one row holds %.2f of a coordinate, and the kernel has %d entries", share, e.Graph().NNZ())
	}

	// Counts in eight groups, on both sides of the size at which methods begin to approximate.
	rates := rowsOf(8, func(_ int, r *rand.Rand) (row []float64) {
		for range 20 {
			row = append(row, 0.5+3*r.ExpFloat64())
		}
		return row
	})
	for _, n := range []int{19_900, 20_500} {
		counts := rowsOf(n, func(i int, r *rand.Rand) (row []float64) {
			for _, rate := range rates.RawRowView(i % 8) {
				row = append(row, distuv.Poisson{Lambda: rate, Src: r}.Rand())
			}
			return row
		})
		if share := heaviestRow(embed(t, counts, compute.Options{Method: compute.Diffusion}).Coords); share > 0.01 {
			t.Errorf("of %d rows, one holds %.2f of a coordinate", n, share)
		}
	}
}

// adaptiveWalk builds the adaptive kernel from its definition, and returns it with the walk's steps.
func adaptiveWalk(x *mat.Dense, k int, width float64) (kernel, steps *mat.Dense) {
	n, _ := x.Dims()
	squares, sigma2, farthest := mat.NewDense(n, n, nil), make([]float64, n), make([]float64, n)
	squares.Apply(func(i, j int, _ float64) float64 {
		return math.Pow(floats.Distance(x.RawRowView(i), x.RawRowView(j), 2), 2)
	}, squares)
	for i := range n {
		nearest := slices.Sorted(slices.Values(squares.RawRowView(i)))[1 : k+1]
		sigma2[i], farthest[i] = width*floats.Sum(nearest)/float64(4*k), nearest[k-1]
	}
	kernel, steps = new(mat.Dense), new(mat.Dense)
	kernel.Apply(func(i, j int, square float64) float64 {
		if square > max(farthest[i], farthest[j]) {
			return 0
		}
		return math.Exp(-square / (sigma2[i] + sigma2[j]))
	}, squares)
	steps.Apply(func(i, _ int, weight float64) float64 { return weight / floats.Sum(kernel.RawRowView(i)) }, kernel)
	return kernel, steps
}

func TestTheAdaptiveKernelFollowsItsDefinition(t *testing.T) {
	all := sheet(320)
	x, more := rowRange(all, 0, 300), rowRange(all, 300, 320)
	e := embed(t, x, compute.Options{Method: compute.Diffusion, Width: 2})
	kernel, steps := adaptiveWalk(x, 12, 2)

	var stepped, scaled mat.Dense
	stepped.Mul(steps, e.Coords)
	scaled.Mul(e.Coords, mat.NewDiagDense(2, e.Eigenvalues))
	var spectrum mat.Eigen
	spectrum.Factorize(steps, mat.EigenNone)
	var values []float64
	for _, value := range spectrum.Values(nil) {
		values = append(values, real(value))
	}
	if slices.Sort(values); !mat.EqualApprox(&stepped, &scaled, 1e-4) || !floats.EqualApprox(e.Eigenvalues, []float64{values[298], values[297]}, 1e-6) {
		t.Errorf("the coordinates are not the walk's slowest modes: %v of %v", e.Eigenvalues, values[296:])
	}

	chance, err := e.Diffuse(t.Context(), 7, 1)
	if err != nil || !floats.EqualApprox(chance, steps.RawRowView(7), 1e-12) {
		t.Errorf("one step is not a row of the walk; error %v", err)
	}
	affinity := e.Affinity()
	for j, want := range kernel.RawRowView(7) {
		if got := affinity(7, j); math.Abs(got-want) > 1e-12 {
			t.Errorf("the affinity with row %d is %g, want %g", j, got, want)
		}
	}

	placed, err := e.Project(t.Context(), more)
	if err != nil {
		t.Fatal(err)
	}
	if agreement := compute.Agreement(stacked(e.Coords, placed), embed(t, all, e.Options).Coords); agreement < 0.98 {
		t.Errorf("placing new points agrees with fitting them by %.3f", agreement)
	}
}

func TestWhichKernelIsChosen(t *testing.T) {
	x := sheet(300)
	for _, c := range []struct {
		config compute.Config
		o      compute.Options
		want   compute.Kernel
	}{
		{compute.Config{}, compute.Options{}, compute.AdaptiveKernel},
		{compute.Config{}, compute.Options{Sigma2: 0.1}, compute.FixedKernel},
		{compute.Config{}, compute.Options{Landmarks: 100}, compute.FixedKernel},
		{compute.Config{}, compute.Options{Version1: true}, compute.FixedKernel},
		{compute.Config{PaperKernel: true}, compute.Options{}, compute.FixedKernel},
		{compute.Config{PaperKernel: true}, compute.Options{Width: 1}, compute.AdaptiveKernel},
	} {
		c.o.Method = compute.Diffusion
		if got := embedWith(t, x, c.config, c.o).Options; got.Kernel != c.want || (got.Sigma2 > 0) != (c.want == compute.FixedKernel) {
			t.Errorf("%+v under %+v gives %+v", c.o, c.config, got)
		}
	}
	if (compute.Options{Kernel: compute.AdaptiveKernel, Sigma2: 1}).Validate() == nil {
		t.Error("the adaptive kernel takes a σ²")
	}
}

func TestTheBetterKernelIsTheDefault(t *testing.T) {
	winners := map[compute.Kernel]bool{}
	// Rows of two levels lie in two sheets, which the graph barely joins and a wide kernel sees whole.
	levels := rowsOf(600, func(i int, r *rand.Rand) []float64 {
		return []float64{2.2 * float64(i%4/3), 1.5 * r.NormFloat64(), 1.2 * r.NormFloat64(), 0.5 * r.NormFloat64(), 0.4 * r.NormFloat64()}
	})
	for _, x := range []*mat.Dense{levels, generate(t, "mnist-ones", 0, 300, 1).X, mapped(correlated(400, 4), math.Exp)} {
		chosen := embed(t, x, compute.Options{Method: compute.Diffusion})
		winners[chosen.Options.Kernel] = true
		for _, kernel := range []compute.Kernel{compute.AdaptiveKernel, compute.FixedKernel} {
			other := embed(t, x, compute.Options{Method: compute.Diffusion, Kernel: kernel})
			if got, want := trustworthiness(t, x, chosen), trustworthiness(t, x, other); got < want-0.02 && heaviestRow(other.Coords) < 0.1 {
				t.Errorf("%+v has %.3f, but %+v has %.3f", chosen.Options, got, other.Options, want)
			}
		}
	}
	if len(winners) != 2 {
		t.Errorf("only %v ever wins", winners)
	}
}
