// Package backend states what the engine asks of a processor: the work whose
// cost grows with the square of the number of rows. Packages cpu and gpu meet it.
package backend

import (
	"context"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Backend computes over pairs of rows. Its methods are safe for concurrent use,
// stop soon after a cancel, and return the same bytes at any thread count.
type Backend interface {
	// Name is "cpu" or "gpu".
	Name() string

	// Nearest lists the k nearest rows of p for each query, exactly as
	// Points.Distance ranks them, with ties to the lower index. Nil queries
	// stand for p's own rows, each of which then leaves itself out.
	Nearest(ctx context.Context, p Points, queries *mat.Dense, k int) (*Neighbors, error)

	// Within returns, in row i, the distance to every other row that lies at
	// most radius[i] from it. Columns ascend, and a distance of zero is stored.
	Within(ctx context.Context, p Points, radius []float64) (*sparse.CSR, error)

	// Pairwise returns the matrix of e for all pairs of p's rows.
	Pairwise(ctx context.Context, p Points, e Entry) (Matrix, error)

	// Cross fills dst with e between each query and each row of p, one query after another.
	Cross(ctx context.Context, dst []float32, p Points, queries *mat.Dense, e Entry) error

	// Geodesics returns the squared lengths of all shortest paths in a
	// connected graph, given as the symmetric matrix of its edge lengths.
	Geodesics(ctx context.Context, graph *sparse.CSR) (Matrix, error)

	// Descend starts to move points by the forces between them. They begin at rest.
	Descend(ctx context.Context, f *Forces, points []simd.Body) (Descent, error)
}

// ExactLimit is the number of rows up to which no work on all pairs is approximated unasked.
const ExactLimit = 20_000

// Approximator is a Backend that can give up a few neighbours for speed.
type Approximator interface {
	// Approximate is Nearest, but for at most 1% of the neighbours, in whose places
	// stand farther rows. It returns nil where Nearest would be about as quick.
	Approximate(ctx context.Context, p Points, queries *mat.Dense, k int) (*Neighbors, error)
}

// Matrix is a symmetric float32 matrix with a zero diagonal. It stays in the
// memory of the back end that made it, and is safe for concurrent use.
type Matrix interface {
	// Size is the number of rows.
	Size() int
	// Apply multiplies the matrix by each of the vectors that src holds end to
	// end. A few vectors cost little more than one.
	Apply(ctx context.Context, dst, src []float64) error
	// Release frees the matrix, which must not be used again.
	Release()
}

// Neighbors lists K rows for each query, nearest first.
type Neighbors struct {
	K        int
	Index    []int32
	Distance []float64
	// Recall is the measured share of the true neighbours that approximate lists hold, and 0 for exact ones.
	Recall float64
}

// NewNeighbors allocates the lists of n queries.
func NewNeighbors(ctx context.Context, n, k int) (nb *Neighbors, err error) {
	nb = &Neighbors{K: k}
	if nb.Index, err = huge.Claim[int32](ctx, n*k); err == nil {
		nb.Distance, err = huge.Claim[float64](ctx, n*k)
	}
	return nb, err
}

// Len is the number of queries.
func (nb *Neighbors) Len() int {
	if nb.K == 0 {
		return 0
	}
	return len(nb.Index) / nb.K
}

// Row returns views of the list of query i.
func (nb *Neighbors) Row(i int) (index []int32, distance []float64) {
	lo, hi := i*nb.K, (i+1)*nb.K
	return nb.Index[lo:hi:hi], nb.Distance[lo:hi:hi]
}

// SetRow makes list i the start of list j of from.
func (nb *Neighbors) SetRow(i int, from *Neighbors, j int) {
	index, distance := nb.Row(i)
	copy(index, from.Index[j*from.K:])
	copy(distance, from.Distance[j*from.K:])
}

// First returns the k nearest of each list: nb itself if it has no more.
func (nb *Neighbors) First(ctx context.Context, k int) (*Neighbors, error) {
	if k >= nb.K {
		return nb, nil
	}
	first, err := NewNeighbors(ctx, nb.Len(), k)
	if err != nil {
		return nil, err
	}
	first.Recall = nb.Recall
	return first, parallel.For(ctx, nb.Len(), 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			first.SetRow(i, nb, i)
		}
	})
}
