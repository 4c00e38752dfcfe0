package compute

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// shuffled returns the placed rows with each column shuffled by itself, which keeps
// every column's values and destroys whatever relates them. A distance matrix has no
// columns in that sense, so its distances are dealt out to other pairs. Columns are
// shuffled before any steps: principal axes are unrelated already, and would lose nothing.
func (d *Data) shuffled(ctx context.Context) (*Data, error) {
	rows, c := d.placedRows(), Config{Metric: d.input.Metric, Processor: d.processor, PaperKernel: d.paperKernel}
	base := cmp.Or(d.untouched, d)
	if base.unprepared == nil {
		return prepareShuffled(ctx, d.problem.Queries(d.input.X, rows, rows), c)
	}
	x, err := shuffledColumns(ctx, base.unprepared, rows, newShuffler())
	if err != nil {
		return nil, err
	}
	c.Steps = base.steps.Steps
	return Prepare(ctx, x, c)
}

func newShuffler() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// prepareShuffled is Prepare for a shuffled copy of x.
func prepareShuffled(ctx context.Context, x *mat.Dense, c Config) (*Data, error) {
	x, err := dense.Copy(ctx, x)
	if err != nil {
		return nil, err
	}
	if err := shuffleInPlace(ctx, x, c.Metric == Precomputed, newShuffler()); err != nil {
		return nil, err
	}
	return Prepare(ctx, x, c)
}

// shuffleInPlace shuffles each column of x or, if it is symmetric, its pairs of entries.
func shuffleInPlace(ctx context.Context, x *mat.Dense, symmetric bool, random *rand.Rand) error {
	n, columns := x.Dims()
	values := x.RawMatrix().Data
	swap := func(a, b int) { values[a], values[b] = values[b], values[a] }
	for j := range columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !symmetric {
			random.Shuffle(n, func(a, b int) { swap(a*columns+j, b*columns+j) })
			continue
		}
		for i := range j {
			a := random.IntN(n)
			b := (a + 1 + random.IntN(n-1)) % n
			swap(i*n+j, a*n+b)
			swap(j*n+i, b*n+a)
		}
	}
	return nil
}

// shuffledColumns returns some rows of x with each column shuffled by itself. A sparse matrix stays sparse.
func shuffledColumns(ctx context.Context, x mat.Matrix, rows []int, random *rand.Rand) (mat.Matrix, error) {
	x, err := rowsOf(ctx, x)
	if err != nil {
		return nil, err
	}
	if all, ok := x.(*mat.Dense); ok {
		some, err := dense.Copy(ctx, pick.Rows(all, rows))
		if err != nil {
			return nil, err
		}
		return some, shuffleInPlace(ctx, some, false, random)
	}
	_, columns := x.Dims()
	byColumn := make([][]float64, columns)
	for _, row := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x.(*sparse.CSR).DoRowNonZero(row, func(_, j int, value float64) { byColumn[j] = append(byColumn[j], value) })
	}
	starts, order := []int{0}, pick.Sample(len(rows), len(rows))
	var (
		places []int
		values []float64
	)
	for _, column := range byColumn {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// The first steps of a shuffle draw as many distinct rows as the column has entries.
		for i := range column {
			other := i + random.IntN(len(order)-i)
			order[i], order[other] = order[other], order[i]
		}
		places = append(places, order[:len(column)]...)
		values = append(values, column...)
		starts = append(starts, len(places))
	}
	return sparse.NewCSC(len(rows), columns, starts, places, values).ToCSR(), nil
}
