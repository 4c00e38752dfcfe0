package compute_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
)

func eachLinkedMethod(t *testing.T, test func(t *testing.T, o compute.Options)) {
	eachSpectralMethod(t, func(t *testing.T, m compute.Method) {
		switch m {
		case compute.PCA, compute.KernelPCA:
		case compute.Diffusion:
			test(t, compute.Options{Method: m, Sigma2: 0.03})
		default:
			test(t, compute.Options{Method: m, K: 12})
		}
	})
}

func span(x *mat.Dense, j int) (low, high float64) {
	column := mat.Col(nil, j, x)
	return floats.Min(column), floats.Max(column)
}

func overlap(a, b *mat.Dense) bool {
	for j := range a.RawMatrix().Cols {
		lowA, highA := span(a, j)
		if lowB, highB := span(b, j); highA < lowB || highB < lowA {
			return false
		}
	}
	return true
}

func TestPiecesKeepTheirShapeAndStayApart(t *testing.T) {
	large := sheet(300)
	small := mapped(sheet(200), func(v float64) float64 { return v + 100 })
	eachLinkedMethod(t, func(t *testing.T, o compute.Options) {
		for _, o.Dims = range []int{1, 2} {
			if o.Dims == 1 && o.Method == compute.Hessian {
				continue // a surface has no one-dimensional Hessian
			}
			e := embed(t, stacked(small, large), o)
			if e.Pieces != 2 || e.Piece[0] != 1 || e.Piece[499] != 0 {
				t.Fatalf("%d pieces, numbered %d and %d", e.Pieces, e.Piece[0], e.Piece[499])
			}
			a, b := rowRange(e.Coords, 0, 200), rowRange(e.Coords, 200, 500)
			assertClose(t, a, embed(t, small, o).Coords, 1e-6)
			assertClose(t, b, embed(t, large, o).Coords, 1e-6)
			if overlap(a, b) {
				t.Error("the pieces overlap")
			}
		}
	})
}

func TestStraysNeitherCollapseTheMainPieceNorFlyOff(t *testing.T) {
	const n = 400
	main := sheet(n)
	far, near := mat.NewDense(3, 3, []float64{1e3, 0, 0, 0, 1e7, 0, 0, 1e7, 0.1}), mat.NewDense(1, 3, []float64{0, -0.35, 2})
	eachLinkedMethod(t, func(t *testing.T, o compute.Options) {
		strays := far
		if o.Method != compute.Diffusion { // whose kernel would reach the near one
			strays, o.K, o.Radius = stacked(far, near), 0, 0.34
		}
		e := embed(t, stacked(main, strays), o)
		if e.Pieces < 3 {
			t.Fatalf("%d pieces", e.Pieces)
		}
		assertClose(t, rowRange(e.Coords, 0, n), embed(t, main, o).Coords, bound)
		for j := range 2 {
			low, high := span(rowRange(e.Coords, 0, n), j)
			if lowAll, highAll := span(e.Coords, j); highAll-lowAll > 2*(high-low) {
				t.Errorf("the main piece spans %g of %g", high-low, highAll-lowAll)
			}
		}
	})
}

func TestKernelPiecesAreThoseOfAllPairs(t *testing.T) {
	const sigma2, reach = 0.01, 0.743384 // where the kernel is 10⁻¹²
	rapid.Check(t, func(rt *rapid.T) {
		// Tight clumps fill each other's neighbour lists, which hides the links between them.
		centres := rapid.SliceOfN(rapid.Float64Range(0, 6), 2, 7).Draw(rt, "centres")
		n := 15 * len(centres)
		x := rowsOf(n, func(i int, r *rand.Rand) []float64 {
			return []float64{centres[i%len(centres)] + 0.02*r.Float64(), 0.02 * r.Float64()}
		})
		g := simple.NewUndirectedGraph()
		for i := range n {
			g.AddNode(simple.Node(i))
			for j := range i {
				if floats.Distance(x.RawRowView(i), x.RawRowView(j), 2) <= reach {
					g.SetEdge(g.NewEdge(simple.Node(i), simple.Node(j)))
				}
			}
		}
		e := embed(t, x, compute.Options{Method: compute.Diffusion, Sigma2: sigma2})
		if want := len(topo.ConnectedComponents(g)); e.Pieces != want {
			rt.Errorf("%d pieces, want %d", e.Pieces, want)
		}
	})
}

func eachGraphMethod(t *testing.T, test func(t *testing.T, o compute.Options)) {
	eachLinkedMethod(t, func(t *testing.T, o compute.Options) {
		if o.K > 0 {
			test(t, compute.Options{Method: o.Method})
		}
	})
}

