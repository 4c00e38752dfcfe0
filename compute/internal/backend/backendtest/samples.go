package backendtest

import (
	"math"
	"math/rand/v2"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

// Sample is a set of points that is hard in some way, with queries of the same kind.
type Sample struct {
	Name    string
	Points  backend.Points
	Queries *mat.Dense
}

const queryCount = 21

// Samples returns the suite's point sets, of n rows each.
func Samples(n int) []Sample {
	random := rand.New(rand.NewPCG(1, 2))
	normal := func(_, _ int) float64 { return random.NormFloat64() }
	lattice := func(_, _ int) float64 { return float64(random.IntN(3)) }
	offset := func(i, j int) float64 { return 1e8 + normal(i, j) }
	clusters := func(i, j int) float64 { return 1e5*float64(i%3) + normal(i, j) }
	outlier := func(i, j int) float64 {
		if i == 7 {
			return 1e9
		}
		return normal(i, j)
	}
	partlyConstant := func(i, j int) float64 { return 5 + float64(j%2)*normal(i, j) }
	mostlyZero := func(i, j int) float64 {
		if i == 40 || j == 139 || j < 64 && random.IntN(70) == 0 {
			return normal(i, j)
		}
		return 0
	}
	scaled := func(s float64) func(i, j int) float64 {
		return func(i, j int) float64 { return s * normal(i, j) }
	}

	var samples []Sample
	for _, s := range []struct {
		name    string
		metric  backend.Metric
		columns int
		value   func(i, j int) float64
	}{
		{"line", backend.Euclidean, 1, normal},
		{"narrow", backend.Euclidean, 3, normal},
		{"wide", backend.Euclidean, 70, normal},
		{"narrow ties", backend.Euclidean, 3, lattice},
		{"wide ties", backend.Euclidean, 24, lattice},
		{"all equal", backend.Euclidean, 20, scaled(0)},
		{"narrow offset", backend.Euclidean, 3, offset},
		{"wide offset", backend.Euclidean, 40, offset},
		{"narrow clusters", backend.Euclidean, 3, clusters},
		{"wide clusters", backend.Euclidean, 40, clusters},
		{"outlier", backend.Euclidean, 33, outlier},
		{"constant columns", backend.Euclidean, 50, partlyConstant},
		{"mostly zero", backend.Euclidean, 140, mostlyZero},
		{"tiny", backend.Euclidean, 20, scaled(1e-12)},
		{"huge", backend.Euclidean, 20, scaled(1e12)},
		{"narrow Manhattan", backend.Manhattan, 2, lattice},
		{"wide Manhattan", backend.Manhattan, 37, normal},
		{"narrow cosine", backend.Cosine, 3, normal},
		{"wide cosine", backend.Cosine, 45, normal},
		{"precomputed", backend.Precomputed, 5, lattice},
	} {
		all := mat.NewDense(n+queryCount, s.columns, nil)
		all.Apply(func(i, j int, _ float64) float64 { return s.value(i, j) }, all)
		all = suit(all, s.metric, n)
		_, columns := all.Dims()
		samples = append(samples, Sample{
			Name:    s.name,
			Points:  backend.Points{X: all.Slice(0, n, 0, columns).(*mat.Dense), Metric: s.metric},
			Queries: all.Slice(n, n+queryCount, 0, columns).(*mat.Dense),
		})
	}
	return samples
}

// suit gives rows the form that a metric expects. The first n are the points.
func suit(x *mat.Dense, metric backend.Metric, n int) *mat.Dense {
	rows, _ := x.Dims()
	if metric == backend.Precomputed {
		distances := mat.NewDense(rows, n, nil)
		distances.Apply(func(i, j int, _ float64) float64 {
			return floats.Distance(x.RawRowView(i), x.RawRowView(j), 1)
		}, distances)
		return distances
	}
	if metric == backend.Cosine {
		for i := range rows {
			floats.Scale(1/floats.Norm(x.RawRowView(i), 2), x.RawRowView(i))
		}
	}
	return x
}

// randomGraph joins n vertices in a shuffled chain, and adds chords that span
// at most reach of its links. A few edges have no length. It also returns the
// dense matrix of edge lengths, which is +Inf where there is no edge.
func randomGraph(n, chords, reach int) (*sparse.CSR, *mat.Dense) {
	random := rand.New(rand.NewPCG(3, 4))
	order := random.Perm(n)
	dense := mat.NewDense(n, n, nil)
	dense.Apply(func(_, _ int, _ float64) float64 { return math.Inf(1) }, dense)
	for e := range n - 1 + chords {
		a, b := e, e+1
		if b >= n {
			a = random.IntN(n - 1)
			b = min(n-1, a+1+random.IntN(reach))
		}
		length := max(0, random.Float64()-0.02) * float64(b-a)
		dense.Set(order[a], order[b], length)
		dense.Set(order[b], order[a], length)
	}
	start, columns, lengths := []int{0}, []int{}, []float64{}
	for i := range n {
		for j, length := range dense.RawRowView(i) {
			if !math.IsInf(length, 1) {
				columns, lengths = append(columns, j), append(lengths, length)
			}
		}
		start = append(start, len(columns))
	}
	return sparse.NewCSR(n, n, start, columns, lengths), dense
}
