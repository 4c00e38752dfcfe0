package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// search is a request for the largest eigenpairs of op.
type search struct {
	Settings
	op    Operator
	steps int
	// polish multiplies the vectors by op once more, which the recurrence gives
	// for nothing. It damps the error along eigenvalues that are near zero in op,
	// and so largest in a matrix that op inverts.
	polish bool
}

// stepsFor adds to a bound on the steps for a few pairs what many pairs need.
func (s Settings) stepsFor(few int) int { return few + 6*(s.Count/s.Block) }

// run widens the block and starts again if it may have been too narrow: a
// block of b vectors sees at most b copies of a repeated eigenvalue.
func (s search) run(ctx context.Context) (*Result, error) {
	if s.Count == 0 {
		return &Result{Converged: true}, ctx.Err()
	}
	for products := 0; ; s.Block = min(s.Count, 4*s.Block) {
		result, complete, err := s.attempt(ctx)
		if err != nil {
			return nil, err
		}
		if products += result.Products; complete {
			result.Products = products
			return result, nil
		}
	}
}

func (s search) attempt(ctx context.Context) (result *Result, complete bool, err error) {
	l := newLanczos(s)
	defer l.basis.release()
	pairs, err := l.iterate(ctx)
	if err != nil {
		return nil, false, err
	}
	result = l.result(ctx, pairs)
	return result, !pairs.converged || !pairs.mayHideCopies(s.Count, l.Block), l.basis.err
}

// lanczos is the block Lanczos method with full reorthogonalisation and the
// thick restart of Wu and Simon (2000). The basis holds the deflated vectors,
// then the size columns V that op has multiplied, then the next block Q, and
//
//	op·V = [V Q]·h.
type lanczos struct {
	search
	basis    *basis
	h        *mat.Dense
	size     int
	capacity int // V may hold this many vectors.
	products int
	norm     float64 // It is op's norm, as far as that has shown itself.
}

func newLanczos(s search) *lanczos {
	n := s.op.Size()
	l := &lanczos{search: s, capacity: 2*s.Count + max(44, 6*s.Block)}
	if free := n - len(s.Deflate); free <= l.capacity+s.Block {
		// One block spans the whole space, and the first step is a dense solve.
		l.Block, l.capacity = free, free
	}
	l.basis = newBasis(n, len(s.Deflate)+l.capacity+l.Block)
	for j, vector := range s.Deflate {
		copy(l.basis.Column(j, n), vector)
	}
	l.h = mat.NewDense(l.capacity+l.Block, l.capacity, nil)
	return l
}

// multiplied is where V lies in the basis, and next is where Q does.
func (l *lanczos) multiplied() span { return span{len(l.Deflate), len(l.Deflate) + l.size} }
func (l *lanczos) next() span       { return span{l.multiplied().hi, l.multiplied().hi + l.Block} }

// iterate steps until the wanted pairs converge or the steps run out.
func (l *lanczos) iterate(ctx context.Context) (*ritzPairs, error) {
	const progressUnits = 100
	stage, reported := progress.Start(ctx, "eigenvectors", progressUnits), 0
	for j := l.next().lo; j < l.next().hi; j++ {
		l.basis.randomize(ctx, j)
	}
	l.basis.orthonormalize(ctx, l.next(), 0)

	// Two steps on a matrix of low rank can settle on half of a close pair.
	recent, nextLook := 0, 3
	for step := 1; ; step++ {
		if err := l.extend(ctx, recent); err != nil {
			return nil, err
		}
		recent = l.multiplied().hi - l.Block
		full := l.size+l.Block > l.capacity
		if !full && (l.size <= l.Count || step < min(nextLook, l.steps)) {
			continue
		}
		pairs, err := l.ritz(ctx)
		if err != nil {
			return nil, err
		}
		if pairs.converged || step >= l.steps || l.exhausted() {
			stage.Add(progressUnits)
			return pairs, nil
		}
		if done := int(progressUnits * max(pairs.progress, float64(step)/float64(l.steps))); done > reported {
			stage.Add(done - reported)
			reported = done
		}
		// On short vectors a look at the projected matrix costs more than a
		// step, so it waits while the end is far, and the longer in a long run.
		nextLook = step + 1 + min(4*l.size*l.size/l.basis.rows, int(float64(max(4, step/2))*(1-pairs.progress)))
		if l.size > largeProjection {
			nextLook += l.size / (2 * l.Block)
		}
		if full {
			l.restart(ctx, pairs)
			recent = 0
		}
	}
}

