package compute

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// Embed embeds the rows of x, by Euclidean distance on the CPU. PCA keeps a large sparse
// matrix sparse. For the other methods, Prepare can first reduce it to principal axes.
func Embed(ctx context.Context, x mat.Matrix, o Options) (*Embedding, error) {
	var c Config
	if recipe, _ := method.Lookup(o.Method); recipe.Linear && isLargeAndSparse(x) {
		c.Steps.Axes = max(o.Dims, usualAxes)
	}
	d, err := Prepare(ctx, x, c)
	if err != nil {
		return nil, err
	}
	return d.Embed(ctx, o)
}

// WithProgress returns a context under which long work calls report with the
// name of its stage and the fraction done. report may be called from several
// goroutines at once, and must not block.
func WithProgress(ctx context.Context, report func(stage string, done float64)) context.Context {
	return progress.With(ctx, report)
}

// WithPositions returns a context under which an iterative method calls show with
// the coordinates that it has reached so far. show may keep them, and must not block.
func WithPositions(ctx context.Context, show func(coords *mat.Dense)) context.Context {
	return progress.WithPositions(ctx, show)
}

// solution is a cached solve, which serves every T.
type solution struct {
	*method.Solution
	data    *Data // It has the solution's problem.
	ran     run
	elapsed time.Duration
}

type solutionKey struct {
	Options
	rough bool
}

// Embed runs one method. Options that differ only in T share one solve.
func (d *Data) Embed(ctx context.Context, o Options) (*Embedding, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	recipe, err := method.Lookup(o.Method)
	if err != nil {
		return nil, err
	}
	if err := d.admit(o, recipe); err != nil {
		return nil, err
	}
	o = Options(recipe.Used(method.Params(o)))
	if recipe.Links == method.ByKernel && (d.paperKernel || o.Version1) && o.Kernel == 0 && o.Width == 0 {
		o.Kernel = FixedKernel
	}
	key := solutionKey{o.With("t", 0), method.IsRough(ctx)}
	s, err := cache.Get(ctx, d.problem.Stages, key, (*solution).Bytes, func(ctx context.Context) (*solution, error) {
		return d.solve(ctx, key.Options, recipe)
	})
	if err != nil {
		return nil, err
	}
	return s.data.embedding(ctx, s, o.T)
}

// admit refuses options that this data is too small for.
func (d *Data) admit(o Options, recipe method.Recipe) error {
	n := d.problem.Len()
	if most := recipe.MaxDims(d.problem); o.Dims > most {
		return advice.BadOption.Errorf("%s gives at most %d dimensions for %d distinct rows of %d columns, not %d",
			recipe.Title, most, n, d.input.Columns(), o.Dims).Try(advice.Set("Use fewer dimensions", "dims", float64(most)))
	}
	if recipe.Links == method.ByGraph && o.K >= n {
		return advice.BadOption.Errorf("k is %d, but each of the %d distinct rows has only %d others", o.K, n, n-1).Try(advice.SmallerK)
	}
	return nil
}

func (d *Data) solve(ctx context.Context, o Options, recipe method.Recipe) (_ *solution, err error) {
	params := method.Params(o).Scaled(1 / d.unit)
	if err := recipe.CheckMemory(d.problem.Len(), params); err != nil {
		return nil, err
	}
	s, start := new(solution), time.Now()
	if show := progress.Positions(ctx); show != nil {
		ctx = progress.WithPositions(ctx, func(distinct *mat.Dense) {
			if coords, err := spread(ctx, distinct, s.data.distinctOf, 1); err == nil {
				show(coords)
			}
		})
	}
	s.ran, err = d.processor.run(ctx, func(b backend.Backend) (err error) {
		if s.data, err = d.withoutNearCopies(ctx, o, recipe, b); err != nil {
			return err
		}
		if err := s.data.admit(Options{K: o.K}, recipe); err != nil {
			return err
		}
		s.Solution, err = method.Solve(ctx, s.data.problem, recipe, params, b)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.elapsed = time.Since(start)
	return s, nil
}

func (d *Data) embedding(ctx context.Context, s *solution, t float64) (*Embedding, error) {
	layout, err := s.Layout(ctx, t)
	if err != nil {
		return nil, err
	}
	e := &Embedding{
		Options: Options(s.Recipe.Used(s.Params).Scaled(d.unit)).With("t", t), Eigenvalues: slices.Clone(layout.Values),
		Residual: s.Residual, Converged: s.Converged, Approximation: s.Approximation, Recall: s.Recall,
		Piece: huge.Repeat(-1, len(d.distinctOf)), Pieces: s.Pieces,
		Backend: s.ran.backend, Fallback: s.ran.fallback, Elapsed: s.elapsed,
		data: d, solution: s.Solution, layout: layout, unit: 1, trust: new(atomic.Pointer[Trust]),
	}
	if sum := floats.Sum(layout.Coords.RawMatrix().Data); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, advice.BadData.Errorf("%s overflowed, because some rows are vastly farther apart than others; remove the outliers", s.Recipe.Title)
	}
	if s.Recipe.Isometric {
		e.unit = d.unit
		floats.Scale(d.unit*d.unit, e.Eigenvalues)
	}
	if e.Coords, err = spread(ctx, layout.Coords, d.distinctOf, e.unit); err != nil {
		return nil, err
	}
	for row, source := range d.distinctOf {
		if source >= 0 {
			e.Piece[row] = s.Piece[source]
		}
	}
	if s.Graph != nil {
		e.Removed = pick.Edges(d.first, s.Graph.Removed)
	}
	return e, nil
}
