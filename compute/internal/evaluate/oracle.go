package main

import (
	"context"
	"errors"
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// graphed is a data set with its ten-neighbour graph.
type graphed struct {
	*dataset.Dataset
	near  *backend.Neighbors
	graph *sparse.CSR
}

func newGraphed(ctx context.Context, d *dataset.Dataset) (s graphed, err error) {
	s.Dataset = d
	if s.near, err = (cpu.Backend{}).Nearest(ctx, backend.Points{X: d.X}, nil, 10); err == nil {
		s.graph, err = neighbors.Graph(ctx, s.near)
	}
	return s, err
}

// oracle is Isomap's Q_reg without the true short circuits: the edges whose ends' targets are over leap apart.
func (s graphed) oracle(ctx context.Context, leap float64) (float64, error) {
	var jumps [][2]int
	s.graph.DoNonZero(func(i, j int, _ float64) {
		if i < j && math.Abs(s.Target[i]-s.Target[j]) > leap {
			jumps = append(jumps, [2]int{i, j})
		}
	})
	return s.isomapWithout(ctx, jumps)
}

// isomapWithout is the Q_reg of landmark Isomap, on the largest piece that is left without some edges.
func (s graphed) isomapWithout(ctx context.Context, edges [][2]int) (float64, error) {
	const landmarks, dims = 64, 2
	g, err := neighbors.Without(ctx, s.graph, edges)
	if err != nil {
		return 0, err
	}
	rows, err := largestPiece(ctx, g)
	if err != nil {
		return 0, err
	}
	if g, err = neighbors.Subgraph(ctx, g, rows); err != nil {
		return 0, err
	}
	marks, paths, err := neighbors.Landmarks(ctx, g, landmarks)
	if err != nil {
		return 0, err
	}
	squares := mat.NewDense(len(rows), len(marks), nil)
	squares.Apply(func(i, j int, _ float64) float64 { return float64(paths[j][i] * paths[j][i]) }, squares)
	m, mean := len(marks), dense.Mean(squares, marks)
	inner := mat.NewDense(m, m, nil)
	inner.Apply(func(a, b int, _ float64) float64 {
		return mean[a] + mean[b] - floats.Sum(mean)/float64(m) - squares.At(marks[a], b)
	}, inner)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(m, inner.RawMatrix().Data), true) {
		return 0, errors.New("the landmarks have no eigenvectors")
	}
	var vectors, y mat.Dense
	eigen.VectorsTo(&vectors)
	y.Mul(squares, vectors.Slice(0, m, m-dims, m)) // Q_reg ignores the scale and origin of a coordinate.
	qreg, _ := quality.Regression(&y, pick.Values(s.Target, rows))
	return qreg, nil
}

func largestPiece(ctx context.Context, g *sparse.CSR) ([]int, error) {
	piece, pieces, err := neighbors.Pieces(ctx, g)
	if err != nil {
		return nil, err
	}
	sizes := make([]float64, pieces)
	for _, p := range piece {
		sizes[p]++
	}
	largest := floats.MaxIdx(sizes)
	return pick.Where(len(piece), func(row int) bool { return piece[row] == largest }), nil
}
