package method

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// rowGrain is the number of rows in a chunk of light work.
const rowGrain = 1024

func csrRow(a *sparse.CSR, i int) (columns []int, values []float64) {
	raw := a.RawMatrix()
	lo, hi := raw.Indptr[i], raw.Indptr[i+1]
	return raw.Ind[lo:hi], raw.Data[lo:hi]
}

// mapEntries returns a matrix that shares a's pattern and holds f of its entries.
func mapEntries(ctx context.Context, a *sparse.CSR, f func(float64) float64) (*sparse.CSR, error) {
	raw := a.RawMatrix()
	values, err := huge.Claim[float64](ctx, len(raw.Data))
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, len(values), 16*rowGrain, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			values[e] = f(raw.Data[e])
		}
	})
	return sparse.NewCSR(raw.I, raw.J, raw.Indptr, raw.Ind, values), err
}

// symmetric completes the distances that lie within each row's radius, by
// adding to row j those rows that reach it although it does not reach them.
func symmetric(ctx context.Context, within *sparse.CSR, radius []float64) (*sparse.CSR, error) {
	type entry struct {
		column   int
		distance float64
	}
	n := len(radius)
	missing := make([][]entry, n)
	for i := range n {
		if i%rowGrain == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		columns, distances := csrRow(within, i)
		for e, j := range columns {
			if distances[e] > radius[j] {
				missing[j] = append(missing[j], entry{i, distances[e]})
			}
		}
	}
	start := make([]int, n+1)
	for i := range n {
		start[i+1] = start[i] + within.RowNNZ(i) + len(missing[i])
	}
	merged, err := huge.ClaimCSR(ctx, start)
	if err != nil {
		return nil, err
	}
	return merged, parallel.For(ctx, n, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			own, distances := csrRow(within, i)
			columns, values := csrRow(merged, i)
			extra := missing[i]
			for e := range columns {
				if len(own) == 0 || len(extra) > 0 && extra[0].column < own[0] {
					columns[e], values[e], extra = extra[0].column, extra[0].distance, extra[1:]
				} else {
					columns[e], values[e], own, distances = own[0], distances[0], own[1:], distances[1:]
				}
			}
		}
	})
}

// sparseOperator multiplies by a sparse matrix.
type sparseOperator struct{ *sparse.CSR }

func (a sparseOperator) Size() int { return a.RawMatrix().I }

func (a sparseOperator) Apply(ctx context.Context, dst, src []float64) error {
	n := a.Size()
	return parallel.For(ctx, n, rowGrain, func(lo, hi int) {
		for at := 0; at < len(src); at += n {
			for i := lo; i < hi; i++ {
				columns, values := csrRow(a.CSR, i)
				dst[at+i] = blas.Dusdot(values, columns, src[at:at+n], 1)
			}
		}
	})
}

// normalizedLaplacian returns I − D^-½ A D^-½ for the walk's affinities A and
// degrees D. Its diagonal comes from the outflow, with no cancellation.
func normalizedLaplacian(ctx context.Context, weights *sparse.CSR, w *walk) (*sparse.CSR, error) {
	n := len(w.degree)
	start, scale := make([]int, n+1), make([]float64, n)
	for i := range n {
		start[i+1] = start[i] + weights.RowNNZ(i) + 1
		scale[i] = w.scale[i] / math.Sqrt(w.degree[i])
	}
	l, err := huge.ClaimCSR(ctx, start)
	if err != nil {
		return nil, err
	}
	return l, parallel.For(ctx, n, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, weight := csrRow(weights, i)
			columns, values := csrRow(l, i)
			diagonal, _ := slices.BinarySearch(from, i)
			columns[diagonal], values[diagonal] = i, w.outflow[i]/w.degree[i]
			for e, j := range from {
				at := e
				if j > i {
					at++
				}
				columns[at], values[at] = j, -weight[e]*(scale[i]*scale[j])
			}
		}
	})
}
