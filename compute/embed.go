package compute

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// Embed embeds the rows of x, by Euclidean distance on the CPU.
func Embed(ctx context.Context, x mat.Matrix, o Options) (*Embedding, error) {
	d, err := Prepare(ctx, x, Config{})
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

// solution is a cached solve, which serves every T.
type solution struct {
	attempt
	ran     run
	elapsed time.Duration
}

// Embed runs one method. Options that differ only in T share one solve.
func (d *Data) Embed(ctx context.Context, o Options) (*Embedding, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	recipe, err := o.Method.recipe()
	if err != nil {
		return nil, err
	}
	if err := d.admit(o, recipe); err != nil {
		return nil, err
	}
	o = o.usedBy(recipe)
	key := o.With("t", 0)
	s, err := d.solutions.Get(ctx, key, func() (*solution, error) { return d.solve(ctx, key, recipe) })
	if err != nil {
		return nil, err
	}

	layout, err := s.Layout(ctx, s.options.With("t", o.T).view())
	if err != nil {
		return nil, err
	}
	return d.embedding(ctx, s, layout, recipe, o.T)
}

// view says how the options turn a solution into coordinates.
func (o Options) view() method.View {
	view := method.View{Dims: o.Dims, T: o.T}
	if o.Independent {
		view.Choose = quality.IndependentColumns
	}
	return view
}

// admit refuses options that this data is too small for.
func (d *Data) admit(o Options, recipe method.Recipe) error {
	n := d.problem.Len()
	if most := d.MaxDims(o.Method); o.Dims > most {
		return advice.BadOption.Errorf("%s gives at most %d dimensions for %d distinct rows of %d columns, not %d",
			recipe.Title, most, n, d.input.Columns(), o.Dims).Try(advice.Set("Use fewer dimensions", "dims", float64(most)))
	}
	if recipe.Links == method.ByGraph && o.K >= n {
		return advice.BadOption.Errorf("k is %d, but each of the %d distinct rows has only %d others", o.K, n, n-1).Try(advice.SmallerK)
	}
	return nil
}

func (d *Data) solve(ctx context.Context, o Options, recipe method.Recipe) (*solution, error) {
	if err := recipe.CheckMemory(d.problem.Len(), d.params(o)); err != nil {
		return nil, err
	}
	start, asked := time.Now(), o.Detach
	o.Detach = asked || recipe.Links == method.ByGraph && o.K == 0 && o.Radius == 0
	s := new(solution)
	var err error
	s.ran, err = d.processor.run(ctx, func(b backend.Backend) (err error) {
		s.attempt, err = d.solveWithDefaults(ctx, b, o, recipe)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.options.Detach, s.elapsed = asked || s.Detached, time.Since(start)
	return s, nil
}

// params converts options to the units of d.problem.
func (d *Data) params(o Options) method.Params {
	// spareDims is how many further eigenvectors Independent may choose from.
	const spareDims = 8
	p := method.Params{
		Dims: o.Dims, K: o.K, Radius: o.Radius / d.unit, Sigma2: o.Sigma2 / (d.unit * d.unit),
		Alpha: o.Alpha, Landmarks: o.Landmarks, Exact: o.Exact, Repair: o.Repair, Detach: o.Detach,
	}
	if o.Independent {
		p.Dims, p.Spare = p.Dims+spareDims, spareDims
	}
	return p
}

func (d *Data) embedding(ctx context.Context, s *solution, layout *method.Layout, recipe method.Recipe, t float64) (_ *Embedding, err error) {
	e := &Embedding{
		Options: s.options.With("t", t), Eigenvalues: slices.Clone(layout.Values),
		Residual: s.Residual, Converged: s.Converged, Approximation: s.Approximation,
		Piece: huge.Repeat(-1, len(d.site)), Pieces: s.Pieces,
		Backend: s.ran.backend, Fallback: s.ran.fallback, Elapsed: s.elapsed,
		data: d, solution: s.Solution, layout: layout, unit: 1,
	}
	if sum := floats.Sum(layout.Coords.RawMatrix().Data); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, advice.BadData.Errorf("%s overflowed, because some rows are vastly farther apart than others; remove the outliers", recipe.Title)
	}
	if recipe.Isometric {
		e.unit = d.unit
		floats.Scale(d.unit*d.unit, e.Eigenvalues)
	}
	if e.Coords, err = spread(ctx, layout.Coords, d.site, e.unit); err != nil {
		return nil, err
	}
	for row, source := range d.site {
		if source >= 0 {
			e.Piece[row] = s.Piece[source]
		}
	}
	if s.Graph != nil {
		e.Removed = d.inputEdges(s.Graph.Removed)
	}
	return e, nil
}
