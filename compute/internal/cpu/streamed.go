package cpu

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// StreamedCovariance returns the scatter matrix of n rows that are never all in memory.
// fill writes one, and is called concurrently.
//
// It measures the squared distances between columns with the float32 tiles, a batch of rows
// at a time, which is three times as fast as products in float64 and good to seven digits.
func StreamedCovariance(ctx context.Context, n, columns int, fill func(i int, row []float64)) (*Scatter, error) {
	const batchRows, side = 1024, simd.Side
	centre, unit := roughScale(n, columns, fill)
	panels := parallel.Chunks(columns, side)
	batch := make([]float32, panels*batchRows*side)
	panel := func(p, rows int) []float32 { return batch[p*batchRows*side:][:rows*side] }
	distances := spacedColumns(panels*side, panels*side)
	sums, squares := make([]float64, panels*side), make([]float64, panels*side)

	stage := progress.Start(ctx, "covariance", n)
	for first := 0; first < n; first += batchRows {
		rows := min(batchRows, n-first)
		err := parallel.ForWith(ctx, rows, side, func() []float64 { return make([]float64, columns) }, func(row []float64, lo, hi int) {
			for r := lo; r < hi; r++ {
				fill(first+r, row)
				for j := 0; j < columns; j += side {
					to, mean := panel(j/side, rows)[r*side:][:side], centre[j:]
					for c, v := range row[j:min(j+side, columns)] {
						to[c] = float32((v - mean[c]) * unit)
					}
				}
			}
		})
		if err != nil {
			return nil, err
		}
		err = parallel.For(ctx, panels, 1, func(a, _ int) {
			addMoments(sums[a*side:], squares[a*side:], panel(a, rows))
			for b := a; b < panels; b++ {
				addDistances(distances.From(b*side, a*side), panel(a, rows), panel(b, rows))
			}
		})
		if err != nil {
			return nil, err
		}
		stage.Add(rows)
	}

	for j := range columns {
		for i := j; i < columns; i++ {
			product := (squares[i] + squares[j] - distances.Data[i+j*distances.Stride]) / 2
			entry := (product - sums[i]*sums[j]/float64(n)) / (unit * unit)
			distances.Data[i+j*distances.Stride], distances.Data[j+i*distances.Stride] = entry, entry
		}
	}
	mean := floats.ScaleTo(sums[:columns], 1/(unit*float64(n)), sums[:columns])
	return &Scatter{origin: centre, centre: centre, mean: mean, formed: distances}, nil
}

// roughScale returns the mean of a few rows, and the factor that brings their differences from it to about 1.
func roughScale(n, columns int, fill func(i int, row []float64)) (centre []float64, unit float64) {
	const probes = 64
	rows := pick.Sample(n, probes)
	centre = make([]float64, columns)
	row := make([]float64, columns)
	largest := 0.0
	for _, i := range rows {
		fill(i, row)
		floats.AddScaled(centre, 1/float64(len(rows)), row)
		largest = max(largest, floats.Norm(row, math.Inf(1)))
	}
	return centre, 1 / cmp.Or(largest, 1)
}

// addMoments adds up the values of each of a panel's columns, and their squares.
func addMoments(sums, squares []float64, panel []float32) {
	for row := range slices.Chunk(panel, simd.Side) {
		for c, v := range (*[simd.Side]float32)(row) {
			sums[c] += float64(v)
			squares[c] += float64(v) * float64(v)
		}
	}
}

// addDistances adds the squared distance between column r of a and column c of b to entry (c, r) of total.
func addDistances(total simd.Columns, a, b []float32) {
	const depth = 64 // The kernel takes so many rows at once.
	var tile simd.Tile
	for at := 0; at < len(a); at += depth * simd.Side {
		rows := min(depth, (len(a)-at)/simd.Side)
		simd.Squares.SumDifferences(&tile, a[at:], b[at:], math.MaxUint64>>(depth-rows), at > 0)
	}
	for r := range simd.Side {
		column := total.Column(r, simd.Side)
		for c, v := range tile[r*simd.Side:][:simd.Side] {
			column[c] += float64(v)
		}
	}
}