// exhausted reports whether V spans the whole space.
func (l *lanczos) exhausted() bool { return l.multiplied().hi == l.basis.rows }

// extend moves Q into V, and makes a new Q of its product with op. That product
// is already orthogonal, but for rounding, to the columns before recent.
func (l *lanczos) extend(ctx context.Context, recent int) error {
	source := l.next()
	l.size += l.Block
	l.products += l.Block
	if l.basis.err != nil {
		return l.basis.err
	}
	if err := l.op.Apply(ctx, l.basis.vectors(l.next()), l.basis.vectors(source)); err != nil {
		return err
	}
	target := l.h.Slice(0, l.size+l.Block, l.size-l.Block, l.size).(*mat.Dense)
	if l.exhausted() {
		target.Copy(l.basis.inner(ctx, l.multiplied(), l.next()))
	} else {
		product := l.basis.orthonormalize(ctx, l.next(), recent)
		target.Copy(product.Slice(len(l.Deflate), l.next().hi, 0, l.Block))
	}
	return l.basis.err
}

// restart shrinks V to its leading Ritz vectors.
func (l *lanczos) restart(ctx context.Context, pairs *ritzPairs) {
	keep := l.Count + (l.size-l.Count)*2/5
	oldNext := l.basis.vectors(l.next())
	l.basis.combine(ctx, l.basis.From(0, len(l.Deflate)), l.multiplied(), pairs.vectors.Slice(0, l.size, 0, keep))
	l.size = keep
	copy(l.basis.vectors(l.next()), oldNext)

	l.h.Zero()
	for i, value := range pairs.values[:keep] {
		l.h.Set(i, i, value)
	}
	l.h.Slice(keep, keep+l.Block, 0, keep).(*mat.Dense).Copy(pairs.tails)
}

// result forms the wanted Ritz vectors.
func (l *lanczos) result(ctx context.Context, pairs *ritzPairs) *Result {
	source := l.multiplied()
	weights := mat.NewDense(l.size+l.Block, l.Count, nil)
	weights.Copy(pairs.vectors)
	if l.polish && pairs.converged && !l.exhausted() {
		source.hi += l.Block
		for j, value := range pairs.values[:l.Count] {
			if pairs.residuals[j] >= l.Tolerance*math.Abs(value) {
				continue
			}
			for i := range l.Block {
				weights.Set(l.size+i, j, pairs.tails.At(i, j)/value)
			}
		}
		orthonormalizeColumns(weights)
	}
	n := l.basis.rows
	vectors := simd.Columns{Data: huge.Make[float64](n * l.Count), Stride: n}
	l.basis.combine(ctx, vectors, source, weights.Slice(0, source.len(), 0, l.Count))
	return &Result{
		Values: pairs.values[:l.Count], Vectors: slices.Collect(slices.Chunk(vectors.Data, n)),
		Residuals: pairs.residuals[:l.Count], Converged: pairs.converged, Products: l.products, GapRatio: pairs.gapRatio(l.Count),
	}
}

// orthonormalizeColumns runs Gram–Schmidt on a small matrix that is nearly orthonormal.
func orthonormalizeColumns(m *mat.Dense) {
	_, count := m.Dims()
	for j := range count {
		column := m.ColView(j).(*mat.VecDense)
		for i := range j {
			earlier := mat.VecDenseCopyOf(m.ColView(i))
			column.AddScaledVec(column, -mat.Dot(column, earlier), earlier)
		}
		column.ScaleVec(1/column.Norm(2), column)
	}
}
