package quality

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// Probes is the size of a sample of rows that gives a mean, such as trustworthiness to about 0.005, in a few milliseconds.
const Probes = 400

// probeGrain is the number of probes in one parallel task.
const probeGrain = Probes / 8

// pooledRows is the most rows among which an estimator looks for the probes' neighbours in a picture.
const pooledRows = 4096

// Estimator estimates how far pictures of one input can be trusted, at a cost that does not grow with its rows.
type Estimator struct {
	input  backend.Points
	pool   []int // These are rows of the input.
	probes []int // These are places in the pool.
	// squares holds the squared distances among the probes, by which a distance gets its rank.
	squares []float32
}

// Estimate is what an Estimator finds in one picture.
type Estimate struct {
	// Trustworthiness is Preservation's, from a sample.
	Trustworthiness float64
	// Overlaid is the share of rows that lie on distant ones, and Rows lists those in the sample.
	Overlaid float64
	Rows     []int
}

// NewEstimator measures a sample of the input, whose squared distances must fit in float32. A row counts
// once for each of its copies, as in the score, but never so often as to fill its own neighbourhood.
func NewEstimator(ctx context.Context, input backend.Points, copies []float64) (*Estimator, error) {
	const mostCopies = scoredNeighbors / 3
	counted, total := func(row int) int { return min(int(copies[row]), mostCopies) }, 0
	for row := range copies {
		total += counted(row)
	}
	g := &Estimator{input: input, pool: pick.Sample(total, pooledRows)}
	row, before := 0, 0
	for at, place := range g.pool {
		for ; before+counted(row) <= place; row++ {
			before += counted(row)
		}
		g.pool[at] = row
	}
	g.probes = pick.Sample(len(g.pool), Probes)
	rows := pick.Values(g.pool, g.probes)
	sample := backend.Points{X: gather(input.X, rows), Metric: input.Metric}
	if input.Metric == backend.Precomputed {
		sample.X = gather(mat.DenseCopyOf(sample.X.T()), rows)
	}
	g.squares = make([]float32, len(rows)*len(rows))
	return g, cpu.Backend{}.Cross(ctx, g.squares, sample, sample.X, backend.Entry{Form: backend.Squared})
}

// gather returns some rows of x, which may repeat.
func gather(x *mat.Dense, rows []int) *mat.Dense {
	gathered := mat.NewDense(len(rows), x.RawMatrix().Cols, nil)
	for at, row := range rows {
		gathered.SetRow(at, x.RawRowView(row))
	}
	return gathered
}

// Estimate gives the trustworthiness of a picture that places every row of the input.
func (g *Estimator) Estimate(ctx context.Context, y *mat.Dense) (r Estimate, err error) {
	n, m := len(g.pool), len(g.probes)
	k := min(scoredNeighbors, (n-1)/2)
	if k < 1 {
		return Estimate{Trustworthiness: 1}, nil
	}
	picture, err := newSpace(ctx, backend.Points{X: gather(y, g.pool)}, pick.Sample(n, n), g.probes, k)
	if err != nil {
		return r, err
	}
	worst, scores := float64(k)*float64(2*n-3*k-1)/2, make([]float64, m)
	err = parallel.For(ctx, m, probeGrain, func(lo, hi int) {
		for q := lo; q < hi; q++ {
			row, excess := g.input.X.RawRowView(g.pool[g.probes[q]]), 0.0
			for _, j := range picture.nearest[q] {
				d := g.input.Distance(row, g.pool[j])
				// The margin keeps rounding from counting a tie as nearer. The probe itself may be among those counted.
				nearer := simd.CountBelow(g.squares[q*m:(q+1)*m], float32(min(d*d*(1-1e-5), math.MaxFloat32))) - 1
				excess += max(0, 1+float64(nearer*(n-1))/float64(m-1)-float64(k))
			}
			scores[q] = 1 - excess/worst
		}
	})
	overlaid := pick.Where(m, func(q int) bool { return scores[q] < threshold.Poor })
	return Estimate{
		Trustworthiness: stat.Mean(scores, nil),
		Overlaid:        float64(len(overlaid)) / float64(m),
		Rows:            pick.Values(g.pool, pick.Values(g.probes, overlaid)),
	}, err
}

// Bytes is the memory that the estimator holds.
func (g *Estimator) Bytes() int64 { return 4*int64(len(g.squares)) + 8*int64(len(g.pool)) }
