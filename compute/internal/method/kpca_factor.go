package method

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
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
//
// Large data takes its pivots from a sample, and then also from the rows that those serve worst.
func lowRankKernelPCA(ctx context.Context, job *Job) (*Fit, error) {
	const sampled, rounds = 8000, 3
	n := job.Len()
	limit := min(200, int(2*math.Sqrt(float64(n))))
	if limit <= job.Dims+1 || memory.Check("", 2*8*int64(n)*int64(limit)) != nil {
		return nil, nil
	}
	candidates, share := pick.All(n), gapShare
	if n > 2*sampled {
		candidates, share = pick.Sample(n, sampled), gapShare/2
	}
	for range rounds {
		f := &kernelFactor{kernel: gaussian(job.Sigma2), problem: job.Problem.Subset(candidates), left: ones(len(candidates))}
		fit, err := f.growToFit(ctx, job.Dims, limit, share)
		if fit == nil {
			return nil, err
		}
		if len(candidates) < n {
			if fit, err = f.fitAll(ctx, job.Problem, job.Dims); err != nil {
				return nil, err
			}
		}
		if f.trace() <= gapShare*lastGap(fit) {
			if job.approximate(n) {
				fit.Approximation = fmt.Sprintf("a factor of the kernel with rank %d, which is as accurate as the exact method", len(f.pivots))
			}
			return fit.leading(job.Dims), nil
		}
		worst := pick.All(n)
		floats.Argsort(f.left, worst)
		candidates = slices.Compact(slices.Sorted(slices.Values(append(candidates, worst[n-sampled/8:]...))))
	}
	return nil, nil
}

// gapShare is the share of the gap after the last eigenvalue that the factor may leave unexplained.
const gapShare = 2e-4

func lastGap(fit *Fit) float64 { return fit.Values[len(fit.Values)-2] - fit.Values[len(fit.Values)-1] }

// kernelFactor holds the columns of L, where LLᵀ approaches the kernel of a problem from below.
type kernelFactor struct {
	kernel  backend.Entry
	problem *Problem
	pivots  []pivot
	columns []float64 // They lie end to end.
	left    []float64 // It is the diagonal of K − LLᵀ.
}

// pivot is a row of the data with its row of L.
type pivot struct {
	point, factor []float64
}

func (f *kernelFactor) trace() float64 { return floats.Dot(f.left, f.problem.Mass) }

// growToFit adds up to limit columns, until their trace leaves at most some share of the gap after
// dims axes. It returns the fit with one axis more, or nil if the columns run out.
func (f *kernelFactor) growToFit(ctx context.Context, dims, limit int, share float64) (*Fit, error) {
	const firstTarget = 1e-5
	f.grow()
	variance := f.trace()
	for target := firstTarget * variance; ; {
		for f.trace() > target || len(f.pivots) <= dims+1 {
			// The trace falls about geometrically, so a slow start will not get there.
			rank := len(f.pivots)
			hopeless := rank >= 16 && f.trace() > variance*math.Pow(target/variance, float64(rank)/float64(limit))
			if hopeless || rank == limit || floats.Max(f.left) < 1e-14 || ctx.Err() != nil {
				return nil, ctx.Err()
			}
			f.grow()
		}
		fit, err := f.fitAll(ctx, f.problem, dims)
		if err != nil {
			return nil, err
		}
		if target = share * lastGap(fit); f.trace() <= target {
			return fit, nil
		}
	}
}

// grow adds the column of the row that L explains least.
func (f *kernelFactor) grow() {
	n, row := len(f.left), floats.MaxIdx(f.left)
	p := pivot{point: f.problem.X.RawRowView(row)}
	for column := range slices.Chunk(f.columns, n) {
		p.factor = append(p.factor, column[row])
	}
	p.factor = append(p.factor, math.Sqrt(f.left[row]))
	f.pivots, f.columns = append(f.pivots, p), append(f.columns, make([]float64, n)...)
	p.fill(f.columns, f.problem.X, f.kernel)
	for i, v := range f.columns[len(f.columns)-n:] {
		f.left[i] = max(0, f.left[i]-v*v)
	}
}

// fill writes the pivot's column of L for the rows of x, after the earlier ones in columns.
func (p pivot) fill(columns []float64, x *mat.Dense, kernel backend.Entry) {
	points, rank := backend.Points{X: x}, len(p.factor)-1
	n := points.Len()
	l := simd.Columns{Data: columns, Stride: n}
	column := l.Column(rank, n)
	for i := range column {
		column[i] = kernel.At(points.Distance(p.point, i))
	}
	simd.SubtractProduct(l.From(0, rank), l, simd.Columns{Data: p.factor, Stride: 1}, n, 1, rank)
	floats.Scale(1/p.factor[rank], column)
}

// fitAll returns dims axes of a problem's rows of L, and one more. The factor's trace is that problem's from then on.
func (f *kernelFactor) fitAll(ctx context.Context, p *Problem, dims int) (*Fit, error) {
	place := factorPlacer(f.pivots, f.kernel)
	rows, err := place(ctx, nil, p.X)
	if err != nil {
		return nil, err
	}
	if p != f.problem {
		f.problem, f.left = p, make([]float64, p.Len())
		for i := range f.left {
			f.left[i] = max(0, 1-floats.Dot(rows.RawRowView(i), rows.RawRowView(i)))
		}
	}
	return principalAxes(ctx, &Fit{Coords: rows, Converged: true, Place: place}, p.Mass, dims+1)
}

// factorPlacer returns points' rows of L. It takes so few at a time that their columns stay in the cache.
func factorPlacer(pivots []pivot, kernel backend.Entry) Placer {
	const few = 120
	return func(ctx context.Context, _ backend.Backend, x *mat.Dense) (*mat.Dense, error) {
		n, width := x.Dims()
		rows := mat.NewDense(n, len(pivots), huge.Make[float64](n*len(pivots)))
		stage := progress.Start(ctx, "factoring the kernel", n)
		newColumns := func() []float64 { return make([]float64, few*len(pivots)) }
		return rows, parallel.ForWith(ctx, n, few, newColumns, func(columns []float64, lo, hi int) {
			some := x.Slice(lo, hi, 0, width).(*mat.Dense)
			for _, p := range pivots {
				p.fill(columns, some, kernel)
			}
			rows.Slice(lo, hi, 0, len(pivots)).(*mat.Dense).Copy(mat.NewDense(len(pivots), hi-lo, columns[:len(pivots)*(hi-lo)]).T())
			stage.Add(hi - lo)
		})
	}
}
