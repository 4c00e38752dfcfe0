package compute

import (
	"context"
	"sync/atomic"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/cpu"
)

// router is a back end that sends each call to the CPU or the device by its
// size, and remembers whether the device was used and whether it failed.
type router struct {
	processor *Processor
	used      atomic.Bool
	failure   atomic.Pointer[error]
}

// route runs call on the back end that suits work of so many seconds on the CPU.
func route[T any](r *router, cpuSeconds float64, call func(backend.Backend) (T, error)) (T, error) {
	const openSeconds = 1
	if r.processor.policy == Auto && cpuSeconds < openSeconds {
		return call(cpu.Backend{})
	}
	device, err := r.processor.acquire()
	if err != nil {
		return call(cpu.Backend{})
	}
	r.used.Store(true)
	result, err := call(device)
	return result, r.watch(err)
}

func (r *router) watch(err error) error {
	if err != nil {
		r.failure.CompareAndSwap(nil, &err)
	}
	return err
}

// pairSeconds estimates the CPU's time for the distances from some queries to all of p.
func pairSeconds(p backend.Points, queries int) float64 {
	return float64(queries) * float64(p.Len()) * float64(p.Columns()+50) * 1e-11
}

// searchSeconds is pairSeconds for a search, which a tree makes cheap in few dimensions.
func searchSeconds(p backend.Points, queries int) float64 {
	if p.Columns() <= 8 {
		return 0
	}
	return pairSeconds(p, queries)
}

func (r *router) Name() string {
	if r.used.Load() {
		return "gpu"
	}
	return "cpu"
}

func (r *router) Nearest(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	count := p.Len()
	if queries != nil {
		count, _ = queries.Dims()
	}
	return route(r, searchSeconds(p, count), func(b backend.Backend) (*backend.Neighbors, error) {
		return b.Nearest(ctx, p, queries, k)
	})
}

func (r *router) Within(ctx context.Context, p backend.Points, radius []float64) (*sparse.CSR, error) {
	return route(r, searchSeconds(p, p.Len()), func(b backend.Backend) (*sparse.CSR, error) {
		return b.Within(ctx, p, radius)
	})
}

func (r *router) Cross(ctx context.Context, dst []float32, p backend.Points, queries *mat.Dense, e backend.Entry) error {
	_, err := route(r, pairSeconds(p, len(dst)/p.Len()), func(b backend.Backend) (struct{}, error) {
		return struct{}{}, b.Cross(ctx, dst, p, queries, e)
	})
	return err
}

func (r *router) Pairwise(ctx context.Context, p backend.Points, e backend.Entry) (backend.Matrix, error) {
	return route(r, 2*pairSeconds(p, p.Len()), func(b backend.Backend) (backend.Matrix, error) {
		m, err := b.Pairwise(ctx, p, e)
		return r.watched(b, m), err
	})
}

func (r *router) Geodesics(ctx context.Context, graph *sparse.CSR) (backend.Matrix, error) {
	n, _ := graph.Dims()
	return route(r, float64(n)*float64(graph.NNZ())*4e-10, func(b backend.Backend) (backend.Matrix, error) {
		m, err := b.Geodesics(ctx, graph)
		return r.watched(b, m), err
	})
}

// watched makes the failures of a matrix on the device count as the device's.
func (r *router) watched(owner backend.Backend, m backend.Matrix) backend.Matrix {
	if owner == (cpu.Backend{}) {
		return m
	}
	return deviceMatrix{m, r}
}

type deviceMatrix struct {
	backend.Matrix
	router *router
}

func (m deviceMatrix) Apply(ctx context.Context, dst, src []float64) error {
	return m.router.watch(m.Matrix.Apply(ctx, dst, src))
}
