package eigen

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// The iteration takes usualSteps on a graph with even weights, and gives up after lobpcgSteps.
const usualSteps, lobpcgSteps = 6, 30

// lobpcg is Knyazev's locally optimal block preconditioned conjugate gradient method
// (2001). Each step takes the best vectors in the span of the last ones X, their
// corrections W by a rough inverse, and the previous step P. The basis holds the
// null vector, then X, P and W, and then the products of those three with the matrix.
type lobpcg struct {
	Settings
	block           int
	matrix, inverse quadOperator
	basis           *basis
	values          []float64 // These are X's Ritz values.
}

func newLOBPCG(s Settings, block int, null []float64, matrix, inverse quadOperator) *lobpcg {
	l := &lobpcg{Settings: s, block: block, matrix: matrix, inverse: inverse, basis: newBasis(len(null), 1+6*block)}
	copy(l.basis.Data, null)
	return l
}

// blocks is where some of X, P and W lie, counted from 0.
func (l *lobpcg) blocks(lo, hi int) span { return span{1 + lo*l.block, 1 + hi*l.block} }

// image is where the products of some columns lie.
func (l *lobpcg) image(s span) span { return span{s.lo + 3*l.block, s.hi + 3*l.block} }

// start is where the first X is to be put.
func (l *lobpcg) start() []float64 { return l.basis.vectors(l.blocks(0, 1)) }

// run returns vectors whose entry i is entry place[i] of those that it works on.
func (l *lobpcg) run(ctx context.Context, place []int32) (*Result, error) {
	stage, result := progress.Start(ctx, "eigenvectors", lobpcgSteps), new(Result)
	fresh := l.blocks(0, 1)
	for step := 0; step < lobpcgSteps && !result.Converged; step++ {
		if err := l.matrix.Apply(ctx, l.basis.vectors(l.image(fresh)), l.basis.vectors(fresh)); err != nil {
			return nil, err
		}
		if err := l.advance(ctx, span{1, fresh.hi}); err != nil {
			return nil, err
		}
		fresh = l.blocks(2, 3)
		excess, err := l.correct(ctx)
		if err != nil {
			return nil, err
		}
		result.Converged = l.settled(excess)
		result.Products += l.block
		stage.Add(1)
	}
	stage.Add(lobpcgSteps)
	result.GapRatio = l.values[l.Count-1] / l.values[l.Count]
	for j := range l.Count {
		vector, x := huge.Make[float64](len(place)), l.basis.Column(1+j, len(place))
		l.basis.eachChunk(ctx, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				vector[i] = x[place[i]]
			}
		})
		result.Vectors = append(result.Vectors, vector)
	}
	return result, l.basis.err
}

// correct sets W to the rough inverse of X's residuals. The inner product of the two
// estimates by how much each Ritz value exceeds its eigenvalue.
func (l *lobpcg) correct(ctx context.Context) (excess []float64, err error) {
	b, x, w := l.basis, l.blocks(0, 1), l.blocks(2, 3)
	residuals := l.image(w)
	b.eachChunk(ctx, func(lo, hi int) {
		for j, value := range l.values {
			floats.AddScaledTo(b.Column(residuals.lo+j, hi)[lo:], b.Column(l.image(x).lo+j, hi)[lo:], -value, b.Column(x.lo+j, hi)[lo:])
		}
	})
	if err := l.inverse.Apply(ctx, b.vectors(w), b.vectors(residuals)); err != nil {
		return nil, err
	}
	b.project(ctx, span{0, 1}, w)
	products := b.inner(ctx, w, residuals)
	for j := range l.block {
		excess = append(excess, math.Abs(products.At(j, j)))
	}
	return excess, b.err
}

// settled applies the Rayleigh quotient's bound: the squared sine of a vector's angle
// to the wanted span is at most its excess over its distance from the rest of the spectrum.
func (l *lobpcg) settled(excess []float64) bool {
	const caution = 20     // The next value may itself still fall.
	const rounding = 1e-16 // Nothing more is to be had where the two tie.
	rest := l.values[l.Count] - caution*excess[l.Count]
	for j, value := range l.values[:l.Count] {
		if !(excess[j] <= max(l.Tolerance*l.Tolerance*(rest-value), max(rounding, l.Slack)*value)) {
			return false
		}
	}
	return true
}

// advance makes X the lowest Ritz vectors in the span of some leading blocks, and P the step that leads there: at first none.
func (l *lobpcg) advance(ctx context.Context, known span) error {
	b := l.basis
	gram, projected := b.inner(ctx, known, known), b.inner(ctx, known, l.image(known))
	if b.err != nil {
		return b.err
	}
	values, vectors, err := lowestPairs(ctx, projected, gram, l.block)
	if err != nil {
		return err
	}
	l.values = values
	weights := mat.NewDense(known.len(), 2*l.block, nil)
	weights.Augment(vectors, vectors)
	weights.Slice(0, l.block, l.block, 2*l.block).(*mat.Dense).Zero()
	for _, source := range []span{known, l.image(known)} {
		b.combine(ctx, b.From(0, source.lo), source, weights)
	}
	// The null vector has the least Rayleigh quotient, so rounding's trace of it would grow at each step.
	// Taking it out leaves the products as they are.
	b.project(ctx, span{0, 1}, l.blocks(0, 2))
	return b.err
}

// lowestPairs solves a·v = λ·gram·v for so many of the lowest pairs, leaving out directions that gram barely spans.
func lowestPairs(ctx context.Context, a, gram *mat.Dense, count int) (values []float64, vectors mat.Matrix, err error) {
	const dependent = 1e-10
	size, _ := gram.Dims()
	scale := mat.NewDiagDense(size, nil)
	for i := range size {
		if square := gram.At(i, i); square > 0 {
			scale.SetDiag(i, 1/math.Sqrt(square))
		}
	}
	spreads, axes, err := eigenIn(ctx, gram, scale)
	if err != nil {
		return nil, nil, err
	}
	first := 0
	for first < size-count && spreads[first] < dependent {
		first++
	}
	orthonormal := mat.NewDense(size, size-first, nil)
	orthonormal.Apply(func(i, j int, _ float64) float64 { return axes.At(i, first+j) / math.Sqrt(spreads[first+j]) }, orthonormal)
	values, all, err := eigenIn(ctx, a, orthonormal)
	if err != nil {
		return nil, nil, err
	}
	return values[:count], all.Slice(0, size, 0, count), nil
}

// eigenIn returns the ascending eigenvalues of frameᵀ·a·frame, and frame times its eigenvectors.
func eigenIn(ctx context.Context, a, frame mat.Matrix) ([]float64, *mat.Dense, error) {
	var within, own, vectors mat.Dense
	within.Product(frame.T(), a, frame)
	solved, err := factorize(ctx, mat.NewSymDense(within.RawMatrix().Rows, within.RawMatrix().Data))
	if err != nil {
		return nil, nil, err
	}
	solved.VectorsTo(&own)
	vectors.Mul(frame, &own)
	return solved.Values(nil), &vectors, nil
}
