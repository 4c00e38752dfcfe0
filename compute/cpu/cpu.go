// Package cpu is the back end that runs on the processor's cores.
package cpu

import (
	"context"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/neighbors"
)

// Backend meets backend.Backend. The zero value is ready for use.
type Backend struct{}

// Name is "cpu".
func (Backend) Name() string { return "cpu" }

// Nearest lists the k nearest rows of p for each query.
func (Backend) Nearest(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	own := queries == nil
	if own {
		queries = p.X
	}
	nb := backend.NewNeighbors(queries.RawMatrix().Rows, k)
	return nb, parallel.For(ctx, nb.Len(), 16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index, distance := nb.Row(i)
			size := 0
			for j := range p.Len() {
				d := p.Distance(queries.RawRowView(i), j)
				if own && i == j || size == k && d >= distance[k-1] {
					continue
				}
				size = min(size+1, k)
				at := size - 1
				for ; at > 0 && distance[at-1] > d; at-- {
					index[at], distance[at] = index[at-1], distance[at-1]
				}
				index[at], distance[at] = int32(j), d
			}
		}
	})
}

// Within returns the distances to all other rows within each row's radius.
func (Backend) Within(ctx context.Context, p backend.Points, radius []float64) (*sparse.CSR, error) {
	start, columns, lengths := []int{0}, []int{}, []float64{}
	for i, r := range radius {
		for j := range radius {
			if d := p.Distance(p.X.RawRowView(i), j); d <= r && i != j {
				columns, lengths = append(columns, j), append(lengths, d)
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(p.Len(), p.Len(), start, columns, lengths), ctx.Err()
}

// Pairwise returns the matrix of e for all pairs of p's rows.
func (b Backend) Pairwise(ctx context.Context, p backend.Points, e backend.Entry) (backend.Matrix, error) {
	n := p.Len()
	all, m := make([]float32, n*n), make(dense, n)
	err := b.Cross(ctx, all, p, p.X, e)
	for i := range m {
		m[i] = all[i*n : (i+1)*n]
		m[i][i] = 0
	}
	return m, err
}

// Cross fills dst with e between each query and each row of p.
func (Backend) Cross(ctx context.Context, dst []float32, p backend.Points, queries *mat.Dense, e backend.Entry) error {
	n := p.Len()
	return parallel.For(ctx, queries.RawMatrix().Rows, 1, func(i, _ int) {
		for j := range n {
			dst[i*n+j] = float32(e.At(p.Distance(queries.RawRowView(i), j)))
		}
	})
}

// Geodesics returns the squared lengths of all shortest paths.
func (Backend) Geodesics(ctx context.Context, graph *sparse.CSR) (backend.Matrix, error) {
	all := make([]int, graph.RawMatrix().I)
	for i := range all {
		all[i] = i
	}
	rows, err := neighbors.Distances(ctx, graph, all)
	for _, row := range rows {
		for j := range row {
			row[j] *= row[j]
		}
	}
	return dense(rows), err
}

type dense [][]float32

func (m dense) Size() int { return len(m) }
func (m dense) Release()  {}
func (m dense) Apply(ctx context.Context, dst, src []float64) error {
	n := len(m)
	return parallel.For(ctx, n, 1, func(i, _ int) {
		for at := 0; at < len(src); at += n {
			sum := 0.0
			for j, v := range m[i] {
				sum += float64(v) * src[at+j]
			}
			dst[at+i] = sum
		}
	})
}