func TestFarOutliersLeaveTheRestAloneByDefault(t *testing.T) {
	const n = 300
	main, other := sheet(n), mapped(sheet(200), func(v float64) float64 { return v - 1e6 })
	eachGraphMethod(t, func(t *testing.T, o compute.Options) {
		for _, far := range []float64{30, 1e4, 1e30} {
			x := stacked(stacked(main, mat.NewDense(2, 3, []float64{far, 0, 0, far, 1, 0})), other)
			e := embed(t, x, o)
			if e.Pieces != 3 || !e.Options.Detach {
				t.Fatalf("at %g: %d pieces with %+v", far, e.Pieces, e.Options)
			}
			assertClose(t, rowRange(e.Coords, 0, n), embed(t, main, e.Options).Coords, bound)
			if !mat.EqualApprox(embed(t, x, e.Options).Coords, e.Coords, 1e-9) {
				t.Errorf("at %g: the reported options give another embedding", far)
			}
			if given := embed(t, x, e.Options.With("detach", 0)); given.Pieces != 2 {
				t.Errorf("at %g: a given k leaves %d pieces", far, given.Pieces)
			}
		}
	})
}

func TestSparseRegionsAreNotDetached(t *testing.T) {
	halo := mapped(sheet(80), func(v float64) float64 { return 1000 * (v - 1) })
	for _, x := range []*mat.Dense{sheet(300), stacked(sheet(300), halo)} {
		if e := embed(t, x, compute.Options{}); e.Options.Detach {
			t.Errorf("%d pieces", e.Pieces)
		}
	}
}

func TestFaintlyTiedRowLiesAmongItsNeighbours(t *testing.T) {
	const n = 300
	x := stacked(sheet(n), mat.NewDense(1, 3, []float64{0, -3, 2}))
	e := embed(t, x, compute.Options{Method: compute.Laplacian, K: 8, Sigma2: 0.03})
	// Row n of Lf = λDf, whose weights are all below 10⁻⁶⁰.
	want, degree := make([]float64, 2), 0.0
	e.Graph().DoRowNonZero(n, func(_, j int, length float64) {
		weight := math.Exp(-length * length / 0.06)
		floats.AddScaled(want, weight, e.Coords.RawRowView(j))
		degree += weight
	})
	for j, value := range e.Eigenvalues {
		if got := e.Coords.At(n, j); math.Abs(got-want[j]/degree/(1-value)) > 1e-9 {
			t.Errorf("coordinate %d is %g, want %g", j, got, want[j]/degree/(1-value))
		}
	}
}

func TestDefaultsLetNothingFarAwayShrinkTheMainPiece(t *testing.T) {
	const n = 400
	shifted := func(rows int, by float64) *mat.Dense {
		return mapped(sheet(rows), func(v float64) float64 { return v + by })
	}
	for name, rest := range map[string]*mat.Dense{
		"small clusters": stacked(shifted(14, 300), shifted(17, -300)),
		"strays":         rowsOf(13, func(_ int, r *rand.Rand) []float64 { return []float64{300 * r.Float64(), 300 * r.Float64(), 50} }),
	} {
		eachLinkedMethod(t, func(t *testing.T, o compute.Options) {
			y := embed(t, stacked(sheet(n), rest), compute.Options{Method: o.Method}).Coords
			for j := range 2 {
				low, high := span(rowRange(y, 0, n), j)
				if lowAll, highAll := span(y, j); highAll-lowAll > 3*(high-low) {
					t.Errorf("%s: the main piece spans %g of %g", name, high-low, highAll-lowAll)
				}
			}
		})
	}
}

func TestAnOutlierUnderAGivenKIsOfferedDetach(t *testing.T) {
	x := stacked(sheet(300), mat.NewDense(1, 3, []float64{1e4, 0, 0}))
	findings, err := embed(t, x, compute.Options{K: 10}).Diagnose(t.Context())
	if err != nil || !slices.ContainsFunc(findings, func(f compute.Finding) bool { return f.Remedy != nil && f.Remedy.Param == "detach" }) {
		t.Errorf("findings %v, error %v", findings, err)
	}
}

func TestADefaultKLeavesSmallFarClustersApart(t *testing.T) {
	x := rowsOf(45, func(i int, r *rand.Rand) []float64 {
		return []float64{100*float64(i%3) + r.Float64(), r.Float64(), 0.01 * r.Float64()}
	})
	eachGraphMethod(t, func(t *testing.T, o compute.Options) {
		if e := embed(t, x, o); e.Pieces != 3 {
			t.Errorf("%d pieces at k = %d", e.Pieces, e.Options.K)
		}
	})
}

func TestAFarOutlierHidesNoShortCircuit(t *testing.T) {
	x := generate(t, "classic", 0, 600, 3).X
	want := embed(t, x, compute.Options{}).Options.K
	for _, far := range []float64{1e9, 1e30} {
		if got := embed(t, stacked(x, mat.NewDense(1, 3, []float64{far, 0, 0})), compute.Options{}).Options.K; got != want || want == 12 {
			t.Errorf("k is %d with an outlier at %g and %d without", got, far, want)
		}
	}
}
