package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// problem is a request for the bottom of a sparse matrix's spectrum. Its routes
// return vectors only, and measure supplies the rest.
type problem struct {
	Settings
	matrix   *sparse.CSR
	graph    *ordering.Graph
	diagonal struct{ min, mean, max float64 }
	// laplacian says that no entry off the diagonal is positive.
	laplacian bool
	// unevenness is the number of entries in a row over the number that carry its weight.
	unevenness float64
}

func newProblem(ctx context.Context, a *sparse.CSR, s Settings) (*problem, error) {
	graph, err := ordering.NewGraph(ctx, a)
	if err != nil {
		return nil, err
	}
	p := &problem{Settings: s, matrix: a, graph: graph}
	raw := a.RawMatrix()
	diagonal := make([]float64, raw.I)
	err = parallel.For(ctx, raw.I, p.grain(), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if at := slices.Index(raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]], i); at >= 0 {
				diagonal[i] = math.Abs(raw.Data[raw.Indptr[i]+at])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	p.diagonal.min, p.diagonal.mean, p.diagonal.max = floats.Min(diagonal), floats.Sum(diagonal)/float64(raw.I), floats.Max(diagonal)
	if math.IsNaN(p.diagonal.mean) || math.IsInf(p.diagonal.mean, 0) {
		return nil, errNotFinite
	}
	p.survey()
	return p, nil
}

// survey judges the entries off the diagonal by a sample of rows.
func (p *problem) survey() {
	const rows = 128
	p.laplacian = true
	entries, carrying := 1.0, 1.0
	for i, n := 0, p.graph.Len(); i < n; i += 1 + n/rows {
		var sum, squares float64
		p.matrix.DoRowNonZero(i, func(_, j int, value float64) {
			if j != i {
				p.laplacian = p.laplacian && value <= 0
				entries, sum, squares = entries+1, sum+math.Abs(value), squares+value*value
			}
		})
		if squares > 0 {
			carrying += sum * sum / squares
		}
	}
	p.unevenness = entries / carrying
}

func (p *problem) rowLength() float64 { return float64(p.matrix.NNZ()) / float64(p.graph.Len()) }

// grain is the number of rows that a core takes at a time.
func (p *problem) grain() int { return 1 + int(1<<16/(1+p.rowLength())) }

// measure gives the vectors their Rayleigh quotients and residuals in the matrix itself, and sorts them.
func (p *problem) measure(ctx context.Context, result *Result) error {
	type pair struct {
		value, residual float64
		vector          []float64
	}
	raw := p.matrix.RawMatrix()
	pairs := make([]pair, len(result.Vectors))
	product := make([]float64, raw.I)
	for j, vector := range result.Vectors {
		err := parallel.For(ctx, raw.I, p.grain(), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				values, sum := raw.Data[raw.Indptr[i]:raw.Indptr[i+1]], 0.0
				for at, column := range raw.Ind[raw.Indptr[i]:][:len(values)] {
					sum += values[at] * vector[column]
				}
				product[i] = sum
			}
		})
		if err != nil {
			return err
		}
		value := max(0, floats.Dot(vector, product))
		floats.AddScaled(product, -value, vector)
		pairs[j] = pair{value, math.Sqrt(floats.Dot(product, product)), vector}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.value, b.value) })
	result.Values, result.Residuals = make([]float64, len(pairs)), make([]float64, len(pairs))
	for j, pair := range pairs {
		result.Values[j], result.Residuals[j], result.Vectors[j] = pair.value, pair.residual, pair.vector
	}
	return nil
}
