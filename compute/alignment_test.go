package compute_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

func eachAlignment(t *testing.T, test func(t *testing.T, m compute.Method)) {
	for _, m := range []compute.Method{compute.LLE, compute.LTSA, compute.Hessian, compute.MLLE} {
		t.Run(string(m), func(t *testing.T) { test(t, m) })
	}
}

// turnedInto returns x turned, with no change of shape, into a space of more columns.
func turnedInto(x *mat.Dense, columns int) *mat.Dense {
	var qr mat.QR
	qr.Factorize(rowsOf(columns, func(_ int, r *rand.Rand) []float64 {
		row := make([]float64, columns)
		for i := range row {
			row[i] = r.NormFloat64()
		}
		return row
	}))
	var rotation, turned mat.Dense
	qr.QTo(&rotation)
	turned.Mul(x, rotation.Slice(0, x.RawMatrix().Cols, 0, columns))
	return &turned
}

// Few columns, many columns and a distance matrix each take their own route to a neighbourhood's algebra.
func TestAlignmentSeesOnlyDistances(t *testing.T) {
	const n = 400
	x := sheet(n)
	distances := mat.NewDense(n, n, nil)
	distances.Apply(func(i, j int, _ float64) float64 { return floats.Distance(x.RawRowView(i), x.RawRowView(j), 2) }, distances)
	eachAlignment(t, func(t *testing.T, m compute.Method) {
		o := compute.Options{Method: m, K: 12}
		want := embed(t, x, o).Coords
		assertClose(t, embed(t, turnedInto(x, 40), o).Coords, want, 1e-5)
		assertClose(t, embedWith(t, distances, compute.Config{Metric: compute.Precomputed}, o).Coords, want, 1e-5)
	})
}

func TestTangentMethodsRecoverAFlatExactly(t *testing.T) {
	for dims := 1; dims <= 3; dims++ {
		flat := rowsOf(500, func(_ int, r *rand.Rand) []float64 {
			return []float64{r.Float64(), 2 * r.Float64(), 3 * r.Float64()}[:dims]
		})
		var svd mat.SVD
		var whitened mat.Dense
		svd.Factorize(centredUnit(flat), mat.SVDThin)
		svd.UTo(&whitened)
		for _, m := range []compute.Method{compute.LTSA, compute.Hessian} {
			assertClose(t, embed(t, turnedInto(flat, 5), compute.Options{Method: m, K: 20, Dims: dims}).Coords, &whitened, 1e-5)
		}
	}
}

func TestTangentMethodsAreNotDrawnToAnOutlier(t *testing.T) {
	const n = 500
	x := sheet(n)
	for _, m := range []compute.Method{compute.LTSA, compute.Hessian} {
		o := compute.Options{Method: m, K: 12}
		withOutlier := embed(t, stacked(x, mat.NewDense(1, 3, []float64{50, 1, 0})), o)
		assertClose(t, rowRange(withOutlier.Coords, 0, n), embed(t, x, o).Coords, 0.05)
	}
}

func TestAlignmentNamesTheLeastK(t *testing.T) {
	for m, least := range map[compute.Method]int{compute.LTSA: 4, compute.Hessian: 6, compute.MLLE: 3} {
		_, err := compute.Embed(t.Context(), sheet(100), compute.Options{Method: m, K: least - 1})
		if err == nil || !strings.Contains(err.Error(), "needs k of at least") {
			t.Errorf("%s at k = %d: error %v", m, least-1, err)
		}
		embed(t, sheet(100), compute.Options{Method: m, K: least, Independent: true})
	}
}

func TestNoDigitTakesATangentCoordinateByDefault(t *testing.T) {
	for name, n := range map[string]int{"mnist": 500, "mnist-ones": 1000} {
		for _, m := range []compute.Method{compute.LTSA, compute.Hessian} {
			y := embed(t, generate(t, name, 0, n, 1).X, compute.Options{Method: m}).Coords
			most := max(mat.Max(y), -mat.Min(y))
			if share := most * most / float64(n); share > 0.1 { // coordinates have unit variance
				t.Errorf("%s on %s: one row holds %.2f of a coordinate", m, name, share)
			}
		}
	}
}

// Rows with more columns than there are rows take their patches from the products of all rows, unless a tight cluster would lose its digits there.
func TestAlignmentIgnoresFurtherDimensions(t *testing.T) {
	const n, columns = 200, 700
	narrow := solid(n, 3, 3, 1)
	for i := range n / 4 {
		floats.Scale(1e-7, narrow.RawRowView(i))
		floats.Add(narrow.RawRowView(i), narrow.RawRowView(n-1))
	}
	var turn mat.QR
	var axes, wide mat.Dense
	turn.Factorize(solid(columns, 3, 3, 2))
	turn.QTo(&axes)
	for _, x := range []*mat.Dense{solid(n, 3, 3, 1), narrow} {
		wide.Mul(x, axes.Slice(0, columns, 0, 3).T())
		for _, m := range []compute.Method{compute.LLE, compute.LTSA, compute.Hessian, compute.MLLE} {
			o := compute.Options{Method: m, K: 60}
			assertClose(t, embed(t, &wide, o).Coords, embed(t, x, o).Coords, 1e-4)
		}
	}
}
