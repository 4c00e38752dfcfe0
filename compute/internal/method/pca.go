package method

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/eigen"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

var pcaRecipe = Recipe{
	Name:       "pca",
	Title:      "PCA",
	Summary:    "Projects on the straight axes of most variance.",
	Parameters: []Parameter{dimsParameter},
	Fit:        pca,
	Isometric:  true,
	Linear:     true,
	mostDims: func(p *Problem) int {
		if p.Metric == backend.Euclidean {
			return p.Columns()
		}
		return p.Len()
	},
}

// pca projects on the leading principal axes (Pearson 1901); its values are the
// variances along them. Under any other metric it is classical scaling.
func pca(ctx context.Context, job *Job) (fit *Fit, err error) {
	if job.Metric == backend.Euclidean {
		asGiven := func(_ context.Context, _ backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
			return queries, nil
		}
		fit, err = principalAxes(ctx, &Fit{Coords: job.X, Converged: true, Place: asGiven}, job.Mass, job.Dims)
	} else {
		fit, err = scalePairs(ctx, job, backend.Entry{Form: backend.Squared}, squaredToInner)
	}
	if err != nil {
		return nil, err
	}
	floats.Scale(1/(floats.Sum(job.Mass)-1), fit.Values)
	return fit, nil
}

// principalAxes centres a fit and turns it to its dims axes of most variance.
// The new values are the sums of squares along them.
func principalAxes(ctx context.Context, fit *Fit, mass []float64, dims int) (*Fit, error) {
	scatter, err := cpu.Covariance(ctx, repeatRows(fit.Coords, mass), dims)
	if err != nil {
		return nil, err
	}
	axes, err := eigen.Largest(ctx, scatter, eigen.Settings{Count: min(dims, scatter.Size())})
	if err != nil {
		return nil, err
	}
	const float64Noise = 1e-16
	dropNoise(axes.Values, float64Noise)
	project, place := projector(scatter.Mean(), axes, dims), fit.Place
	turned := &Fit{
		Values:        append(axes.Values, make([]float64, dims-len(axes.Values))...),
		Residual:      max(fit.Residual, residual(axes)),
		Converged:     fit.Converged && axes.Converged,
		Approximation: fit.Approximation,
		Geodesics:     fit.Geodesics,
		Place: func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
			placed, err := place(ctx, b, queries)
			if err != nil {
				return nil, err
			}
			return project(ctx, placed)
		},
	}
	turned.Coords, err = project(ctx, fit.Coords)
	return turned, err
}

// projector returns a function that centres rows and gives their coordinates
// along the axes: zero along those with no variance, and beyond the last.
func projector(mean []float64, axes *eigen.Result, dims int) func(context.Context, *mat.Dense) (*mat.Dense, error) {
	const few = 12 // rows at a time
	columns := len(mean)
	basis, live := simd.Columns{Data: slices.Concat(axes.Vectors...), Stride: columns}, 0
	for live < len(axes.Values) && axes.Values[live] > 0 {
		live++
	}
	return func(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
		y := simd.Columns{Data: huge.Make[float64](rowCount(x) * dims), Stride: dims}
		newRows := func() simd.Columns { return simd.Columns{Data: make([]float64, few*columns), Stride: columns} }
		return mat.NewDense(rowCount(x), dims, y.Data), parallel.ForWith(ctx, rowCount(x), 20*few, newRows, func(centred simd.Columns, lo, hi int) {
			for first := lo; first < hi; first += few {
				count := min(few, hi-first)
				for i := range count {
					floats.SubTo(centred.Column(i, columns), x.RawRowView(first+i), mean)
				}
				simd.InnerProducts(y.From(0, first), basis, centred, live, count, columns)
			}
		})
	}
}

// repeatRows returns x with each row as many times as its mass.
func repeatRows(x *mat.Dense, mass []float64) *mat.Dense {
	total := int(floats.Sum(mass))
	if total == len(mass) {
		return x
	}
	columns := x.RawMatrix().Cols
	data := make([]float64, 0, total*columns)
	for i, m := range mass {
		for range int(m) {
			data = append(data, x.RawRowView(i)...)
		}
	}
	return mat.NewDense(total, columns, data)
}
