package compute

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Embedding is the result of one method. Rows are the input's, counted from 0.
type Embedding struct {
	// Coords has a row for each input row: NaN for one with a missing value.
	Coords *mat.Dense
	// Options are those that the method read, with every default filled in.
	Options Options
	// Eigenvalues has one entry for each coordinate of the largest piece. It is nil for a method that has none.
	Eigenvalues []float64
	// Residual is the largest ‖Av − λv‖, divided by the leading eigenvalue if that is above 1.
	Residual float64
	// Converged is false if the solver gave up, which leaves the coordinates unreliable.
	Converged bool
	// Piece numbers each row's connected piece: 0 is the largest, and -1 a missing row.
	Piece  []int
	Pieces int
	// Removed lists the edges that Options.Repair took out.
	Removed [][2]int
	// Backend is "cpu" or "gpu".
	Backend string
	// Fallback says why the CPU finished what the GPU began, if it did.
	Fallback string
	// Approximation says in plain words what stood in for the exact method, if anything did.
	Approximation string
	// Recall is the measured share of the true neighbours that an approximate search found, and 0 if none was used.
	Recall float64
	// Elapsed is the time that the solve took.
	Elapsed time.Duration

	data     *Data
	solution *method.Solution
	layout   *method.Layout
	trust    *atomic.Pointer[Trust] // It is set once Data.Trust has judged the embedding.
	unit     float64                // Coords are layout's, times this.
}

// Project places new rows in the embedding without changing it. A row that
// equals an input row lands on that row's coordinates, and one with a NaN gets
// NaN. Under Precomputed, a new row holds its distances to all input rows.
func (e *Embedding) Project(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	d := e.data
	if d.problem.Affinities != nil {
		return nil, advice.BadOption.Errorf("new rows cannot be placed by their similarities; embed the whole matrix instead")
	}
	queries, err := d.queries(ctx, x)
	if err != nil {
		return nil, err
	}
	count, columns := queries.Dims()
	if columns != d.input.Columns() {
		return nil, advice.BadData.Errorf("the new rows have %d columns, but the embedded rows have %d", columns, d.input.Columns())
	}
	rows, err := surveyRows(ctx, queries)
	if err != nil {
		return nil, err
	}
	if len(rows.complete) == 0 {
		return nil, advice.BadData.Errorf("every new row has a missing value, so none can be placed")
	}
	first, distinctOf, err := rows.distinctRows(ctx, queries)
	if err != nil {
		return nil, err
	}
	if queries, err = scaled(ctx, d.problem.Queries(queries, first, d.first), 1/d.unit); err != nil {
		return nil, err
	}
	if d.span != nil {
		if queries, err = d.span.Turn(ctx, queries); err != nil {
			return nil, err
		}
	}
	if d.input.Metric == Precomputed && mat.Min(queries) < 0 {
		return nil, advice.BadData.Errorf("the %d new rows hold a negative distance", count)
	}

	placed, err := runOn(ctx, d.processor, func(b backend.Backend) (*mat.Dense, error) { return e.layout.Place(ctx, b, queries) })
	if err != nil {
		return nil, err
	}
	return spread(ctx, placed, distinctOf, e.unit)
}

// Graph returns the edge lengths of the neighbour graph, or nil if the method
// has none. Of repeated rows, only the first has edges. It must not be changed.
func (e *Embedding) Graph() *sparse.CSR {
	d, g := e.data, e.solution.Graph
	if g == nil {
		return nil
	}
	n := len(d.distinctOf)
	if len(d.first) == n && d.unit == 1 {
		return g.Lengths
	}
	raw := g.Lengths.RawMatrix()
	start := make([]int, n+1)
	for row, source := range d.distinctOf {
		start[row+1] = start[row]
		if source >= 0 && d.first[source] == row {
			start[row+1] = raw.Indptr[source+1]
		}
	}
	return sparse.NewCSR(n, n, start, pick.Values(d.first, raw.Ind), floats.ScaleTo(make([]float64, len(raw.Data)), d.unit, raw.Data))
}

// Weights returns a row's neighbours and the LLE weights that rebuild it from
// them. Both are empty if the method has no graph or the row no neighbour.
func (e *Embedding) Weights(row int) (rows []int, weights []float64) {
	d, g := e.data, e.solution.Graph
	if g == nil || d.distinctOf[row] < 0 || len(g.Lists[d.distinctOf[row]]) == 0 {
		return nil, nil
	}
	list := g.Lists[d.distinctOf[row]]
	for _, source := range list {
		rows = append(rows, d.first[source])
	}
	return rows, d.problem.Weights(d.distinctOf[row], list)
}
