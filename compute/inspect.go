package compute

import (
	"cmp"
	"context"
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/quality"
)

// These types hold the measurements behind the inspector's plots.
type (
	// Neighborhood lists the rows nearest to one row, in the Input and as Embedded.
	Neighborhood = quality.Neighborhood
	// Neighbor is one of those: its Row, its Distance, whether it is Kept in the other list, and its RankElsewhere.
	Neighbor = quality.Neighbor
	// Pairs holds the Direct and Geodesic distances among some Rows, out of a Total. Its
	// methods Shepard, ResidualVariance and RNX compare an embedding with them, and Bands pools them for a heat map.
	Pairs = quality.Pairs
	// Pair is two rows, A and B, and the Distance between them.
	Pair = quality.Pair
	// RNX is the share R of each row's K nearest that an embedding keeps, beyond chance, with the Area under that curve.
	RNX = quality.RNX
)

// Neighborhood compares a row's nearest rows in the data with those in coords, which any tool may have made.
func (d *Data) Neighborhood(ctx context.Context, coords *mat.Dense, row int) (*Neighborhood, error) {
	return quality.NeighborhoodOf(ctx, cmp.Or(d.untouched, d).measured(), d.blank(coords, func(row int) bool { return d.distinctOf[row] < 0 }), row)
}

// Pairs measures distances, direct and through graph, among a sample of the
// distinct rows that coords has placed. The graph is an Embedding's, or nil.
func (d *Data) Pairs(ctx context.Context, coords *mat.Dense, graph *sparse.CSR) (*Pairs, error) {
	return quality.SamplePairs(ctx, d.measured(), graph, d.blank(coords, func(row int) bool { return d.original(row) != row }))
}

// IntrinsicDimension estimates the dimension of the manifold from distances
// between neighbours. It is NaN if there are too few to tell.
func (d *Data) IntrinsicDimension(ctx context.Context) (float64, error) {
	return quality.IntrinsicDimension(ctx, d.problem.Points)
}

// original returns the first row that equals row, or -1 if it has a missing value.
func (d *Data) original(row int) int {
	if d.distinctOf[row] < 0 {
		return -1
	}
	return d.first[d.distinctOf[row]]
}

// blank returns coords with no place for some rows: coords itself if there are none.
func (d *Data) blank(coords *mat.Dense, leaveOut func(row int) bool) *mat.Dense {
	blanked := coords
	for row := range d.distinctOf {
		if leaveOut(row) {
			if blanked == coords {
				blanked = mat.DenseCopyOf(coords)
			}
			blanked.Set(row, 0, math.NaN())
		}
	}
	return blanked
}

// Path returns the rows on a shortest path through the graph, its length, and the
// direct distance between its ends. With no such path, rows is nil and length +Inf.
func (e *Embedding) Path(ctx context.Context, from, to int) (rows []int, length, direct float64, err error) {
	d := e.data
	direct = d.input.Distance(d.input.X.RawRowView(from), to)
	if e.solution.Graph == nil || d.distinctOf[from] < 0 || d.distinctOf[to] < 0 {
		return nil, math.Inf(1), direct, nil
	}
	router, err := e.data.problem.Router(ctx, e.solution.Graph)
	if err != nil {
		return nil, 0, 0, err
	}
	rows, length, err = router.Path(ctx, d.distinctOf[from], d.distinctOf[to])
	for i, source := range rows {
		rows[i] = d.first[source]
	}
	return rows, length * d.unit, direct, err
}

// Extended returns the embedding with up to dims coordinates, of which none is
// skipped. It returns e where there can be no more, and for the methods that fit
// tangents of the embedding's dimension, since their operator would change with it.
// Beyond 200,000 rows, and unless Exact is set, a walk's eigenvalues are right to only three digits.
func (e *Embedding) Extended(ctx context.Context, dims int) (*Embedding, error) {
	o := e.Options
	o.Landmarks = cmp.Or(o.Landmarks, e.solution.PathLandmarks()) // The same landmarks give the same leading coordinates, and at once.
	if dims = min(dims, e.data.MaxDims(o.Method)); o.Landmarks > 0 {
		dims = min(dims, o.Landmarks-1)
	}
	if dims <= o.Dims || e.Eigenvalues == nil || e.solution.Recipe.LeastK != nil {
		return e, nil
	}
	if wide := e.solution.Widened(dims); wide != nil {
		return e.data.embedding(ctx, &solution{Solution: wide, ran: run{backend: e.Backend, fallback: e.Fallback}, elapsed: e.Elapsed}, o.T)
	}
	o.Dims, o.Independent = dims, false
	return e.data.Embed(e.solution.Roughly(ctx), o)
}

// Correlation is Pearson's r of the Shepard diagram that Pairs gives: NaN if either distance is constant.
func Correlation(pairs []Pair, embedded []float64) float64 {
	return quality.Correlation(pairs, embedded)
}

// Elbow returns the dimension at which the residual variances that Pairs gives level off, or 0 if they are undefined.
func Elbow(residuals []float64) int { return quality.Elbow(residuals) }
