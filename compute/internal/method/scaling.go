package method

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/eigen"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// squaredToInner turns squared distances into inner products, once centred.
const squaredToInner = -0.5

// centred is factor·A with its rows and columns centred under the masses and
// scaled by their roots. It is never formed.
type centred struct {
	a      eigen.Operator
	factor float64
	root   []float64 // It holds the square root of each mass.
	axis   []float64 // It is root, at unit length.
}

func (c *centred) Size() int { return len(c.root) }

func (c *centred) Apply(ctx context.Context, dst, src []float64) error {
	n := c.Size()
	scaled := make([]float64, len(src))
	for at := 0; at < len(src); at += n {
		v := scaled[at : at+n]
		floats.AddScaledTo(v, src[at:at+n], -floats.Dot(src[at:at+n], c.axis), c.axis)
		floats.Mul(v, c.root)
	}
	if err := c.a.Apply(ctx, dst, scaled); err != nil {
		return err
	}
	for at := 0; at < len(dst); at += n {
		v := dst[at : at+n]
		floats.Mul(v, c.root)
		floats.AddScaled(v, -floats.Dot(v, c.axis), c.axis)
		floats.Scale(c.factor, v)
	}
	return nil
}

// classicalScaling returns the points whose inner products best match the
// centred factor·a (Torgerson 1952), and the map from a new point's row of a to
// its coordinates (Gower 1968).
func classicalScaling(ctx context.Context, a eigen.Operator, factor float64, mass []float64, dims int) (*Fit, *affine, error) {
	n := len(mass)
	root := make([]float64, n)
	for i, m := range mass {
		root[i] = math.Sqrt(m)
	}
	op := &centred{a: a, factor: factor, root: root, axis: unit(root)}
	pairs, err := eigen.Largest(ctx, op, eigen.Settings{Count: dims, Deflate: [][]float64{op.axis}, Noise: float32Noise})
	if err != nil {
		return nil, nil, err
	}
	dropNoise(pairs.Values, float32Noise)

	mean := make([]float64, n)
	if err := a.Apply(ctx, mean, floats.ScaleTo(make([]float64, n), 1/floats.Sum(mass), mass)); err != nil {
		return nil, nil, err
	}
	place := &affine{columns: make([][]float64, dims), offset: make([]float64, dims)}
	for j, value := range pairs.Values {
		column := make([]float64, n)
		if value > 0 {
			floats.Scale(factor/math.Sqrt(value), floats.MulTo(column, pairs.Vectors[j], root))
		}
		place.columns[j], place.offset[j] = column, -floats.Dot(mean, column)
	}
	return fitOf(pairs, func(i, j int) float64 { return math.Sqrt(pairs.Values[j]) / root[i] }), place, nil
}

// scalePairs applies classical scaling to the matrix of e over all pairs, or over landmarks.
func scalePairs(ctx context.Context, job *Job, e backend.Entry, factor float64) (*Fit, error) {
	if job.approximate(job.Len()) {
		return scaleLandmarks(ctx, job, e, factor)
	}
	matrix, err := job.Backend.Pairwise(ctx, job.Problem.Points, e)
	if err != nil {
		return nil, err
	}
	defer matrix.Release()
	fit, place, err := classicalScaling(ctx, matrix, factor, job.Problem.Mass, job.Dims)
	if err != nil {
		return nil, err
	}
	points := job.Problem.Points
	fit.Place = func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		placed := mat.NewDense(rowCount(queries), len(place.offset), nil)
		return placed, eachCross(ctx, b, points, queries, e, func(q int, entries []float32) {
			place.apply(placed.RawRowView(q), entries)
		})
	}
	return fit, nil
}

// scaleLandmarks is the Nyström method. It places all rows along some spare
// axes of the landmarks, and picks the leading axes by the variance of all rows.
func scaleLandmarks(ctx context.Context, job *Job, e backend.Entry, factor float64) (*Fit, error) {
	const spare = 10
	rows := pick.Sample(job.Len(), job.landmarkCount(denseLandmarks))
	params := Params{Dims: min(job.Dims+spare, len(rows)-1), Exact: true}
	fit, err := scalePairs(ctx, &Job{Problem: job.Problem.Subset(rows), Params: params, Backend: job.Backend}, e, factor)
	if err != nil {
		return nil, err
	}
	if err := job.extend(ctx, fit, rows); err != nil {
		return nil, err
	}
	return principalAxes(ctx, fit, job.Problem.Mass, job.Dims)
}

// denseLandmarks is the default number of landmarks for a dense matrix.
const denseLandmarks = 2000

// landmarkCount is the number that the user asked for, or else the usual one.
func (job *Job) landmarkCount(usual int) int {
	if job.Landmarks > 0 {
		usual = job.Landmarks
	}
	return min(job.Len(), max(usual, job.Dims+1))
}

// extend turns a fit of the landmark rows into one of all rows.
func (job *Job) extend(ctx context.Context, fit *Fit, rows []int) (err error) {
	fit.Approximation = landmarkNote(len(rows), job.Len())
	fit.Place = job.Problem.subsetPlacer(rows, fit.Place)
	fit.Coords, err = fit.Place(ctx, job.Backend, job.Problem.X)
	return err
}

func landmarkNote(landmarks, n int) string {
	return fmt.Sprintf("%d landmarks among %d rows", landmarks, n)
}
