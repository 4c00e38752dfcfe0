package compute_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

func TestInspectionSeesThroughRepeatedAndMissingRows(t *testing.T) {
	const unit = 1e9
	x := mapped(sheet(200), func(v float64) float64 { return unit * v })
	x.SetRow(1, x.RawRowView(0))
	x.Set(2, 1, math.NaN())
	d, err := compute.Prepare(t.Context(), x, compute.Config{})
	if err != nil {
		t.Fatal(err)
	}
	e, err := d.Embed(t.Context(), compute.Options{K: 8})
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := d.Pairs(t.Context(), e.Coords, e.Graph())
	if err != nil || pairs.Total != 198 || !slices.Equal(pairs.Rows[:2], []int{0, 3}) {
		t.Fatalf("pairs %+v, error %v", pairs, err)
	}
	rows, length, direct, err := e.Path(t.Context(), 1, 3)
	if err != nil {
		t.Fatal(err)
	}
	if len(rows) < 2 || rows[0] != 0 || rows[len(rows)-1] != 3 || direct != pairs.Direct.At(0, 1) || math.Abs(length/pairs.Geodesic.At(0, 1)-1) > 1e-5 {
		t.Errorf("path %v is %g long (direct %g), but the pairs say %g (%g)", rows, length, direct, pairs.Geodesic.At(0, 1), pairs.Direct.At(0, 1))
	}
	if rows, _, _, err := e.Path(t.Context(), 2, 3); err != nil || rows != nil {
		t.Errorf("a missing row has the path %v", rows)
	}
	// Another tool may have placed the missing row.
	foreign := mat.DenseCopyOf(e.Coords)
	foreign.SetRow(2, foreign.RawRowView(0))
	near, err := d.Neighborhood(t.Context(), foreign, 0)
	if err != nil || near.Input[0].Row != 1 || near.Embedded[1].Row == 2 {
		t.Errorf("neighbourhood %+v, error %v", near, err)
	}
	if dims, err := d.IntrinsicDimension(t.Context()); err != nil || math.Abs(dims-2) > 0.2 {
		t.Errorf("a sheet has dimension %v, error %v", dims, err)
	}
}

func TestExtendedBeginsWithTheSameCoordinates(t *testing.T) {
	eachSpectralMethod(t, func(t *testing.T, m compute.Method) {
		e := embed(t, sheet(200), compute.Options{Method: m})
		more, err := e.Extended(t.Context(), 6)
		if err != nil {
			t.Fatal(err)
		}
		want := 6
		switch m {
		case compute.PCA:
			want = 3
		case compute.LTSA, compute.Hessian, compute.MLLE:
			want = 2
		}
		if len(more.Eigenvalues) != want {
			t.Errorf("%d eigenvalues, want %d", len(more.Eigenvalues), want)
		}
		assertClose(t, more.Coords.Slice(0, 200, 0, 2), e.Coords, bound)
	})
}

func TestFurtherCoordinatesOfManyRowsMatchAFullSolve(t *testing.T) {
	d, err := compute.Prepare(t.Context(), sheet(200_001), compute.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for m, limit := range map[compute.Method]float64{compute.LLE: 1e-6, compute.Laplacian: 0.02} {
		e, err := d.Embed(t.Context(), compute.Options{Method: m, K: 8})
		if err != nil {
			t.Fatal(err)
		}
		got, errGot := e.Extended(t.Context(), 5)
		want, errWant := d.Embed(t.Context(), e.Options.With("dims", 5))
		if err := cmp.Or(errGot, errWant); err != nil {
			t.Fatal(err)
		}
		for j, value := range want.Eigenvalues {
			assertClose(t, got.Coords.ColView(j), want.Coords.ColView(j), limit)
			if math.Abs(got.Eigenvalues[j]/value-1) > 2e-3 {
				t.Errorf("%s: eigenvalue %d is %g, want %g", m, j+1, got.Eigenvalues[j], value)
			}
		}
		assertClose(t, e.Coords, want.Coords.Slice(0, 200_001, 0, 2), 1e-3)
	}
}
