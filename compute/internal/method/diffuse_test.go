package method

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/cpu"
)

func TestWalkOnNearbyRowsMatchesTheWalkOnAll(t *testing.T) {
	const n, row, firstBall = 8000, 5, 250
	random, x := rand.New(rand.NewPCG(1, 2)), mat.NewDense(n, 2, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return random.Float64() }, x)
	newJob := func() *Job {
		return &Job{Problem: &Problem{Points: backend.Points{X: x}, Mass: ones(n), Stages: cache.ForRows(n)}, Params: Params{Sigma2: 1e-4, Alpha: 0.5}, Backend: cpu.Backend{}}
	}
	for steps, staysNear := range map[int]bool{1: true, 16: true, 600: false} {
		want, err := newJob().diffuseByNeighbors(t.Context(), row, steps)
		if err != nil {
			t.Fatal(err)
		}
		job := newJob()
		got, err := job.diffuseNearby(t.Context(), row, steps, firstBall)
		if err != nil {
			t.Fatal(err)
		}
		if miss := floats.Distance(got, want, 1); miss > 1e-4 {
			t.Errorf("after %d steps the chances differ by %g in all", steps, miss)
		}
		if searchedAll := job.Problem.widestSearch.Load() > 0; searchedAll == staysNear {
			t.Errorf("for %d steps it searched all rows: %t", steps, searchedAll)
		}
	}
}
