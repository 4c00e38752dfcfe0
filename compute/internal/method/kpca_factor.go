package method

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// mayBeLowRank says whether a thin factor of the kernel is worth trying. A GPU
// that is in use makes the whole matrix instead, while that is an option.
func (job *Job) mayBeLowRank() bool {
	const fewColumns = 16
	return job.Problem.Metric == backend.Euclidean && job.Problem.Columns() <= fewColumns && job.Landmarks == 0 &&
		(job.Backend.Name() == "cpu" || job.approximate(job.Len()))
}

// lowRankKernelPCA is PCA on a pivoted Cholesky factor of the kernel (Fine and
// Scheinberg 2001). The factor's error is bounded by the trace that it leaves,
// and the fit is nil unless that is negligible beside the gap in the spectrum.
func lowRankKernelPCA(ctx context.Context, job *Job) (*Fit, error) {
	const firstTarget, gapShare = 1e-5, 2e-4
	n := job.Len()
	limit := min(200, int(2*math.Sqrt(float64(n))))
	if limit <= job.Dims+1 || memory.Check("", 2*8*int64(n)*int64(limit)) != nil {
		return nil, nil
	}
	f := &kernelFactor{job: job, left: ones(n), stage: progress.Start(ctx, "factoring the kernel", limit)}
	if err := f.grow(ctx); err != nil {
		return nil, err
	}
	variance := f.trace()
	for target := firstTarget * variance; ; {
		for f.trace() > target || len(f.columns) <= job.Dims+1 {
			// The trace falls about geometrically, so a slow start will not get there.
			rank := len(f.columns)
			hopeless := rank >= 16 && f.trace() > variance*math.Pow(target/variance, float64(rank)/float64(limit))
			if hopeless || rank == limit || floats.Max(f.left) < 1e-14 {
				return nil, nil
			}
			if err := f.grow(ctx); err != nil {
				return nil, err
			}
		}
		rows, err := transposed(ctx, f.columns)
		if err != nil {
			return nil, err
		}
		features := &Fit{Coords: rows, Converged: true, Place: f.placer()}
		fit, err := principalAxes(ctx, features, job.Problem.Mass, job.Dims+1)
		if err != nil {
			return nil, err
		}
		if target = gapShare * (fit.Values[job.Dims-1] - fit.Values[job.Dims]); f.trace() <= target {
			if job.approximate(n) {
				fit.Approximation = fmt.Sprintf("a factor of the kernel with rank %d, which is as accurate as the exact method", len(f.columns))
			}
			return fit.leading(job.Dims), nil
		}
	}
}

// kernelFactor holds the columns of L, where LLᵀ approaches the kernel from below.
type kernelFactor struct {
	job     *Job
	pivots  []pivot
	columns [][]float64
	left    []float64 // It is the diagonal of K − LLᵀ.
	stage   *progress.Stage
}

// pivot is a row of the data with its row of L.
type pivot struct {
	point, factor []float64
}

func (f *kernelFactor) trace() float64 { return floats.Dot(f.left, f.job.Problem.Mass) }

// grow adds the column of the row that L explains least.
func (f *kernelFactor) grow(ctx context.Context) error {
	row := floats.MaxIdx(f.left)
	p := pivot{point: f.job.Problem.X.RawRowView(row)}
	for _, column := range f.columns {
		p.factor = append(p.factor, column[row])
	}
	p.factor = append(p.factor, math.Sqrt(f.left[row]))
	column, err := p.column(ctx, f.job.Problem.X, gaussian(f.job.Sigma2), f.columns)
	for i, v := range column {
		f.left[i] = max(0, f.left[i]-v*v)
	}
	f.pivots, f.columns = append(f.pivots, p), append(f.columns, column)
	f.stage.Add(1)
	return err
}

// column returns the pivot's column of L for the rows of x, given the earlier ones.
func (p pivot) column(ctx context.Context, x *mat.Dense, kernel backend.Entry, earlier [][]float64) ([]float64, error) {
	points := backend.Points{X: x}
	column := make([]float64, points.Len())
	return column, parallel.For(ctx, len(column), rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			column[i] = kernel.At(points.Distance(p.point, i))
		}
		for k, other := range earlier {
			floats.AddScaled(column[lo:hi], -p.factor[k], other[lo:hi])
		}
		floats.Scale(1/p.factor[len(earlier)], column[lo:hi])
	})
}

// placer returns new points' rows of L.
func (f *kernelFactor) placer() Placer {
	pivots, kernel := f.pivots, gaussian(f.job.Sigma2)
	return func(ctx context.Context, _ backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		var columns [][]float64
		for _, p := range pivots {
			column, err := p.column(ctx, queries, kernel, columns)
			if err != nil {
				return nil, err
			}
			columns = append(columns, column)
		}
		return transposed(ctx, columns)
	}
}

func transposed(ctx context.Context, columns [][]float64) (*mat.Dense, error) {
	return dense.Build(ctx, len(columns[0]), len(columns), func(i int, row []float64) {
		for j, column := range columns {
			row[j] = column[i]
		}
	})
}
