package eigen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
)

// byMultigridAlone returns nil where the route declines.
func byMultigridAlone(t *testing.T, a *sparse.CSR, count int) *Result {
	t.Helper()
	n, _ := a.Dims()
	p, err := newProblem(t.Context(), a, Settings{Count: count, Deflate: constant(n)}.resolved(n))
	if err != nil {
		t.Fatal(err)
	}
	if !p.suitsMultigrid(t.Context()) {
		return nil
	}
	result, err := p.byMultigrid(t.Context())
	if err == nil && result != nil {
		err = p.measure(t.Context(), result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMultigridOnTori(t *testing.T) {
	for _, sides := range [][]int{{12_000}, {150, 80}, {110, 110}} {
		a, values := torus(sides...)
		for _, count := range []int{2, 6} {
			t.Run(fmt.Sprint(sides, count), func(t *testing.T) {
				result := byMultigridAlone(t, a, count)
				if result == nil || !result.Converged {
					t.Fatal("there is no answer")
				}
				for j, value := range result.Values {
					if want := values[1+j]; math.Abs(value-want) > 1e-6*want {
						t.Errorf("eigenvalue %d is %g, want %g", j, value, want)
					}
				}
			})
		}
	}
}

// patchwork is a grid with random diagonals, from which a smaller one hangs by one edge of the given weight.
func patchwork(weight float64, further ...edge) *sparse.CSR {
	const side, rows, cut = 100, 120, 112
	random := rand.New(rand.NewPCG(1, 2))
	edges := append(further, edge{cut*side - 1, (cut+1)*side - 1, weight})
	for i := range rows * side {
		right, down := (i+1)%side > 0, i/side+1 != cut && i/side+1 != rows
		for j, joined := range map[int]bool{i + 1: right, i + side: down, i + side + 1: random.IntN(2) == 0 && right && down} {
			if joined {
				edges = append(edges, edge{i, j, 1})
			}
		}
	}
	return laplacian(rows*side, edges)
}

func TestMultigridAgreesWithTheFactorAtAnyThreadCount(t *testing.T) {
	a := patchwork(1)
	n, _ := a.Dims()
	want, err := routes()["inverse"](t.Context(), a, Settings{Count: 2, Deflate: constant(n), Tolerance: 1e-8})
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	got := byMultigridAlone(t, a, 2)
	for j, vector := range got.Vectors {
		if cosine := floats.Dot(vector, want.Vectors[j]); !got.Converged || math.Sqrt(1-cosine*cosine) > 2e-4 {
			t.Errorf("vector %d has a cosine of %.10f", j, cosine)
		}
	}
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(byMultigridAlone(t, a, 2), got) {
		t.Error("five threads give another answer than one")
	}
}

func TestMultigridTakesFaintEdgesOnWhichNothingHangs(t *testing.T) {
	a := patchwork(1, edge{0, 2, 1e-6}, edge{5000, 5200, 1e-4})
	n, _ := a.Dims()
	want, err := routes()["inverse"](t.Context(), a, Settings{Count: 2, Deflate: constant(n), Tolerance: 1e-8})
	got := byMultigridAlone(t, a, 2)
	if err != nil || got == nil {
		t.Fatal("there is no answer:", err)
	}
	for j, vector := range got.Vectors {
		if cosine := floats.Dot(vector, want.Vectors[j]); math.Sqrt(1-cosine*cosine) > 2e-4 {
			t.Errorf("vector %d has a cosine of %.10f", j, cosine)
		}
	}
}

func TestMultigridDeclinesAFaintEdge(t *testing.T) {
	if byMultigridAlone(t, patchwork(1e-6), 2) != nil {
		t.Error("it took the graph")
	}
}

// The null vector has the least Rayleigh quotient of all, so any trace of it grows with each step.
func TestMultigridNeverFindsTheNullVector(t *testing.T) {
	a := patchwork(1)
	n, _ := a.Dims()
	p, err := newProblem(t.Context(), a, Settings{Count: 10, Deflate: constant(n), Tolerance: 1e-15}.resolved(n))
	if err != nil {
		t.Fatal(err)
	}
	result, err := p.byMultigrid(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for j, vector := range result.Vectors {
		if along := floats.Dot(vector, constant(n)[0]); math.Abs(along) > 1e-13 {
			t.Errorf("vector %d has %g of the null vector", j, along)
		}
	}
}
