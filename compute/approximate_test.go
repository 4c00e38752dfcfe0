package compute_test

import (
	"context"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

// solid returns n rows of a Gaussian with unequal axes, turned into some columns.
func solid(n, dims, columns int, seed uint64) *mat.Dense {
	draw := func(rows, columns int, seed uint64, scale func(j int) float64) *mat.Dense {
		random, m := rand.New(rand.NewPCG(seed, 7)), mat.NewDense(rows, columns, nil)
		m.Apply(func(_, j int, _ float64) float64 { return scale(j) * random.NormFloat64() }, m)
		return m
	}
	var x mat.Dense
	x.Mul(draw(n, dims, seed, func(j int) float64 { return 1 + 2/float64(j+1) }), draw(dims, columns, 0, func(int) float64 { return 1 }))
	return &x
}

func TestApproximateNeighbors(t *testing.T) {
	x := solid(21_000, 8, 120, 1)
	solve := func(d *compute.Data, o compute.Options) *compute.Embedding {
		t.Helper()
		o.Method = compute.Laplacian
		e, err := d.Embed(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	fresh := func() *compute.Data {
		d, err := compute.Prepare(t.Context(), x, compute.Config{})
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	d := fresh()
	quick, exact := solve(d, compute.Options{K: 12}), solve(d, compute.Options{K: 12, Exact: true})
	if quick.Recall < 0.99 || !strings.Contains(quick.Approximation, "recall") || exact.Recall != 0 || exact.Approximation != "" {
		t.Errorf("by default %g and %q; if exact, %g and %q", quick.Recall, quick.Approximation, exact.Recall, exact.Approximation)
	}
	found, g := 0, quick.Graph()
	exact.Graph().DoNonZero(func(i, j int, length float64) {
		if g.At(i, j) == length {
			found++
		}
	})
	if edges := exact.Graph().NNZ(); found == edges || 100*found < 99*edges {
		t.Errorf("%d of the %d true edges were found", found, edges)
	}
	if again := solve(d, compute.Options{K: 12, Dims: 1}); again.Recall != quick.Recall {
		t.Errorf("a kept graph has a recall of %g, not %g", again.Recall, quick.Recall)
	}

	d = fresh()
	solve(d, compute.Options{K: 30})
	solve(d, compute.Options{K: 12, Exact: true})
	if !mat.Equal(solve(d, compute.Options{K: 12}).Coords, quick.Coords) {
		t.Error("earlier searches changed the embedding")
	}
}

func TestAlignmentTakesLandmarksOnASolidOnly(t *testing.T) {
	const n = 12_000
	x := solid(n, 8, 8, 1)
	e := embed(t, x, compute.Options{Method: compute.LLE, K: 24})
	if !strings.Contains(e.Approximation, "landmarks") {
		t.Fatalf("the approximation is %q", e.Approximation)
	}
	var covariance mat.Dense
	covariance.Mul(e.Coords.T(), e.Coords)
	if !mat.EqualApprox(&covariance, mat.NewDiagDense(2, []float64{n, n}), 1e-6) {
		t.Errorf("the sums of squares are\n%v", mat.Formatted(&covariance))
	}
	// LLE's weights rebuild any linear function of a flat solid, so its coordinates are close to such.
	var slopes, fitted mat.Dense
	if err := slopes.Solve(x, e.Coords); err != nil {
		t.Fatal(err)
	}
	fitted.Mul(x, &slopes)
	assertClose(t, e.Coords, &fitted, 0.2)

	var moved mat.Dense
	moved.Scale(1+1e-9, x.Slice(0, 100, 0, 8))
	if placed, err := e.Project(t.Context(), &moved); err != nil || !mat.EqualApprox(placed, e.Coords.Slice(0, 100, 0, 2), 1e-6) {
		t.Errorf("new points do not land beside their rows (%v)", err)
	}
	if flat := embed(t, solid(21_000, 2, 3, 1), compute.Options{Method: compute.LTSA, K: 12}); flat.Approximation != "" {
		t.Errorf("a sheet got %q", flat.Approximation)
	}
}

func TestFurtherCoordinatesKeepIsomapsLandmarks(t *testing.T) {
	e := embed(t, solid(21_000, 2, 3, 1), compute.Options{K: 8})
	more, err := e.Extended(t.Context(), 50)
	if err != nil {
		t.Fatal(err)
	}
	if _, dims := more.Coords.Dims(); dims != 50 || more.Approximation != e.Approximation {
		t.Errorf("%d coordinates come from %s, and two from %s", dims, more.Approximation, e.Approximation)
	}
}

func TestExpectingADiagnosisChangesNothing(t *testing.T) {
	x, o := generate(t, "noise", 1, 1500, 1).X, compute.Options{Method: compute.Isomap, K: 16}
	var findings [2][]compute.Finding
	for i, ctx := range []context.Context{t.Context(), compute.ExpectDiagnosis(t.Context())} {
		e, err := compute.Embed(ctx, x, o)
		if err == nil {
			findings[i], err = e.Diagnose(ctx)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(findings[0]) == 0 || !reflect.DeepEqual(findings[0], findings[1]) {
		t.Errorf("the findings were\n%v\nand are\n%v", findings[0], findings[1])
	}
}
