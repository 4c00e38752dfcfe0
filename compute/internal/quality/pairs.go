package quality

import (
	"cmp"
	"context"
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Pairs holds the distances among some rows of the input. The Shepard diagram,
// residual variance, the R_NX curve and the heat maps all draw on it.
type Pairs struct {
	// Rows ascend. They are a seeded sample if Total is larger than their number.
	Rows  []int
	Total int
	// Direct holds distances under the metric, and Geodesic the shortest paths in
	// the graph: +Inf where there is none, and nil if there is no graph.
	Direct, Geodesic *mat.Dense

	// sources are the places in Rows from which the graph was searched, and exact has a line of
	// paths from each. A large graph gets only a few, and Geodesic's paths are then a little too long.
	sources []int
	exact   *mat.Dense
}

// Searched returns the number of rows from which exact geodesics start, or 0 if that is all of Rows or there is no graph.
func (p *Pairs) Searched() int {
	if len(p.sources) == len(p.Rows) {
		return 0
	}
	return len(p.sources)
}

// SamplePairs measures the rows that the embedding y has placed, or as many of
// them as is affordable: from 64 to 1,536. The graph may be nil.
func SamplePairs(ctx context.Context, input backend.Points, graph *sparse.CSR, y *mat.Dense) (*Pairs, error) {
	const (
		fewest, most                 = 64, 1536
		products, searches           = 3e8, 2e7 // Each matrix may cost this much.
		fewestSearches, mostSearches = 16, 64   // These apply unless there is a search from every row.
	)
	placed := placedRows(y, everyRow)
	affordable := math.Sqrt(products / float64(input.Columns()))
	p := &Pairs{Total: len(placed), Rows: pick.Values(placed, pick.Sample(len(placed), min(max(int(affordable), fewest), most)))}
	m := len(p.Rows)
	if m < 2 {
		return nil, errTooFewRows
	}
	p.Direct = mat.NewDense(m, m, nil)
	err := parallel.For(ctx, m, 1, func(a, _ int) {
		for b, row := range p.Rows[:a] {
			d := input.Distance(input.X.RawRowView(p.Rows[a]), row)
			p.Direct.Set(a, b, d)
			p.Direct.Set(b, a, d)
		}
	})
	if err == nil && graph != nil {
		count := m
		if m*input.Len() > searches {
			count = min(max(searches/4/input.Len(), fewestSearches), mostSearches)
		}
		err = p.searchGraph(ctx, graph, count)
	}
	return p, err
}

var errTooFewRows error = advice.BadData.Errorf("too few rows are placed to compare their distances")

// searchGraph fills Geodesic by searching from count of the rows.
func (p *Pairs) searchGraph(ctx context.Context, graph *sparse.CSR, count int) (err error) {
	p.sources = pick.Sample(len(p.Rows), count)
	p.Geodesic, p.exact, err = neighbors.Among(ctx, graph, p.Rows, p.sources)
	return err
}

// Pair is two rows and a distance between them.
type Pair struct {
	A, B     int
	Distance float64
}

// Shepard returns at most limit pairs, each with its entry in distances (Direct
// or Geodesic), and how far apart they lie in the embedding y. Pairs that no path joins are left out.
func (p *Pairs) Shepard(distances, y *mat.Dense, limit int) (pairs []Pair, embedded []float64) {
	m := len(p.Rows)
	count, pair := m*(m-1)/2, func(k int) (a, b int, distance float64) {
		// Pairs are numbered row by row through the lower triangle.
		a = int((1 + math.Sqrt(float64(1+8*k))) / 2)
		b = k - a*(a-1)/2
		return a, b, distances.At(a, b)
	}
	if distances == p.Geodesic && p.Searched() > 0 {
		count, pair = len(p.sources)*(m-1), func(k int) (a, b int, distance float64) {
			a = p.sources[k/(m-1)]
			b = (a + 1 + k%(m-1)) % m
			return a, b, p.exact.At(k/(m-1), b)
		}
	}
	for _, k := range pick.Sample(count, limit) {
		if a, b, d := pair(k); !math.IsInf(d, 1) {
			pairs = append(pairs, Pair{p.Rows[a], p.Rows[b], d})
			embedded = append(embedded, floats.Distance(y.RawRowView(p.Rows[a]), y.RawRowView(p.Rows[b]), 2))
		}
	}
	return pairs, embedded
}

// ResidualVariance returns, for d = 1, 2 and so on, 1 − r² between distances in
// the input and in the first d coordinates of y (Tenenbaum, de Silva and Langford,
// 2000). The input's distances are geodesic if there is a graph.
func (p *Pairs) ResidualVariance(y *mat.Dense) []float64 {
	const limit = 50_000
	n, dims := y.Dims()
	residuals := make([]float64, dims)
	for d := range residuals {
		pairs, embedded := p.Shepard(cmp.Or(p.Geodesic, p.Direct), y.Slice(0, n, 0, d+1).(*mat.Dense), limit)
		r := Correlation(pairs, embedded)
		residuals[d] = max(0, 1-r*r)
	}
	return residuals
}

// Correlation is Pearson's r of a Shepard diagram: NaN if either distance is constant.
func Correlation(pairs []Pair, embedded []float64) float64 {
	input := make([]float64, len(pairs))
	for i, pair := range pairs {
		input[i] = pair.Distance
	}
	return stat.Correlation(input, embedded, nil)
}
