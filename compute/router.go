package compute

import (
	"context"
	"sync/atomic"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// router is a back end that sends each call to the CPU or the device by its
// size, and remembers whether the device was used and whether it failed.
type router struct {
	processor *Processor
	used      atomic.Bool
	failure   atomic.Pointer[error]
}

// Work is priced in seconds on one thread of the CPU back end, as measured by
// package gpu's BenchmarkStages. The prices ignore how many threads there are,
// so that the choice of back end, and with it every byte of a result, does too.
const (
	// openingPrice is the work that repays opening a device and compiling its shaders.
	openingPrice = 4.0
	columnPrice  = 2e-11 // A column costs this for each pair of rows.
	entryPrice   = 2e-9  // This covers making a matrix's entry and multiplying by it.
	edgePrice    = 5e-10 // An edge costs this for each source of shortest paths.
	springsPrice = 8e-6  // A packet of springs costs this through a whole descent.
)

// wantsDevice reports whether work of that price goes to the device, if there is one.
func (r *router) wantsDevice(price float64) bool {
	return r.processor.policy != Auto || price >= openingPrice
}

// route runs call on the device if that is wanted and there is one, and otherwise on the CPU.
func route[T any](r *router, wanted bool, call func(backend.Backend) (T, error)) (T, error) {
	if !wanted {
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

// wantsPairs is wantsDevice for the distances from some queries to all of p, with a further price for each.
func (r *router) wantsPairs(p backend.Points, queries int, extra float64) bool {
	pairs := float64(queries) * float64(p.Len())
	return p.Metric != Precomputed && r.wantsDevice(pairs*(float64(p.Columns())*columnPrice+extra))
}

// wantsSearch leaves a large search to the CPU if its tree can skip most pairs.
func (r *router) wantsSearch(ctx context.Context, p backend.Points, queries int) bool {
	const fewPairs = 1e8
	return r.wantsPairs(p, queries, 0) && (float64(queries)*float64(p.Len()) <= fewPairs || !cpu.TreeSuits(ctx, p))
}

func (r *router) Name() string {
	if r.used.Load() {
		return "gpu"
	}
	return "cpu"
}

func (r *router) Nearest(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	return route(r, r.wantsSearch(ctx, p, queryCount(p, queries)), func(b backend.Backend) (*backend.Neighbors, error) {
		return b.Nearest(ctx, p, queries, k)
	})
}

// Approximate leaves a search to the device if there is one, since that compares all pairs sooner.
func (r *router) Approximate(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	if r.wantsSearch(ctx, p, queryCount(p, queries)) {
		if _, err := r.processor.acquire(); err == nil {
			return nil, ctx.Err()
		}
	}
	return cpu.Backend{}.Approximate(ctx, p, queries, k)
}

func queryCount(p backend.Points, queries *mat.Dense) int {
	if queries == nil {
		return p.Len()
	}
	return queries.RawMatrix().Rows
}

func (r *router) Within(ctx context.Context, p backend.Points, radius []float64) (*sparse.CSR, error) {
	return route(r, r.wantsSearch(ctx, p, p.Len()), func(b backend.Backend) (*sparse.CSR, error) {
		return b.Within(ctx, p, radius)
	})
}

func (r *router) Cross(ctx context.Context, dst []float32, p backend.Points, queries *mat.Dense, e backend.Entry) error {
	// Every row and every entry crosses the bus, which only long rows and many queries repay.
	const fewest = 256
	count := len(dst) / p.Len()
	_, err := route(r, min(count, p.Columns()) >= fewest && r.wantsPairs(p, count, 0), func(b backend.Backend) (struct{}, error) {
		return struct{}{}, b.Cross(ctx, dst, p, queries, e)
	})
	return err
}

func (r *router) Pairwise(ctx context.Context, p backend.Points, e backend.Entry) (backend.Matrix, error) {
	return route(r, r.wantsPairs(p, p.Len(), entryPrice), func(b backend.Backend) (backend.Matrix, error) {
		m, err := b.Pairwise(ctx, p, e)
		return r.watched(b, m), err
	})
}

func (r *router) Geodesics(ctx context.Context, graph *sparse.CSR) (backend.Matrix, error) {
	n, _ := graph.Dims()
	return route(r, r.wantsDevice(float64(n)*float64(graph.NNZ())*edgePrice), func(b backend.Backend) (backend.Matrix, error) {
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

func (r *router) Descend(ctx context.Context, f *backend.Forces, points []simd.Body) (backend.Descent, error) {
	return route(r, r.wantsDevice(float64(len(f.Springs))*springsPrice), func(b backend.Backend) (backend.Descent, error) {
		d, err := b.Descend(ctx, f, points)
		if b != (cpu.Backend{}) {
			d = deviceDescent{d, r}
		}
		return d, err
	})
}

// deviceDescent makes the failures of a descent on the device count as the device's.
type deviceDescent struct {
	backend.Descent
	router *router
}

func (d deviceDescent) Advance(ctx context.Context, dst []simd.Body, plan *backend.Plan, steps []backend.Step) error {
	return d.router.watch(d.Descent.Advance(ctx, dst, plan, steps))
}
