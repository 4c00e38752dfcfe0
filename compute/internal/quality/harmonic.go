package quality

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

const (
	// A coordinate is a harmonic if the earlier ones predict it with an error
	// below this share of its spread.
	harmonicError = 0.3
	// The prediction needs so many rows.
	fewestHarmonicRows = 30
	// So few rows cannot fill more dimensions than this, so later coordinates pass.
	deepestHarmonic = 6
)

// Harmonics returns the columns of y that are functions of the columns before
// them, and so add no direction (Dsilva, Talmon, Coifman and Kevrekidis 2018).
func Harmonics(ctx context.Context, y *mat.Dense) ([]int, error) {
	_, repeats, err := sortColumns(ctx, y, y.RawMatrix().Cols, nil)
	return repeats, err
}

// IndependentColumns returns dims columns of y: the first that are neither
// harmonics nor spikes, and then the first others if those are too few.
func IndependentColumns(ctx context.Context, y *mat.Dense, dims int) ([]int, error) {
	fresh, _, err := sortColumns(ctx, y, dims, Spikes(y, SafeShare))
	rest := pick.Where(y.RawMatrix().Cols, func(j int) bool { return !slices.Contains(fresh, j) })
	return append(fresh, rest...)[:dims], err
}

// sortColumns goes through y's columns until it has enough fresh ones. Constant and skipped columns are of neither sort.
func sortColumns(ctx context.Context, y *mat.Dense, enough int, skipped []Spike) (fresh, repeats []int, err error) {
	n, columns := y.Dims()
	sample := pick.Rows(y, pick.Sample(n, Probes))
	var earlier [][]float64
	for j := 0; j < columns && len(fresh) < enough; j++ {
		column := mat.Col(nil, j, sample)
		if !standardize(column) || slices.ContainsFunc(skipped, func(s Spike) bool { return s.Column == j }) {
			continue
		}
		miss := math.Inf(1)
		if len(earlier) > 0 && len(earlier) < deepestHarmonic && n >= fewestHarmonicRows {
			if miss, err = predictionError(ctx, earlier, column); err != nil {
				return nil, nil, err
			}
		}
		if miss < harmonicError {
			repeats = append(repeats, j)
		} else {
			fresh, earlier = append(fresh, j), append(earlier, column)
		}
	}
	return fresh, repeats, nil
}

// standardize gives values mean 0 and variance 1, unless they are constant.
func standardize(values []float64) bool {
	floats.AddConst(-stat.Mean(values, nil), values)
	scale := math.Sqrt(float64(len(values))) / floats.Norm(values, 2)
	floats.Scale(scale, values)
	return !notFinite(scale)
}

// predictionError is the root-mean-square error of predicting each value of
// target by a linear fit to the rows that are nearest in the given columns.
func predictionError(ctx context.Context, columns [][]float64, target []float64) (float64, error) {
	const ridge = 1e-2 // It tames a fit to rows that are nearly on a line.
	n, dims := len(target), len(columns)
	x := mat.DenseCopyOf(mat.NewDense(dims, n, slices.Concat(columns...)).T())
	k := min(4*(dims+1), n-1)
	nearest, err := cpu.Backend{}.Nearest(ctx, backend.Points{X: x}, nil, k)
	if err != nil {
		return 0, err
	}
	misses := make([]float64, n)
	err = parallel.For(ctx, n, probeGrain, func(lo, hi int) {
		size := dims + 1
		// These are the normal equations. A term holds a neighbour's offset, and then 1.
		normal := blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: make([]float64, size*size)}
		moment, term := make([]float64, size), slices.Repeat([]float64{1}, size)
		for i := lo; i < hi; i++ {
			clear(normal.Data)
			clear(moment)
			list, distance := nearest.Row(i)
			for _, j := range list {
				for a, column := range columns {
					term[a] = (column[j] - column[i]) / max(distance[k-1], 1e-9)
				}
				for a, factor := range term {
					moment[a] += factor * (target[j] - target[i])
					for b := a; b < size; b++ {
						normal.Data[a*size+b] += factor * term[b]
					}
				}
			}
			for a := range dims {
				normal.Data[a*size+a] += ridge * float64(k)
			}
			factor, _ := lapack64.Potrf(normal) // The ridge makes it positive definite.
			lapack64.Potrs(factor, blas64.General{Rows: size, Cols: 1, Stride: 1, Data: moment})
			misses[i] = moment[dims]
		}
	})
	return floats.Norm(misses, 2) / math.Sqrt(float64(n)), err
}
