package backendtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

// tolerance is the relative error allowed in a squared distance.
const tolerance = 1e-4

// CheckEntries checks Pairwise and Cross in each form, with a kernel that is
// narrow for the sample and with one that is far wider.
func CheckEntries(t *testing.T, b backend.Backend, s Sample) {
	t.Helper()
	p := s.Points
	_, distance := ranking(p, s.Queries).Row(0)
	sigma2 := max(distance[len(distance)/5]*distance[len(distance)/5], 1e-30)
	for _, e := range []backend.Entry{
		{Form: backend.Squared},
		{Form: backend.Gaussian, Sigma2: sigma2 / 30},
		{Form: backend.GaussianMinusOne, Sigma2: sigma2},
		{Form: backend.GaussianMinusOne, Sigma2: sigma2 * 1e7},
	} {
		name := fmt.Sprintf("%s, %+v", s.Name, e)
		cross := make([]float32, queryCount*p.Len())
		must(t, b.Cross(t.Context(), cross, p, s.Queries, e))
		for at, got := range cross {
			i, j := at/p.Len(), at%p.Len()
			if want, slack := entry(e, p.Distance(s.Queries.RawRowView(i), j)); !near(float64(got), want, slack) {
				t.Fatalf("%s: query %d to row %d is %g, want %g", name, i, j, got, want)
			}
		}
		m, err := b.Pairwise(t.Context(), p, e)
		must(t, err)
		checkMatrix(t, name, m, p.Len(), func(i, j int) (want, slack float64) {
			return entry(e, p.Distance(p.X.RawRowView(i), j))
		})
	}
}

// entry returns an entry and how far the tolerance lets it move.
func entry(e backend.Entry, distance float64) (want, slack float64) {
	want = e.At(distance)
	return want, math.Abs(e.At(distance*(1+tolerance/2))-want) + 1e-5*math.Abs(want) + 1e-30
}

func near(got, want, slack float64) bool { return math.Abs(got-want) <= slack }

// checkMatrix multiplies m by blocks of several widths, of unit vectors, which
// read single entries, and of random ones. Then it releases m.
func checkMatrix(t *testing.T, name string, m backend.Matrix, n int, at func(i, j int) (want, slack float64)) {
	t.Helper()
	defer m.Release()
	if m.Size() != n {
		t.Fatalf("%s: size %d, want %d", name, m.Size(), n)
	}
	entries, slacks := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	for i := range n {
		for j := range i {
			want, slack := at(i, j)
			entries.Set(i, j, want)
			entries.Set(j, i, want)
			slacks.Set(i, j, slack)
			slacks.Set(j, i, slack)
		}
	}
	random := rand.New(rand.NewPCG(5, 6))
	for _, width := range []int{1, 2, 3, 4, 11} {
		src := mat.NewDense(width, n, nil)
		for v := range width {
			src.Set(v, random.IntN(n), 1)
			for j := 0; j < n && (v+width)%2 == 1; j++ {
				src.Set(v, j, random.NormFloat64())
			}
		}
		var want, slack, size mat.Dense
		want.Mul(src, entries)
		size.Apply(func(_, _ int, v float64) float64 { return math.Abs(v) }, src)
		slack.Mul(&size, slacks)

		got := slices.Repeat([]float64{math.NaN()}, width*n)
		must(t, m.Apply(t.Context(), got, src.RawMatrix().Data))
		for i, value := range got {
			if v, j := i/n, i%n; !near(value, want.At(v, j), slack.At(v, j)) {
				t.Fatalf("%s: row %d of product %d of %d is %g, want %g", name, j, v, width, value, want.At(v, j))
			}
		}
	}
}

func checkGeodesics(t *testing.T, b backend.Backend) {
	for _, g := range []struct {
		name             string
		n, chords, reach int
	}{
		{"one edge", 2, 0, 0},
		{"chain", 300, 0, 0},
		{"band", 277, 900, 12},
		{"small world", 290, 600, 290},
		{"dense", 64, 2000, 64},
	} {
		graph, paths := randomGraph(g.n, g.chords, g.reach)
		for via := range g.n {
			for i := range g.n {
				row := paths.RawRowView(i)
				for j, rest := range paths.RawRowView(via) {
					row[j] = min(row[j], row[via]+rest)
				}
			}
		}
		m, err := b.Geodesics(t.Context(), graph)
		must(t, err)
		checkMatrix(t, g.name, m, g.n, func(i, j int) (want, slack float64) {
			return entry(backend.Entry{Form: backend.Squared}, paths.At(i, j))
		})
	}
}
