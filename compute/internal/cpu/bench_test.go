package cpu

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
)

// cloud returns n points from a cube of some dimension, mapped linearly into that many columns.
func cloud(n, dimension, columns int) backend.Points {
	random := rand.New(rand.NewPCG(1, 2))
	cube, axes := mat.NewDense(n, dimension, nil), mat.NewDense(dimension, columns, nil)
	cube.Apply(func(_, _ int, _ float64) float64 { return random.Float64() }, cube)
	if dimension == columns {
		return backend.Points{X: cube}
	}
	axes.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, axes)
	var x mat.Dense
	x.Mul(cube, axes)
	return backend.Points{X: &x}
}

type shape struct{ n, dimension, columns, k int }

func eachShape(b *testing.B, shapes []shape, body func(b *testing.B, p backend.Points, k int)) {
	for _, s := range shapes {
		b.Run(fmt.Sprintf("%dx%d,dim=%d,k=%d", s.n, s.columns, s.dimension, s.k), func(b *testing.B) {
			body(b, cloud(s.n, s.dimension, s.columns), s.k)
		})
	}
}

func BenchmarkNearest(b *testing.B) {
	eachShape(b, []shape{
		{3500, 2, 2, 1}, {3500, 2, 3, 12}, {100_000, 2, 3, 12}, {100_000, 2, 3, 50}, {1_000_000, 2, 3, 12},
		{20_000, 6, 6, 12}, {20_000, 10, 10, 12}, {20_000, 3, 50, 12}, {20_000, 50, 50, 12}, {6742, 560, 560, 12},
	}, func(b *testing.B, p backend.Points, k int) {
		for b.Loop() {
			must(Backend{}.Nearest(b.Context(), p, nil, k))
		}
	})
}

// BenchmarkApproximate serves scripts/bench, which gives it a table in the file that ROWS
// names, and judges the lists that it leaves beside that. It searches as widely as the engine does.
func BenchmarkApproximate(b *testing.B) {
	path := os.Getenv("ROWS")
	if path == "" {
		b.Skip("ROWS names no file")
	}
	p := backend.Points{X: must(dataset.Read(b.Context(), path, dataset.ReadOptions{})).X}
	k := 20
	if p.Columns() > 100 {
		k = 12
	}
	var nb *backend.Neighbors
	for b.Loop() {
		if nb = must(Backend{}.Approximate(b.Context(), p, nil, k)); nb == nil {
			b.Fatal("the search would be exact")
		}
	}
	b.ReportMetric(nb.Recall, "recall")
	if err := os.WriteFile(path+".lists", must(binary.Append(nil, binary.LittleEndian, nb.Index)), 0o600); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkGeodesics(b *testing.B) {
	eachShape(b, []shape{
		{3500, 2, 2, 12}, {10_000, 2, 2, 12}, {10_000, 2, 2, 6}, {10_000, 2, 2, 50}, {10_000, 1, 1, 30}, {6742, 8, 8, 12},
	}, func(b *testing.B, p backend.Points, k int) {
		graph := must(neighbors.Graph(b.Context(), must(Backend{}.Nearest(b.Context(), p, nil, k))))
		for b.Loop() {
			must(Backend{}.Geodesics(b.Context(), graph))
		}
	})
}

var wideKernel = backend.Entry{Form: backend.GaussianMinusOne, Sigma2: 10}

func BenchmarkPairwise(b *testing.B) {
	eachShape(b, []shape{{10_000, 3, 3, 0}, {6742, 560, 560, 0}}, func(b *testing.B, p backend.Points, _ int) {
		for b.Loop() {
			must(Backend{}.Pairwise(b.Context(), p, wideKernel))
		}
	})
}

func BenchmarkApply(b *testing.B) {
	eachShape(b, []shape{{3500, 3, 3, 4}, {10_000, 3, 3, 1}, {10_000, 3, 3, 4}, {10_000, 3, 3, 8}}, func(b *testing.B, p backend.Points, vectors int) {
		m, src := must(Backend{}.Pairwise(b.Context(), p, wideKernel)), cloud(p.Len(), vectors, vectors).X.RawMatrix().Data
		b.SetBytes(int64(2 * p.Len() * p.Len()))
		for b.Loop() {
			product(b.Context(), m, src)
		}
	})
}

func BenchmarkGraphAndLandmarks(b *testing.B) {
	eachShape(b, []shape{{100_000, 2, 2, 12}, {1_000_000, 2, 2, 12}}, func(b *testing.B, p backend.Points, k int) {
		nb := must(Backend{}.Nearest(b.Context(), p, nil, k))
		graph := must(neighbors.Graph(b.Context(), nb))
		for name, stage := range map[string]func(){
			"graph":     func() { must(neighbors.Graph(b.Context(), nb)) },
			"pieces":    func() { _, _, _ = neighbors.Pieces(b.Context(), graph) },
			"closed":    func() { must(neighbors.ClosedGroups(b.Context(), nb)) },
			"landmarks": func() { _, distances, err := neighbors.Landmarks(b.Context(), graph, 16); must(distances, err) },
		} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					stage()
				}
			})
		}
	})
}
