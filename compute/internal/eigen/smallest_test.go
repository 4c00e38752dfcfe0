package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/cholesky"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

type edge struct {
	i, j   int
	weight float64
}

func laplacian(n int, edges []edge) *sparse.CSR {
	m := sparse.NewDOK(n, n)
	for _, e := range edges {
		for _, end := range [][2]int{{e.i, e.j}, {e.j, e.i}} {
			m.Set(end[0], end[0], m.At(end[0], end[0])+e.weight)
			m.Set(end[0], end[1], m.At(end[0], end[1])-e.weight)
		}
	}
	// The map's order would make a failure hard to repeat.
	a := m.ToCSR()
	raw := a.RawMatrix()
	for i := range n {
		slices.Sort(raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]])
		for at := raw.Indptr[i]; at < raw.Indptr[i+1]; at++ {
			raw.Data[at] = m.At(i, raw.Ind[at])
		}
	}
	return a
}

// torus returns the Laplacian of a product of cycles, and its eigenvalues in ascending order.
func torus(sides ...int) (*sparse.CSR, []float64) {
	n := 1
	for _, side := range sides {
		n *= side
	}
	var edges []edge
	values := make([]float64, n)
	for i := range n {
		stride := 1
		for _, side := range sides {
			at := i / stride % side
			edges = append(edges, edge{i, i + ((at+1)%side-at)*stride, 1})
			values[i] += 2 - 2*math.Cos(2*math.Pi*float64(at)/float64(side))
			stride *= side
		}
	}
	slices.Sort(values)
	return laplacian(n, edges), values
}

func constant(n int) [][]float64 {
	return [][]float64{slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n)}
}

// csr is the plainest product with a sparse matrix.
type csr struct{ *sparse.CSR }

func (c csr) Size() int { return c.RawMatrix().I }

func (c csr) Apply(_ context.Context, dst, src []float64) error {
	c.MulVecTo(dst, false, src)
	return nil
}

// routes returns Smallest, and each of its routes alone.
func routes() map[string]func(context.Context, *sparse.CSR, Settings) (*Result, error) {
	alone := func(route func(context.Context, *problem) (*Result, error)) func(context.Context, *sparse.CSR, Settings) (*Result, error) {
		return func(ctx context.Context, a *sparse.CSR, s Settings) (*Result, error) {
			p, err := newProblem(ctx, a, s.resolved(a.RawMatrix().I))
			if err != nil {
				return nil, err
			}
			result, err := route(ctx, p)
			if err != nil {
				return nil, err
			}
			return result, p.measure(ctx, result)
		}
	}
	return map[string]func(context.Context, *sparse.CSR, Settings) (*Result, error){
		"chosen": Smallest,
		"filter": alone(func(ctx context.Context, p *problem) (*Result, error) { return p.byFilter(ctx, maxProducts) }),
		"inverse": alone(func(ctx context.Context, p *problem) (*Result, error) {
			analysis, err := cholesky.Analyze(ctx, p.graph)
			if err != nil {
				return nil, err
			}
			return p.byInverse(ctx, analysis)
		}),
	}
}

func TestSmallestOnTori(t *testing.T) {
	for _, sides := range [][]int{{3}, {500}, {40, 40}, {70, 9}, {11, 11, 11}, {5, 5, 5, 5, 5}} {
		a, values := torus(sides...)
		for name, solve := range routes() {
			for _, count := range []int{2, 11} {
				t.Run(fmt.Sprint(sides, name, count), func(t *testing.T) {
					result, err := solve(t.Context(), a, Settings{Count: count, Deflate: constant(len(values))})
					if err != nil {
						t.Fatal(err)
					}
					checkPairs(t, csr{a}, result, values[1:min(1+count, len(values))], 1e-7)
				})
			}
		}
	}
}

func TestSmallestMatchesDenseSolve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 150).Draw(t, "n")
		scale := rapid.SampledFrom([]float64{1, 1e-24, 1e24}).Draw(t, "scale")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		edges := make([]edge, n*rapid.IntRange(0, 12).Draw(t, "density")/3)
		for i := range edges {
			edges[i] = edge{random.IntN(n), random.IntN(n), scale * math.Exp(-8*random.Float64())}
		}
		a := laplacian(n, slices.DeleteFunc(edges, func(e edge) bool { return e.i == e.j }))
		var oracle mat.EigenSym
		oracle.Factorize(mat.NewSymDense(n, a.ToDense().RawMatrix().Data), false)
		settings := Settings{Count: rapid.IntRange(1, 10).Draw(t, "count")}
		if rapid.Bool().Draw(t, "deflate") {
			settings.Deflate = constant(n)
		}
		result, err := Smallest(context.Background(), a, settings)
		if err != nil {
			t.Fatal(err)
		}
		want := oracle.Values(nil)[len(settings.Deflate):]
		checkPairs(t, csr{a}, result, want[:min(settings.Count, len(want))], 1e-8*scale)
	})
}

// The square of a long path's Laplacian has eigenvalues within 10⁻¹⁴ of its norm, as LLE has.
func TestSmallestResolvesTinyEigenvalues(t *testing.T) {
	const n = 5000
	edges := make([]edge, n-1)
	for i := range edges {
		edges[i] = edge{i, i + 1, 1}
	}
	path := laplacian(n, edges)
	var squared sparse.CSR
	squared.Mul(path, path)
	result, err := Smallest(t.Context(), &squared, Settings{Count: 2, Deflate: constant(n)})
	if err != nil || !result.Converged {
		t.Fatalf("result %+v, error %v", result.Values, err)
	}
	for j, vector := range result.Vectors {
		want := make([]float64, n)
		for i := range want {
			want[i] = math.Sqrt(2.0/n) * math.Cos(math.Pi*float64(j+1)*(float64(i)+0.5)/n)
		}
		if cosine := floats.Dot(vector, want); 1-cosine*cosine > 1e-6 {
			t.Errorf("vector %d has cosine %v with the true one", j, cosine)
		}
	}
}

func TestSmallestRefusesAnIndefiniteMatrix(t *testing.T) {
	a := sparse.NewCSR(2, 2, []int{0, 2, 4}, []int{0, 1, 0, 1}, []float64{1, 2, 2, 1})
	if _, err := Smallest(t.Context(), a, Settings{Count: 1}); !errors.Is(err, cholesky.ErrIndefinite) {
		t.Errorf("error %v", err)
	}
}

func TestSmallestIgnoresThreadCountAndStopsOnCancel(t *testing.T) {
	a, values := torus(160, 110)
	settings := Settings{Count: 2, Deflate: constant(len(values))}
	for name, solve := range routes() {
		t.Run(name, func(t *testing.T) {
			sameAtAnyThreadCount(t, func() (*Result, error) { return solve(t.Context(), a, settings) })
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if _, err := solve(progress.With(ctx, func(string, float64) { cancel() }), a, settings); !errors.Is(err, context.Canceled) {
				t.Errorf("error %v, want a cancel", err)
			}
		})
	}
}
