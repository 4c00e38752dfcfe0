package compute

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/quality"
)

// Truth is what is known about the rows. Either field may be nil.
type Truth struct {
	Class  []int
	Target []float64
}

// Scores says how good an embedding is. A score that was not computed is NaN.
type Scores struct {
	QClas, QReg float64
	Wrong       []bool
	Residual    []float64
	quality.Preservation
}

// Score computes Q_clas and Q_reg.
func (t Truth) Score(ctx context.Context, coords *mat.Dense) (s *Scores, err error) {
	s = &Scores{QClas: math.NaN(), QReg: math.NaN()}
	s.Trustworthiness, s.Continuity = math.NaN(), math.NaN()
	if t.Target != nil {
		s.QReg, s.Residual = quality.Regression(coords, t.Target)
	}
	if t.Class != nil {
		s.QClas, s.Wrong, err = quality.Classification(ctx, coords, t.Class)
	}
	return s, err
}

// Score computes all four scores of an embedding of the data.
func (d *Data) Score(ctx context.Context, coords *mat.Dense, truth Truth) (*Scores, error) {
	s, err := truth.Score(ctx, coords)
	if err != nil {
		return nil, err
	}
	kept, err := quality.Neighborhoods(ctx, d.input, coords)
	if err != nil {
		return nil, err
	}
	s.Preservation = *kept
	return s, nil
}
