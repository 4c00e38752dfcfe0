package compute_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// A recipe needs no eigenvalues, placer or estimate, and may show its positions as it goes.
func TestTheSmallestRecipeIsAWholeMethod(t *testing.T) {
	table := method.Recipes
	t.Cleanup(func() { method.Recipes = table })
	method.Recipes = append(slices.Clip(table), method.Recipe{
		Name: "leading", Title: "Leading columns", Parameters: method.Parameters[:1],
		Fit: func(_ context.Context, job *method.Job) (*method.Fit, error) {
			coords := mat.DenseCopyOf(job.Problem.X.Slice(0, job.Len(), 0, job.Dims))
			job.Show(coords)
			return &method.Fit{Coords: coords}, nil
		},
	})
	x := mat.NewDense(6, 3, []float64{1, 1, 9, 1, 1, 9, 3, 1, 9, math.NaN(), 0, 0, 1, 3, 9, 3, 3, 9})
	var shown *mat.Dense
	ctx := compute.WithPositions(t.Context(), func(coords *mat.Dense) { shown = coords })
	e, err := compute.Embed(ctx, x, compute.Options{Method: "leading"})
	if err != nil {
		t.Fatal(err)
	}
	for _, coords := range []*mat.Dense{shown, e.Coords} {
		if !slices.Equal(coords.RawRowView(1), []float64{1, 1}) || !math.IsNaN(coords.At(3, 0)) || coords.At(4, 1) != 3 {
			t.Errorf("the coordinates are %v", mat.Formatted(coords))
		}
	}
	if e.Eigenvalues != nil || !e.Converged || slices.ContainsFunc(diagnose(t, e), compute.Finding.IsFault) {
		t.Errorf("eigenvalues %v, converged %t, findings %v", e.Eigenvalues, e.Converged, diagnose(t, e))
	}
	centre := mat.NewDense(1, 3, []float64{2, 2, 9})
	if placed := project(t, e, centre); !mat.EqualApprox(placed, centre.Slice(0, 1, 0, 2), 1e-9) {
		t.Errorf("the centre of the square went to %v", mat.Formatted(placed))
	}
}
