package method

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/eigen"
)

// walk is a random walk with affinities A(i, j) = scale[i]·K(i, j)·scale[j].
// Laplacian eigenmaps and diffusion maps both embed by its slowest modes.
type walk struct {
	kernel  eigen.Operator // It is K without its diagonal.
	scale   []float64
	outflow []float64 // These are A's row sums without the diagonal.
	degree  []float64 // These are A's whole row sums.
}

// newWalk weights each row by its mass, divided by its density to the power
// alpha. loop gives K's diagonal.
func newWalk(ctx context.Context, kernel eigen.Operator, mass []float64, loop func(i int) float64, alpha float64) (*walk, error) {
	n := len(mass)
	w := &walk{kernel: kernel, scale: slices.Clone(mass), outflow: make([]float64, n), degree: make([]float64, n)}
	if alpha != 0 {
		density := make([]float64, n)
		if err := kernel.Apply(ctx, density, mass); err != nil {
			return nil, err
		}
		for i := range w.scale {
			w.scale[i] /= math.Pow(density[i]+loop(i)*mass[i], alpha)
		}
	}
	if err := kernel.Apply(ctx, w.outflow, w.scale); err != nil {
		return nil, err
	}
	for i, s := range w.scale {
		w.outflow[i] *= s
		w.degree[i] = w.outflow[i] + loop(i)*s*s
	}
	return w, nil
}

func uniform(value float64) func(int) float64 { return func(int) float64 { return value } }

func (w *walk) Size() int { return len(w.degree) }

// Apply multiplies by D^-½ A D^-½, which has the walk's eigenvalues.
func (w *walk) Apply(ctx context.Context, dst, src []float64) error {
	n := w.Size()
	factor, scaled := make([]float64, n), make([]float64, len(src))
	for i := range factor {
		factor[i] = w.scale[i] / math.Sqrt(w.degree[i])
	}
	for at := 0; at < len(src); at += n {
		floats.MulTo(scaled[at:at+n], src[at:at+n], factor)
	}
	if err := w.kernel.Apply(ctx, dst, scaled); err != nil {
		return err
	}
	for at := 0; at < len(src); at += n {
		for i, f := range factor {
			dst[at+i] = f*dst[at+i] + (1-w.outflow[i]/w.degree[i])*src[at+i]
		}
	}
	return nil
}

// stationary returns the unit eigenvector of Apply that belongs to the constant mode.
func (w *walk) stationary() []float64 {
	v, total := make([]float64, w.Size()), floats.Sum(w.degree)
	for i, d := range w.degree {
		v[i] = math.Sqrt(d / total)
	}
	return v
}

// sparseModes returns the slowest non-constant modes, each of unit norm under
// the stationary distribution, with the Laplacian's eigenvalues 1 − λ.
func (w *walk) sparseModes(ctx context.Context, weights *sparse.CSR, count int) (*Fit, error) {
	l, err := normalizedLaplacian(ctx, weights, w)
	if err != nil {
		return nil, err
	}
	constant := w.stationary()
	s := modeSettings(ctx)
	s.Count, s.Deflate = count, [][]float64{constant}
	// Dividing by the constant mode magnifies the error at a row of low degree.
	s.Tolerance = max(s.Tolerance*min(1, 10*floats.Min(constant)/floats.Max(constant)), 1e-8)
	pairs, err := eigen.Smallest(ctx, l, s)
	if err != nil {
		return nil, err
	}
	return fitOf(pairs, func(i, _ int) float64 { return 1 / constant[i] }), nil
}

// denseModes is sparseModes for a float32 kernel of the given relative
// accuracy, and returns the walk's own eigenvalues λ.
func (w *walk) denseModes(ctx context.Context, count int, noise float64) (*Fit, error) {
	constant := w.stationary()
	pairs, err := eigen.Largest(ctx, w, eigen.Settings{Count: count, Deflate: [][]float64{constant}, Noise: noise})
	if err != nil {
		return nil, err
	}
	// Near 1 it is the rates of decay, 1 − λ, that tell modes apart.
	last := pairs.Values[len(pairs.Values)-1]
	pairs.GapRatio = min(pairs.GapRatio, (1-last)/(1-last*pairs.GapRatio))
	return fitOf(pairs, func(i, _ int) float64 { return 1 / constant[i] }), nil
}

// spread returns where a walker that starts on row is after some steps.
func (w *walk) spread(ctx context.Context, row, steps int) ([]float64, error) {
	// A distribution p moves as D^-½ p does under Apply.
	root := w.stationary()
	now, next := make([]float64, w.Size()), make([]float64, w.Size())
	now[row] = 1 / root[row]
	for range steps {
		if err := w.Apply(ctx, next, now); err != nil {
			return nil, err
		}
		now, next = next, now
	}
	for i := range now {
		now[i] = max(0, now[i]*root[i])
	}
	return now, nil
}
