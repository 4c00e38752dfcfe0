package compute

import (
	"cmp"
	"context"
	"crypto/sha256"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// Truth is what is known about the rows. Either field may be nil. A negative
// class or a NaN target marks a row for which it is unknown.
type Truth struct {
	Class  []int
	Target []float64
}

// Scores says how good an embedding is. A score that was not computed is NaN.
type Scores struct {
	// QClas is the leave-one-out error rate of the nearest-neighbour classifier,
	// and Wrong marks the rows that it misclassifies.
	QClas float64
	Wrong []bool
	// QReg is the leave-one-out error of predicting the target by least squares:
	// the root mean square of Residual.
	QReg     float64
	Residual []float64

	// Preservation adds NeighborsKept, Trustworthiness and Continuity, for which 1 is perfect, and each
	// row's own as RowNeighborsKept, RowTrustworthiness and RowContinuity. Its K is the size of
	// a neighbourhood, and Sampled is the number of rows scored if they were a sample.
	quality.Preservation
}

// Score computes Q_clas and Q_reg. Rows with NaN coordinates are left out.
func (t Truth) Score(ctx context.Context, coords *mat.Dense) (s *Scores, err error) {
	n, _ := coords.Dims()
	if t.Class != nil && len(t.Class) != n || t.Target != nil && len(t.Target) != n {
		return nil, advice.BadData.Errorf("the embedding has %d rows, but there are %d classes and %d targets", n, len(t.Class), len(t.Target))
	}
	s = &Scores{QClas: math.NaN(), QReg: math.NaN()}
	s.NeighborsKept, s.Trustworthiness, s.Continuity = math.NaN(), math.NaN(), math.NaN()
	if t.Target != nil {
		s.QReg, s.Residual = quality.Regression(coords, t.Target)
	}
	if t.Class != nil {
		s.QClas, s.Wrong, err = quality.Classification(ctx, coords, t.Class)
	}
	return s, err
}

// Score computes the scores of any embedding of the data.
func (d *Data) Score(ctx context.Context, coords *mat.Dense, truth Truth) (*Scores, error) {
	reference, err := d.referenceFor(ctx, coords)
	if err != nil {
		return nil, err
	}
	s, err := truth.Score(ctx, coords)
	if err != nil {
		return nil, err
	}
	kept, err := reference.Preservation(ctx, coords)
	if err != nil {
		return nil, err
	}
	s.Preservation = *kept
	return s, nil
}

// NeighborsKept is that one of the Scores alone, which costs far less than all of them.
func (d *Data) NeighborsKept(ctx context.Context, coords *mat.Dense) (float64, error) {
	reference, err := d.referenceFor(ctx, coords)
	if err != nil {
		return 0, err
	}
	return reference.NeighborsKept(ctx, coords)
}

// referenceFor returns the input's neighbours among the rows that coords has placed.
// Every method places the same rows, so one search serves them all.
func (d *Data) referenceFor(ctx context.Context, coords *mat.Dense) (*quality.Reference, error) {
	if n, _ := coords.Dims(); n != d.input.Len() {
		return nil, advice.BadData.Errorf("the embedding has %d rows, but the data has %d", n, d.input.Len())
	}
	type referenceKey [sha256.Size]byte
	d = cmp.Or(d.untouched, d)
	placed := make([]byte, d.input.Len())
	for _, row := range quality.Placed(coords) {
		placed[row] = 1
	}
	return cache.Get(ctx, d.problem.Stages, referenceKey(sha256.Sum256(placed)), (*quality.Reference).Bytes, func(ctx context.Context) (*quality.Reference, error) {
		return quality.NewReference(ctx, d.measured(), coords)
	})
}
