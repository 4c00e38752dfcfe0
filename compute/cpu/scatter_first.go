package cpu

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Scatter multiplies by XᵀX, for the centred rows X.
type Scatter struct {
	x    *mat.Dense
	mean []float64
}

// Covariance returns the scatter matrix of x's rows.
func Covariance(_ context.Context, x *mat.Dense) (*Scatter, error) {
	n, d := x.Dims()
	s := &Scatter{x, make([]float64, d)}
	for i := range n {
		floats.AddScaled(s.mean, 1/float64(n), x.RawRowView(i))
	}
	return s, nil
}

// Mean is the mean row.
func (s *Scatter) Mean() []float64 { return s.mean }

// Size is the number of columns.
func (s *Scatter) Size() int { return len(s.mean) }

// Apply multiplies each vector in src.
func (s *Scatter) Apply(ctx context.Context, dst, src []float64) error {
	n, d := s.x.Dims()
	clear(dst)
	row := make([]float64, d)
	for i := range n {
		floats.SubTo(row, s.x.RawRowView(i), s.mean)
		for at := 0; at < len(src); at += d {
			floats.AddScaled(dst[at:at+d], floats.Dot(row, src[at:at+d]), row)
		}
	}
	return ctx.Err()
}
