package compute_test

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// fuse is a context that counts how often it is asked, and cancels itself when left reaches 0.
type fuse struct {
	context.Context
	cancel context.CancelFunc
	left   atomic.Int64
}

func newFuse(t *testing.T, looks int64) *fuse {
	f := new(fuse)
	f.Context, f.cancel = context.WithCancel(t.Context())
	f.left.Store(looks)
	return f
}

func (f *fuse) Err() error {
	if f.left.Add(-1) == 0 {
		f.cancel()
	}
	return f.Context.Err()
}

// cancelEverywhere cancels call at ever later looks at its context, until it gets to the end.
// Each call must report the cancel, or else give the answer of one that was left in peace.
func cancelEverywhere[T any](t *testing.T, name string, call func(context.Context) (T, error)) {
	t.Helper()
	var answers []T
	for looks := int64(1); ; looks += 1 + looks/3 {
		ctx := newFuse(t, looks)
		got, err := call(ctx)
		if err == nil && looks > 1 {
			answers = append(answers, got)
		} else if !errors.Is(err, context.Canceled) {
			t.Fatalf("%s, cancelled at look %d, gave the error %v", name, looks, err)
		}
		if ctx.left.Load() > 0 {
			break
		}
	}
	want, err := call(t.Context())
	for _, got := range answers {
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s passed off a cancelled answer as whole; error %v", name, err)
		}
	}
}

func TestEmbeddingStopsAtAnyLookAtTheContext(t *testing.T) {
	x, more := generate(t, "classic", 0, 600, 1).X, generate(t, "classic", 0, 20, 2).X
	eachMethod(t, func(t *testing.T, m compute.Method) {
		o := compute.Options{Method: m}
		cancelEverywhere(t, "Embed", func(ctx context.Context) (*mat.Dense, error) {
			e, err := compute.Embed(ctx, x, o)
			if err != nil {
				return nil, err
			}
			return e.Coords, nil
		})
		e := embed(t, x, o)
		cancelEverywhere(t, "Diagnose", e.Diagnose)
		cancelEverywhere(t, "Project", func(ctx context.Context) (*mat.Dense, error) { return e.Project(ctx, more) })
	})
}

func TestInspectionStopsAtAnyLookAtTheContext(t *testing.T) {
	roll := generate(t, "classic", 0, 300, 1)
	d, err := compute.Prepare(t.Context(), roll.X, compute.Config{})
	if err != nil {
		t.Fatal(err)
	}
	e, walk := embed(t, roll.X, compute.Options{Method: compute.Isomap}), embed(t, roll.X, compute.Options{Method: compute.Diffusion})
	for name, call := range map[string]func(context.Context) (any, error){
		"Score": func(ctx context.Context) (any, error) {
			return d.Score(ctx, e.Coords, compute.Truth{Class: roll.Class, Target: roll.Target})
		},
		"Neighborhood":       func(ctx context.Context) (any, error) { return d.Neighborhood(ctx, e.Coords, 7) },
		"Pairs":              func(ctx context.Context) (any, error) { return d.Pairs(ctx, e.Coords, e.Graph()) },
		"IntrinsicDimension": func(ctx context.Context) (any, error) { return d.IntrinsicDimension(ctx) },
		"Diffuse":            func(ctx context.Context) (any, error) { return walk.Diffuse(ctx, 7, 8) },
		"Path": func(ctx context.Context) (any, error) {
			rows, _, _, err := e.Path(ctx, 7, 8)
			return rows, err
		},
	} {
		cancelEverywhere(t, name, call)
	}
}

func TestPassesOverTheDataLookAtTheContextThroughout(t *testing.T) {
	const n, side, valuesPerLook = 200_000, 1000, 1 << 16
	roll := generate(t, "classic", 0, n, 1).X
	few := rowRange(roll, 0, side)
	prepare := func(x mat.Matrix, metric compute.Metric) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := compute.Prepare(ctx, x, compute.Config{Metric: metric})
			return err
		}
	}
	for name, c := range map[string]struct {
		values int64 // read in all passes
		call   func(context.Context) error
	}{
		"Generate": {3 * n, func(ctx context.Context) error {
			_, err := dataset.Generate(ctx, dataset.Spec{Name: "classic", N: n})
			return err
		}},
		"Prepare":               {2 * 3 * n, prepare(roll, compute.Euclidean)},
		"Prepare of a view":     {3 * 3 * n, prepare(mat.DenseCopyOf(roll.T()).T(), compute.Euclidean)},
		"Prepare of directions": {4 * 3 * n, prepare(roll, compute.Cosine)},
		"Prepare of distances":  {4 * side * side, prepare(distancesBetween(few, few), compute.Precomputed)},
	} {
		ctx := newFuse(t, 0)
		if err := c.call(ctx); err != nil {
			t.Fatal(err)
		}
		if looks := -ctx.left.Load(); looks < c.values/valuesPerLook {
			t.Errorf("%s looked at its context %d times in %d values", name, looks, c.values)
		}
	}
}
