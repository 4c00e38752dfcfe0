package eigen

import (
	"context"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/cholesky"
	"github.com/unroll-app/unroll/compute/internal/memory"
)

// Smallest returns the smallest eigenpairs of a symmetric positive semi-definite
// matrix, in ascending order and otherwise as Largest does.
//
// It factors the matrix and works on the inverse, unless products with the matrix
// itself promise to be quicker, as they do on high-dimensional data, where the
// factor fills in and the gaps widen. If they fail to converge in about the time that
// the factor would have taken, it is made after all.
//
// The Laplacian of a large graph in few dimensions first goes to multigrid, which
// takes a time in proportion to its rows.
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

// solve takes the routes in the order of their promise.
func (p *problem) solve(ctx context.Context) (*Result, error) {
	if cost := p.multigridCost(); cost < min(p.likelyInverseCost(), p.likelyProducts()*p.productCost()) && p.suitsMultigrid(ctx) {
		if result, err := p.byMultigrid(ctx); err != nil || result != nil && result.Converged {
			return result, err
		}
	}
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
	if p.MostFlops > 0 && analysis.Flops > p.MostFlops {
		return nil, TooManyFlops(analysis.Flops)
	}
	if err := memory.Check("the sparse factor", 8*int64(analysis.Entries), advice.FewerRows, advice.SmallerK); err != nil {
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
