// Package eigen finds a few eigenpairs at one end of the spectrum of a large
// symmetric matrix. A restarted block Lanczos does nearly all the work; the
// bottom of a sparse matrix reaches it as an inverse or as a polynomial. Only a
// large Laplacian in few dimensions goes to LOBPCG, with a multigrid cycle.
package eigen

import (
	"context"
	"fmt"
)

// Operator is a symmetric matrix, known only by its products.
type Operator interface {
	// Size is the number of rows.
	Size() int
	// Apply multiplies the matrix by each of the vectors that src holds end to end.
	Apply(ctx context.Context, dst, src []float64) error
}

// Settings says which eigenpairs are wanted, and how well.
type Settings struct {
	// Count is the number of pairs. A matrix that has fewer gives all it has.
	Count int
	// Tolerance bounds the angle between each vector and the true span of the
	// wanted ones. Zero stands for 10⁻⁴.
	Tolerance float64
	// Slack, unless 0, lets the multigrid route also stop once each eigenvalue is right to this share.
	// What error is left then lies mostly in rough modes, and turns a vector far less than Tolerance's bound fears.
	Slack float64
	// Deflate holds known orthonormal eigenvectors, which are left out.
	Deflate [][]float64
	// Block is the number of vectors in each product, at least 2. Zero stands for 4.
	Block int
	// Noise is the accuracy of a product relative to the norm of the matrix:
	// 10⁻⁷ for one stored in float32. Zero stands for that of float64.
	Noise float64
	// MostFlops, unless zero, bounds the arithmetic of the factor that Smallest may make.
	MostFlops float64
}

// TooManyFlops is the error for a factor beyond Settings.MostFlops. It holds what the factor would take.
type TooManyFlops float64

func (f TooManyFlops) Error() string {
	return fmt.Sprintf("the sparse factor would take %.2g operations", float64(f))
}

// Result holds eigenpairs, the most extreme first.
type Result struct {
	Values []float64
	// Vectors are orthonormal.
	Vectors [][]float64
	// Residuals holds ‖Av − λv‖ for each pair.
	Residuals []float64
	// Converged is false if the work ran out first. The pairs are then the best found.
	Converged bool
	// GapRatio is the first eigenvalue left out over the last one found, in the operator that Lanczos ran on:
	// 1 if they tie, and 0 if there is none. It errs low, since that pair need not have converged.
	GapRatio float64
	// Products counts the vectors that were multiplied or solved for.
	Products int
}

const (
	defaultTolerance = 1e-4
	defaultBlock     = 4
	float64Noise     = 1e-13
	// defaultSteps bounds the block products of one Lanczos run.
	defaultSteps = 400
)

// Largest returns the algebraically largest eigenpairs of op in descending
// order, each as often as it is repeated. The work is bounded: running out of
// it is reported in the result, and is not an error.
func Largest(ctx context.Context, op Operator, s Settings) (*Result, error) {
	s = s.resolved(op.Size())
	return search{op: op, Settings: s, steps: s.stepsFor(defaultSteps)}.run(ctx)
}

// resolved fills in the defaults for a matrix of n rows.
func (s Settings) resolved(n int) Settings {
	s.Count = max(0, min(s.Count, n-len(s.Deflate)))
	if s.Tolerance == 0 {
		s.Tolerance = defaultTolerance
	}
	if s.Block == 0 {
		s.Block = defaultBlock
	}
	s.Block = max(s.Block, 2)
	s.Noise = max(s.Noise, float64Noise)
	return s
}
