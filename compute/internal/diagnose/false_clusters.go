package diagnose

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// checkFalseClusters looks for islands in the picture that the data does not set apart.
// The gap around a real cluster cuts far fewer mutual pairs than a plane through its middle would.
func checkFalseClusters(ctx context.Context, d *diagnosis) error {
	if !d.Recipe.Settles {
		return nil
	}
	islands := quality.Islands(d.Layout.Coords)
	if len(islands) < 2 {
		return nil
	}
	boundary, middle, err := d.cuts(ctx, islands)
	if err != nil {
		return err
	}
	// The largest island is the one from which the others stand apart.
	invented := pick.Values(islands, pick.Where(len(islands), func(i int) bool { return i > 0 && boundary[i] > threshold.FirmlyTied*middle[i] }))
	rows := pick.Values(d.InputRow, slices.Concat(invented...))
	share := float64(len(rows)) / float64(d.Problem.Len())
	if share < threshold.FalseShare {
		return nil
	}
	d.report(Finding{Kind: FalseClusters, Rows: rows, Remedy: d.cohesiveRemedy(), evident: true},
		"The picture sets %.0f%% of the rows apart in %s, but the data has no gaps there: close neighbours lie on both sides of them.",
		100*share, advice.Count(len(invented), "cluster"))
	return nil
}

// cuts counts the mutual pairs that tie each island to the others, and those between its two halves.
func (d *diagnosis) cuts(ctx context.Context, islands [][]int) (boundary, middle []float64, err error) {
	const stray = -1
	// Island i has the halves 2i and 2i + 1.
	half := slices.Repeat([]int{stray}, d.Problem.Len())
	err = parallel.For(ctx, len(islands), 1, func(i, _ int) {
		leaning := d.leaning(islands[i])
		median := pick.Median(slices.Clone(leaning))
		for at, row := range islands[i] {
			if half[row] = 2 * i; leaning[at] >= median {
				half[row]++
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	pairs, err := d.mutualPairs(ctx)
	boundary, middle = make([]float64, len(islands)), make([]float64, len(islands))
	for _, pair := range pairs {
		switch a, b := half[pair[0]], half[pair[1]]; {
		case a == b || a == stray || b == stray:
		case a/2 == b/2:
			middle[a/2]++
		default:
			boundary[a/2]++
			boundary[b/2]++
		}
	}
	return boundary, middle, err
}

// leaning says how much nearer each of some rows lies, in the data, to one of two far-apart ones than to the other.
func (d *diagnosis) leaning(rows []int) []float64 {
	squaresFrom := func(pole int) (squares []float64, farthest int) {
		squares = make([]float64, len(rows))
		for i, row := range rows {
			squares[i] = math.Pow(d.Problem.Distance(d.Problem.X.RawRowView(pole), row), 2)
		}
		return squares, rows[floats.MaxIdx(squares)]
	}
	_, pole := squaresFrom(rows[0])
	first, pole := squaresFrom(pole)
	second, _ := squaresFrom(pole)
	floats.Sub(first, second)
	return first
}
