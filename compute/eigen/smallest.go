package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/cholesky"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Smallest returns the smallest eigenpairs of a symmetric positive semi-definite
// matrix, in ascending order and otherwise as Largest does.
//
// It factors the matrix and works on the inverse, unless products with the matrix
// itself promise to be quicker, as they do on high-dimensional data, where the
// factor fills in and the gaps widen. If they fail to converge in about the time that
// the factor would have taken, it is made after all.
//
// The pattern of a must be symmetric. The columns of a row may be in any order.
func Smallest(ctx context.Context, a *sparse.CSR, s Settings) (*Result, error) {
	n, _ := a.Dims()
	if s = s.resolved(n); s.Count == 0 {
		return &Result{Converged: true}, ctx.Err()
	}
	p, err := newProblem(ctx, a, s)
	if err != nil {
		return nil, err
	}
	result, err := p.solve(ctx)
	if err != nil {
		return nil, err
	}
	return result, p.measure(ctx, result)
}

// problem is a request for the bottom of a sparse matrix's spectrum. Its routes
// return vectors only, and measure supplies the rest.
type problem struct {
	Settings
	matrix   *sparse.CSR
	graph    *ordering.Graph
	diagonal struct{ min, mean, max float64 }
	// laplacian says that no entry off the diagonal is positive.
	laplacian bool
}

// surveyRows is about the number of rows on which a matrix is judged to be a Laplacian.
const surveyRows = 256

func newProblem(ctx context.Context, a *sparse.CSR, s Settings) (*problem, error) {
	graph, err := ordering.NewGraph(ctx, a)
	if err != nil {
		return nil, err
	}
	p := &problem{Settings: s, matrix: a, graph: graph, laplacian: true}
	raw := a.RawMatrix()
	diagonal := make([]float64, raw.I)
	err = parallel.For(ctx, raw.I, rowGrain, func(lo, hi int) {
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
	for i := 0; i < raw.I; i += 1 + raw.I/surveyRows {
		a.DoRowNonZero(i, func(_, j int, value float64) { p.laplacian = p.laplacian && (value <= 0 || i == j) })
	}
	return p, nil
}

// solve takes the routes in the order of their promise.
func (p *problem) solve(ctx context.Context) (*Result, error) {
	var filtered *Result
	spent := 0
	tryFilter := func(alternative float64) (settled bool, err error) {
		products := p.filterBudget(alternative)
		if products <= 4*spent/lanes {
			return false, nil
		}
		if filtered, err = p.byFilter(ctx, products); err != nil {
			return true, err
		}
		filtered.Products += spent
		spent = filtered.Products
		return filtered.Converged, nil
	}
	if settled, err := tryFilter(p.likelyInverseCost()); settled {
		return filtered, err
	}
	analysis, err := cholesky.Analyze(ctx, p.graph)
	if err != nil {
		return nil, err
	}
	if settled, err := tryFilter(inverseCost(analysis)); settled {
		return filtered, err
	}
	if err := memory.Check("the sparse factor", 8*int64(analysis.Entries), "use fewer rows or fewer neighbours"); err != nil {
		if filtered != nil {
			return filtered, nil
		}
		return nil, err
	}
	result, err := p.byInverse(ctx, analysis)
	if err != nil {
		return nil, err
	}
	result.Products += spent
	return result, nil
}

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
		err := parallel.For(ctx, raw.I, rowGrain, func(lo, hi int) {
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
