//go:build cgo

package gpu

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
	"github.com/unroll-app/unroll/shaders/device"
)

// call is one method of a back end, with its result flattened.
type call func(ctx context.Context, b backend.Backend) ([]float64, error)

func everyCall(ctx context.Context) map[string]call {
	p, kernel := backend.Points{X: table(300, 3, normal)}, backend.Entry{Form: backend.Gaussian, Sigma2: 1}
	graph := must(neighbors.Graph(ctx, must(cpu.Backend{}.Nearest(ctx, p, nil, 8))))
	return map[string]call{
		"Nearest": func(ctx context.Context, b backend.Backend) ([]float64, error) {
			nb, err := b.Nearest(ctx, p, nil, 5)
			if err != nil {
				return nil, err
			}
			return nb.Distance, nil
		},
		"Within": func(ctx context.Context, b backend.Backend) ([]float64, error) {
			g, err := b.Within(ctx, p, slices.Repeat([]float64{0.5}, p.Len()))
			if err != nil {
				return nil, err
			}
			return g.RawMatrix().Data, nil
		},
		"Pairwise": func(ctx context.Context, b backend.Backend) ([]float64, error) {
			return rowSums(b.Pairwise(ctx, p, kernel))
		},
		"Cross": func(ctx context.Context, b backend.Backend) ([]float64, error) {
			entries, sums := make([]float32, p.Len()*p.Len()), make([]float64, p.Len())
			err := b.Cross(ctx, entries, p, p.X, kernel)
			for at, entry := range entries {
				sums[at%p.Len()] += float64(entry)
			}
			return sums, err
		},
		"Geodesics": func(ctx context.Context, b backend.Backend) ([]float64, error) {
			return rowSums(b.Geodesics(ctx, graph))
		},
		"Descend": func(ctx context.Context, b backend.Backend) (firsts []float64, err error) {
			points, err := backendtest.NewSwarm(p.Len(), 2, simd.Curve{Soft: 1}).Descend(ctx, b)
			for _, point := range points {
				firsts = append(firsts, float64(point[0]))
			}
			return firsts, err
		},
	}
}

func rowSums(m backend.Matrix, err error) ([]float64, error) {
	if err != nil {
		return nil, err
	}
	defer m.Release()
	sums := make([]float64, m.Size())
	return sums, m.Apply(context.Background(), sums, slices.Repeat([]float64{1}, m.Size()))
}

func TestConcurrentCallsGiveTheSameBytes(t *testing.T) {
	b := openCramped(t)
	var group sync.WaitGroup
	for name, call := range everyCall(t.Context()) {
		want := must(call(t.Context(), b))
		for range 4 {
			group.Go(func() {
				if got, err := call(t.Context(), b); err != nil || !slices.Equal(got, want) {
					t.Errorf("%s changed its answer, with error %v", name, err)
				}
			})
		}
	}
	group.Wait()
}

func TestProgressEndsAtOneAndACancelStopsIt(t *testing.T) {
	b := openCramped(t)
	for name, call := range everyCall(t.Context()) {
		if name == "Descend" { // Its caller counts the steps.
			continue
		}
		for _, stopAt := range []float64{2, 0.01} {
			ctx, cancel := context.WithCancel(t.Context())
			var lock sync.Mutex
			furthest := 0.0
			_, err := call(progress.With(ctx, func(_ string, done float64) {
				lock.Lock()
				defer lock.Unlock()
				if furthest = max(furthest, done); done >= stopAt {
					cancel()
				}
			}), b)
			cancel()
			if stopAt > 1 && (err != nil || furthest != 1) || stopAt < 1 && !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled at %g: reached %g with error %v", name, stopAt, furthest, err)
			}
		}
	}
}

func TestRepeatedCallsAllocateNothingMore(t *testing.T) {
	for name, call := range everyCall(t.Context()) {
		b := open(t)
		must(call(t.Context(), b))
		before := slices.Clone(b.pool.idle)
		must(call(t.Context(), b))
		if len(before) == 0 || len(b.pool.idle) != len(before) ||
			slices.ContainsFunc(b.pool.idle, func(buffer *device.Buffer) bool { return !slices.Contains(before, buffer) }) {
			t.Errorf("%s: the pool went from %v to %v", name, before, b.pool.idle)
		}
	}
}

func TestAMatrixThatCannotFitIsRefused(t *testing.T) {
	const n = 2_000_000
	_, err := open(t).Geodesics(t.Context(), sparse.NewCSR(n, n, make([]int, n+1), nil, nil))
	if _, onHost := errors.AsType[*advice.Error](err); !onHost && !errors.Is(err, device.ErrOutOfMemory) {
		t.Errorf("got %v", err)
	}
}

func TestEveryCallFailsCleanlyWithoutADevice(t *testing.T) {
	closed, tiny := open(t), open(t)
	closed.Close()
	tiny.pageBytes = 512
	for name, call := range everyCall(t.Context()) {
		for want, b := range map[error]*Backend{device.ErrClosed: closed, device.ErrOutOfMemory: tiny} {
			if _, err := call(t.Context(), b); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", name, err, want)
			}
		}
	}
}

func TestBudgetsSettleOnATurn(t *testing.T) {
	for _, perSecond := range []float64{1e8, 1e11, 4e13} {
		k := kernel{budget: firstBudget}
		lasts := func() time.Duration { return time.Duration(k.budget/perSecond*1e9) + 50*time.Microsecond }
		for step := range 12 {
			if k.learn(k.budget, lasts()); lasts() > turn+time.Millisecond {
				t.Errorf("at %g operations a second, dispatch %d would last %v", perSecond, step, lasts())
			}
		}
		if lasts() < turn/2 {
			t.Errorf("at %g operations a second, dispatches stay at %v", perSecond, lasts())
		}
	}
}

// A hub's edges and a long chain each take more iterations than one dispatch may have.
func TestPathsThroughAHubAndAlongAChain(t *testing.T) {
	const n, spokes = 900, 600
	edges := sparse.NewDOK(n, n)
	for v := 1; v < n; v++ {
		to := v - 1
		if v <= spokes {
			to = 0
		}
		edges.Set(v, to, float64(1+v%7))
		edges.Set(to, v, float64(1+v%7))
	}
	b := open(t)
	got, want := must(rowSums(b.Geodesics(t.Context(), edges.ToCSR()))), must(rowSums(b.host.Geodesics(t.Context(), edges.ToCSR())))
	for i, sum := range want {
		if math.Abs(got[i]-sum) > 1e-5*sum {
			t.Fatalf("row %d sums to %g, want %g", i, got[i], sum)
		}
	}
}
