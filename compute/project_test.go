package compute_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

func project(t *testing.T, e *compute.Embedding, x mat.Matrix) *mat.Dense {
	t.Helper()
	placed, err := e.Project(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	return placed
}

func TestTrainingRowsLandOnTheirCoordinates(t *testing.T) {
	x := stacked(sheet(300), mapped(sheet(200), func(v float64) float64 { return v + 100 }))
	eachMethod(t, func(t *testing.T, m compute.Method) {
		e := embed(t, x, compute.Options{Method: m, T: 2})
		if !mat.Equal(project(t, e, x), e.Coords) {
			t.Error("training rows moved")
		}
		// Rows beside them take the general route, and must come out beside them.
		var moved mat.Dense
		moved.Sub(project(t, e, mapped(x, func(v float64) float64 { return v + 1e-7 })), e.Coords)
		limit := map[compute.Method]float64{compute.PCA: bound, compute.KernelPCA: bound, compute.Isomap: 0.01, compute.Diffusion: bound}[m]
		if limit == 0 {
			limit = 0.03
		}
		if share := moved.Norm(2) / e.Coords.Norm(2); !(share < limit) {
			t.Errorf("rows beside the training rows are off by %.2g", share)
		}
	})
}

func TestHeldOutRollScoresLikeTheTrainingRoll(t *testing.T) {
	train, held := generate(t, "noise", 0, 3500, 1), generate(t, "noise", 0, 1500, 101)
	eachMethod(t, func(t *testing.T, m compute.Method) {
		e := embed(t, train.X, compute.Options{Method: m})
		want, _ := quality.Regression(e.Coords, train.Target)
		got, _ := quality.Regression(project(t, e, held.X), held.Target)
		if !(math.Abs(got/want-1) <= 0.1) {
			t.Errorf("Q_reg is %.3f for new points and %.3f for the fitted ones", got, want)
		}
	})
}

func TestLandmarksComeCloseAndSaySo(t *testing.T) {
	x := sheet(3000)
	padded := mat.NewDense(3000, 20, nil)
	padded.Copy(x)
	for _, o := range []compute.Options{
		{Method: compute.Isomap, K: 10},
		{Method: compute.KernelPCA, Sigma2: 1},
		{Method: compute.Diffusion, Sigma2: 1},
		{Method: compute.Diffusion, Sigma2: 0.02, Alpha: 1},
	} {
		t.Run(string(o.Method), func(t *testing.T) {
			exact := embed(t, padded, o)
			o.Landmarks = 500
			e := embed(t, padded, o)
			assertClose(t, e.Coords, exact.Coords, 0.1)
			if exact.Approximation != "" || e.Approximation != "500 landmarks among 3000 rows" {
				t.Errorf("approximations %q and %q", exact.Approximation, e.Approximation)
			}
			assertClose(t, project(t, e, mapped(padded, func(v float64) float64 { return v + 1e-7 })), e.Coords, 0.01)
		})
	}
}

func TestThinKernelFactorMatchesTheWholeMatrix(t *testing.T) {
	x := generate(t, "noise", 0, 3000, 1).X
	padded := mat.NewDense(3000, 20, nil) // too wide for a factor to be tried
	padded.Copy(x)
	o := compute.Options{Method: compute.KernelPCA, Sigma2: 900}
	assertClose(t, embed(t, x, o).Coords, embed(t, padded, o).Coords, bound/10)
}

func TestLargeDataApproximatesAndSaysSo(t *testing.T) {
	roll := generate(t, "noise", 0, 21_000, 1)
	for _, o := range []compute.Options{{Method: compute.Isomap}, {Method: compute.KernelPCA}, {Method: compute.Diffusion, Sigma2: 3}} {
		e := embed(t, roll.X, o)
		if e.Approximation == "" || !e.Converged {
			t.Errorf("%s: approximation %q, converged %t", o.Method, e.Approximation, e.Converged)
		}
		if qreg, _ := quality.Regression(e.Coords, roll.Target); o.Method == compute.Isomap && qreg > 0.36 {
			t.Errorf("landmark Isomap's Q_reg is %.3f, and the floor's 0.34", qreg)
		}
	}
}

func TestAKernelsFactorServesRowsThatItsSampleMissed(t *testing.T) {
	const n = 16_100
	x := sheet(n)
	for i := range 12 {
		x.SetRow(1000*i, []float64{9 * math.Cos(float64(i)), float64(i), 9 * math.Sin(float64(i))})
	}
	padded := mat.NewDense(n, 17, nil) // This is too wide for a factor to be tried.
	padded.Copy(x)
	o := compute.Options{Method: compute.KernelPCA, Sigma2: 2}
	assertClose(t, embed(t, x, o).Coords, embed(t, padded, o).Coords, 1e-4)
}
