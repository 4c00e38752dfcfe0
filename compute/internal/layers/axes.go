package layers

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// mostAxes is the number of principal axes among which a view is sought.
const mostAxes = 8

// ranger locates rows by their squared distances to a few beacon rows. Those
// are linear in position, and a matrix of distances has them too.
type ranger struct {
	backend.Points
	beacons []int
}

func newRanger(p backend.Points) ranger {
	if p.Metric != backend.Precomputed {
		p.Metric = backend.Euclidean
	}
	return ranger{p, pick.Sample(p.Len(), 2*mostAxes)}
}

// locate returns, for each of the rows, its squared distances times weights.
func (r ranger) locate(ctx context.Context, rows []int, weights *mat.Dense) (*mat.Dense, error) {
	y := mat.NewDense(len(rows), weights.RawMatrix().Cols, nil)
	return y, parallel.For(ctx, len(rows), 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, to := r.X.RawRowView(rows[i]), y.RawRowView(i)
			for at, beacon := range r.beacons {
				d := r.Distance(from, beacon)
				floats.AddScaled(to, d*d, weights.RawRowView(at))
			}
		}
	})
}

// principal returns the weights that locate rows along the sample's principal
// axes, in the data's own lengths (de Silva and Tenenbaum 2004), and the sample's
// spread along each. It returns nil for data on a line.
func (r ranger) principal(ctx context.Context, sample []int) (weights *mat.Dense, spreads []float64, err error) {
	n := len(r.beacons)
	centring := mat.NewDense(n, n, nil)
	floats.AddConst(-1/float64(n), centring.RawMatrix().Data)
	for i := range n {
		centring.Set(i, i, 1-1/float64(n))
	}
	squares, err := r.locate(ctx, r.beacons, centring)
	if err != nil {
		return nil, nil, err
	}
	var inner mat.Dense
	inner.Mul(centring, squares)
	inner.Scale(-0.5, &inner)
	axes, roots := leadingAxes(mat.NewSymDense(n, inner.RawMatrix().Data))
	if axes == nil {
		return nil, nil, nil
	}
	axes.Apply(func(_, j int, v float64) float64 { return -0.5 * v / roots[j] }, axes)

	y, err := r.locate(ctx, sample, axes)
	if err != nil {
		return nil, nil, err
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, y, nil)
	turn, spreads := leadingAxes(&covariance)
	if turn == nil {
		return nil, nil, nil
	}
	weights = new(mat.Dense)
	weights.Mul(axes, turn)
	return weights, spreads, nil
}

// leadingAxes returns the eigenvectors that are not lost in rounding, as columns,
// and the roots of their eigenvalues. It returns nil if they are fewer than two.
func leadingAxes(a *mat.SymDense) (axes *mat.Dense, roots []float64) {
	const negligible = 1e-8
	var eigen mat.EigenSym
	if !eigen.Factorize(a, true) {
		return nil, nil
	}
	values, n := eigen.Values(nil), a.SymmetricDim()
	for j := n - 1; j >= max(0, n-mostAxes) && values[j] > negligible*values[n-1]; j-- {
		roots = append(roots, math.Sqrt(values[j]))
	}
	if len(roots) < 2 {
		return nil, nil
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	axes = mat.NewDense(n, len(roots), nil)
	axes.Apply(func(i, j int, _ float64) float64 { return vectors.At(i, n-1-j) }, axes)
	return axes, roots
}
