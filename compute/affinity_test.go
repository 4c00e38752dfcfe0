package compute_test

import (
	"math"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

var similarities = compute.Config{Affinities: true}

func TestAGaussianKernelGivesWhatItsPointsDo(t *testing.T) {
	const sigma2 = 0.4
	x := sheet(150)
	kernel := mapped(distancesOf(x), func(d float64) float64 { return math.Exp(-d * d / (2 * sigma2)) })
	for _, o := range []compute.Options{
		{Method: compute.KernelPCA},
		{Method: compute.Diffusion, T: 3, Alpha: 0.5},
		{Method: compute.Laplacian},
	} {
		got := embedWith(t, kernel, similarities, o)
		if o.Sigma2 = sigma2; o.Method == compute.Laplacian {
			o.K = 149
		}
		want := embed(t, x, o)
		assertClose(t, got.Coords, want.Coords, bound)
		if !floats.EqualApprox(got.Eigenvalues, want.Eigenvalues, 1e-4) || got.Options.K != 0 || got.Options.Sigma2 != 0 {
			t.Errorf("%s has the eigenvalues %v, want %v, under %+v", o.Method, got.Eigenvalues, want.Eigenvalues, got.Options)
		}
	}
}

// rings returns two unconnected cycles, with each edge given in one direction only.
func rings(large, small int) *sparse.CSR {
	edges := sparse.NewDOK(large+small, large+small)
	for i := range large {
		edges.Set(i, (i+1)%large, 1)
	}
	for i := range small {
		edges.Set(large+i, large+(i+1)%small, 1)
	}
	return edges.ToCSR()
}

func TestASparseGraphIsEmbeddedByItsEdges(t *testing.T) {
	for _, n := range []int{200, 6000} {
		e := embedWith(t, rings(n, 60), similarities, compute.Options{Method: compute.Laplacian})
		circle := mat.NewDense(n, 2, nil)
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			circle.SetRow(i, []float64{cos, sin})
		}
		assertClose(t, rowRange(e.Coords, 0, n), circle, bound)
		if want := 1 - math.Cos(2*math.Pi/float64(n)); e.Pieces != 2 || math.Abs(e.Eigenvalues[0]/want-1) > 1e-3 {
			t.Errorf("%d pieces and the eigenvalue %g, want 2 and %g", e.Pieces, e.Eigenvalues[0], want)
		}
		findingOf(t, e, compute.Disconnected)
	}
}

func TestEveryMethodTakesSimilarities(t *testing.T) {
	x := sheet(200)
	correlations := mapped(distancesOf(x), func(d float64) float64 { return 1 - d*d/4 })
	graph := mapped(distancesOf(x), func(d float64) float64 { return math.Ceil(max(0, 0.5-d)) * math.Ceil(d) / (1 + d) })
	eachMethod(t, func(t *testing.T, m compute.Method) {
		for _, matrix := range []*mat.Dense{correlations, graph} {
			d, err := compute.Prepare(t.Context(), matrix, similarities)
			if err != nil {
				t.Fatal(err)
			}
			e, err := d.Embed(t.Context(), compute.Options{Method: m})
			if err != nil {
				t.Fatal(err)
			}
			diagnose(t, e)
			if _, err := d.Trust(t.Context(), e); err != nil || keptBySorting(rowRange(x, 0, 80), rowRange(e.Coords, 0, 80)) < 0.5 {
				t.Errorf("it keeps %g of the sheet's neighbours (%v)", keptBySorting(rowRange(x, 0, 80), rowRange(e.Coords, 0, 80)), err)
			}
			if _, err := e.Project(t.Context(), matrix); err == nil {
				t.Error("new rows were placed as if similarities were distances")
			}
		}
	})
}

func TestSimilaritiesAsPeopleSaveThem(t *testing.T) {
	p := compute.FromFile("links.csv")
	p.Source.Read.Affinities, p.Options.Method = true, compute.Diffusion
	notes, want := runText(t, p, "0,4,1,0\n4,0,3,2\n1,3,0,6\n0,2,6,0\n")
	if notes != "[Read the similarities between 4 rows.]" {
		t.Errorf("the plain matrix has the notes %s", notes)
	}
	for content, note := range map[string]string{
		"inf,4,1,0\n4,inf,3,2\n1,3,inf,6\n0,2,6,inf\n": "diagonal as absent",
		"nan,4,1,0\n4,nan,3,2\n1,3,nan,6\n0,2,6,nan\n": "diagonal as absent",
		",4,1,0\n4,,3,2\n1,3,,6\n0,2,6,\n":             "diagonal as absent",
		"0,4,1,0\n0,0,3,2\n0,0,0,6\n0,0,0,0\n":         "mirrored",
		"0,NA,NA,NA\n4,0,NA,NA\n1,3,0,NA\n0,2,6,0\n":   "mirrored",
		"0,8,1,0\n0,0,3,1\n1,3,0,6\n0,3,6,0\n":         "by up to 8, so the two were averaged",
		"0,4,1,-2\n4,0,3,2\n1,3,0,6\n-2,2,6,0\n":       "negative for 1 pair.",
	} {
		if notes, got := runText(t, p, content); !strings.Contains(notes, note) || !mat.EqualApprox(got.Coords, want.Coords, 1e-9) {
			t.Errorf("%q gives %v, want %v, with the notes %s", content, got.Coords, want.Coords, notes)
		}
	}
}
