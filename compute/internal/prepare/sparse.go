package prepare

import (
	"context"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// fitAxes finds the principal axes of some rows' features. For a sparse matrix it forms the covariance,
// unless that is too large or too inexact, and otherwise centres within Lanczos's hundreds of products.
func (f *Fitted) fitAxes(ctx context.Context, x mat.Matrix, rows []int) (*Axes, error) {
	const widestFormed = 6000
	csr, isSparse := x.(*sparse.CSR)
	if !isSparse || f.Periods != nil {
		features, err := f.dense(ctx, x)
		if err != nil {
			return nil, err
		}
		return PrincipalAxes(ctx, pick.Rows(features, rows), f.Axes)
	}
	if f.width <= widestFormed {
		if formed, err := f.formScatter(ctx, csr, rows); err != nil {
			return nil, err
		} else if formed != nil {
			return axesOf(ctx, formed, f.Axes)
		}
	}
	s, err := f.newSparseScatter(ctx, csr, rows)
	if err != nil {
		return nil, err
	}
	return axesOf(ctx, s, f.Axes)
}

// sparseScatter is a scatter whose rows are never centred, since that would fill them.
type sparseScatter struct {
	rows *sparse.CSR
	mean []float64
}

func (f *Fitted) newSparseScatter(ctx context.Context, x *sparse.CSR, rows []int) (*sparseScatter, error) {
	if err := memory.Check("preparing the features", 16*int64(x.NNZ()), advice.Set("Keep the most variable columns", "variable", 2000), advice.FewerRows); err != nil {
		return nil, err
	}
	start, mean := make([]int, len(rows)+1), make([]float64, f.width)
	features, values := make([]int, 0, x.NNZ()), make([]float64, 0, x.NNZ())
	e := new(entries)
	err := parallel.InOrder(ctx, len(rows), rowGrain, func(lo, hi int) {
		for at := lo; at < hi; at++ {
			e.reset()
			e.add(f, x, rows[at])
			for k, j := range e.features {
				features = append(features, int(j))
				mean[j] += e.values[k] / float64(len(rows))
			}
			values = append(values, e.values...)
			start[at+1] = len(values)
		}
	})
	if err != nil {
		return nil, err
	}
	return &sparseScatter{sparse.NewCSR(len(rows), f.width, start, features, values), mean}, nil
}

func (s *sparseScatter) Size() int       { return len(s.mean) }
func (s *sparseScatter) Mean() []float64 { return s.mean }

// Apply relies on centred scores summing to zero, so that they also centre the rows that they weigh.
func (s *sparseScatter) Apply(ctx context.Context, dst, src []float64) error {
	n, size := s.rows.Dims()
	clear(dst)
	return parallel.For(ctx, len(src)/size, 1, func(v, _ int) {
		in, out := src[v*size:][:size], dst[v*size:][:size]
		atMean := floats.Dot(in, s.mean)
		for i := range n {
			columns, values := stored(s.rows, i)
			blas.Dusaxpy(blas.Dusdot(values, columns, in, 1)-atMean, values, columns, out, 1)
		}
	})
}

// projectSparse is Axes.Project for the features of a sparse matrix. It takes four axes at a time.
func (f *Fitted) projectSparse(ctx context.Context, x *sparse.CSR) (*mat.Dense, error) {
	const lanes = len(simd.Quad{})
	a := f.axes
	loadings := make([]simd.Quad, parallel.Chunks(a.live, lanes)*f.width)
	atMean := make([]float64, a.live)
	for axis, vector := range a.Vectors[:a.live] {
		for j, v := range vector {
			loadings[axis/lanes*f.width+j][axis%lanes] = v
		}
		atMean[axis] = floats.Dot(vector, a.mean)
	}
	n, _ := x.Dims()
	y := mat.NewDense(n, a.dims, huge.Make[float64](n*a.dims))
	return y, parallel.For(ctx, n, blockRows/2, func(lo, hi int) {
		e, scores := borrowEntries(), make([]simd.Quad, hi-lo)
		defer scratch.Put(e)
		for i := lo; i < hi; i++ {
			e.add(f, x, i)
			padding := simd.RowMultiple - len(e.values)%simd.RowMultiple
			e.features, e.values = append(e.features, make([]int32, padding)...), append(e.values, make([]float64, padding)...)
			e.start[len(e.start)-1] += padding
		}
		for first := 0; first < a.live; first += lanes {
			clear(scores)
			simd.SparseStep(scores, e.start, e.features, e.values, loadings[first/lanes*f.width:])
			for r := range scores {
				for axis := first; axis < min(first+lanes, a.live); axis++ {
					y.Set(lo+r, axis, scores[r][axis-first]-atMean[axis])
				}
			}
		}
	})
}
