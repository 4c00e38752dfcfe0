package cpu

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Scatter multiplies by XᵀX in float64, where X holds centred rows. Where a few
// products are likely to do, it passes over the rows for each, and forms the
// matrix only once they have cost as much. It is not safe for concurrent use.
type Scatter struct {
	x      *mat.Dense // It holds the rows, less origin.
	origin []float64
	centre []float64 // It is a central row of x.
	mean   []float64 // It is the mean of x's rows.
	// credit is the number of vectors that may still be multiplied by passes.
	credit int
	formed simd.Columns // It is empty until the matrix is formed.
}

// Covariance returns the scatter matrix of x's rows, for finding that many eigenvectors.
func Covariance(ctx context.Context, x *mat.Dense, wanted int) (s *Scatter, err error) {
	const (
		widestFormed  = 2000
		columnsAPiece = 10 // So many columns make forming the matrix as dear as one more vector.
		endless       = 1 << 30
	)
	n, columns := x.Dims()
	s = &Scatter{x: x, origin: make([]float64, columns), credit: columns / columnsAPiece}
	if columns > min(widestFormed, 2*n) {
		s.credit = endless
	}
	var steep, remote bool
	s.centre, steep, remote = probe(x)
	switch {
	case s.credit < endless && (remote || !steep || s.credit < 24+4*wanted):
		return s, s.form(ctx)
	case remote:
		if err := s.moveToCentre(); err != nil {
			return nil, err
		}
	}
	s.mean, err = s.sumRows(ctx, 1, func(weights, _ simd.Columns, rows int) {
		for i := range rows {
			weights.Data[i] = 1 / float64(n)
		}
	})
	return s, err
}

// probe returns the most central of some rows. It judges from them whether the
// spectrum falls steeply, so that its leading vectors converge soon, and whether
// the rows lie so far from the origin that centring afterwards would cancel digits.
func probe(x *mat.Dense) (centre []float64, steep, remote bool) {
	const probes, steepRank, remoteSpreads = 32, 20, 100
	n, columns := x.Dims()
	chosen := pick.Sample(n, probes)
	sample, m := mat.DenseCopyOf(pick.Rows(x, chosen)), len(chosen)
	mean := dense.Mean(x, chosen)
	for i := range m {
		floats.Sub(sample.RawRowView(i), mean)
	}
	gram := mat.NewDense(m, m, nil)
	rows := simd.Columns{Data: sample.RawMatrix().Data, Stride: columns}
	simd.InnerProducts(simd.Columns{Data: gram.RawMatrix().Data, Stride: m}, rows, rows, m, m, columns)
	trace, norm := gram.Trace(), gram.Norm(2)
	central := slices.MinFunc(pick.All(m), func(i, j int) int { return cmp.Compare(gram.At(i, i), gram.At(j, j)) })
	return x.RawRowView(chosen[central]), trace*trace < steepRank*norm*norm, floats.Dot(mean, mean) > remoteSpreads*trace/float64(m)
}

// moveToCentre makes s work on a copy of its rows, with the central one at the origin.
func (s *Scatter) moveToCentre() error {
	n, columns := s.x.Dims()
	if err := memory.Check("centring the rows", 8*int64(n)*int64(columns), advice.FewerRows, advice.FewerColumns); err != nil {
		return err
	}
	s.x, s.origin, s.centre = mat.DenseCopyOf(s.x), s.centre, s.origin
	for i := range n {
		floats.Sub(s.x.RawRowView(i), s.origin)
	}
	return nil
}

func (s *Scatter) form(ctx context.Context) (err error) {
	s.formed, s.mean, err = formScatter(ctx, s.x, s.centre)
	return err
}

// Size is the number of columns.
func (s *Scatter) Size() int { return len(s.centre) }

// Mean returns the mean row.
func (s *Scatter) Mean() []float64 { return floats.AddTo(make([]float64, s.Size()), s.origin, s.mean) }

// Apply multiplies each of the vectors that src holds end to end.
func (s *Scatter) Apply(ctx context.Context, dst, src []float64) error {
	size, vectors := s.Size(), len(src)/s.Size()
	if s.credit -= vectors; s.credit < 0 && s.formed.Data == nil {
		if err := s.form(ctx); err != nil {
			return err
		}
	}
	in, out := simd.Columns{Data: src, Stride: size}, simd.Columns{Data: dst, Stride: size}
	if s.formed.Data != nil {
		return parallel.For(ctx, size, 256, func(lo, hi int) {
			simd.InnerProducts(out.From(lo, 0), s.formed.From(0, lo), in, hi-lo, vectors, size)
		})
	}
	atMean := make([]float64, vectors)
	for v := range atMean {
		atMean[v] = floats.Dot(in.Column(v, size), s.mean)
	}
	// Centred scores sum to zero, so they also centre the rows that they weigh.
	sums, err := s.sumRows(ctx, vectors, func(scores, rows simd.Columns, count int) {
		simd.InnerProducts(scores, in, rows, vectors, count, size)
		for i := range count {
			floats.Sub(scores.Column(i, vectors), atMean)
		}
	})
	copy(dst, sums)
	return err
}

// sumRows returns several weighted sums of the rows, end to end. weigh sets the
// weights of a few rows, one column for each, while those are in the cache.
func (s *Scatter) sumRows(ctx context.Context, sums int, weigh func(weights, rows simd.Columns, count int)) ([]float64, error) {
	const few, mostParts = 24, 32
	raw := s.x.RawMatrix()
	grain := few * parallel.Chunks(raw.Rows, few*max(1, min(mostParts, raw.Rows/256)))
	parts := make([][]float64, parallel.Chunks(raw.Rows, grain))
	err := parallel.For(ctx, raw.Rows, grain, func(lo, hi int) {
		negated := simd.Columns{Data: make([]float64, sums*raw.Cols), Stride: raw.Cols}
		weights := simd.Columns{Data: make([]float64, sums*few), Stride: sums}
		for first := lo; first < hi; first += few {
			rows := simd.Columns{Data: raw.Data[first*raw.Stride:], Stride: raw.Stride}
			count := min(few, hi-first)
			fetch(rows.Data[:(count-1)*raw.Stride+raw.Cols])
			weigh(weights, rows, count)
			simd.SubtractProduct(negated, rows, weights, raw.Cols, sums, count)
		}
		parts[lo/grain] = negated.Data
	})
	if err != nil {
		return nil, err
	}
	total := make([]float64, sums*raw.Cols)
	for _, part := range parts {
		floats.Sub(total, part)
	}
	return total, nil
}

// fetch reads one value from each cache line. Many such loads are in flight at
// once, which a kernel that is busy with arithmetic cannot manage.
//
//go:noinline
func fetch(values []float64) (seen uint64) {
	const line = 8
	for i := 0; i < len(values); i += line {
		seen |= math.Float64bits(values[i])
	}
	return seen
}
