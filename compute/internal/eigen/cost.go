package eigen

import (
	"math"

	"github.com/unroll-app/unroll/compute/internal/cholesky"
)

// Rough costs in nanoseconds, measured on two cores. Only their ratios matter,
// and they are constants so that every machine takes the same route.
const (
	productCostPerEntry  = 0.4
	productCostPerRow    = 5
	analysisCostPerEntry = 40
	analysisCostPerRow   = 700
	factorCostPerFlop    = 0.012
	solveCostPerEntry    = 8 // An entry of the factor costs this much over all the solves.
)

// productCost is the time of one sparse product with a block.
func (p *problem) productCost() float64 {
	return productCostPerEntry*float64(p.matrix.NNZ()) + productCostPerRow*float64(p.graph.Len())
}

// likelyProducts guesses how many products the filter needs. That goes with the
// root of the norm over the gap, which for a graph Laplacian is the graph's
// diameter, or more if its long edges are light or some rows are weakly joined.
// Any other matrix is taken for the square of a Laplacian.
func (p *problem) likelyProducts() float64 {
	depth := float64(p.graph.Depth)
	root := 25 * depth * depth
	if p.laplacian {
		root = depth * math.Sqrt(p.unevenness)
	}
	root = max(root, math.Sqrt(p.diagonal.mean/p.diagonal.min))
	return (45 + 4*root) * math.Cbrt(max(1, float64(p.Count)/2))
}

// likelyInverseCost guesses the time of the whole inverse route without
// analysing the matrix: the widest level of a search stands for the densest block of the factor, and a share of it for any other column.
func (p *problem) likelyInverseCost() float64 {
	width := float64(p.graph.Width)
	analysis := analysisCostPerEntry*float64(p.matrix.NNZ()) + analysisCostPerRow*float64(p.graph.Len())
	return analysis + factorCostPerFlop*width*width*width/4 + solveCostPerEntry*width*(width/2+float64(p.graph.Len())/5)
}

// multigridCost is the time of the whole multigrid route. Its coarse matrices fill in
// as the graph grows wider than that of a cube, and their sums then take most of it.
func (p *problem) multigridCost() float64 {
	const setupProducts, productsPerQuad, rowCostPerQuadPair = 45, 45, 60
	n, quads := float64(p.graph.Len()), float64(p.guardedBlock()/lanes)
	fill := max(1, float64(p.graph.Width)/math.Cbrt(n*n))
	steps := productsPerQuad*quads*p.productCost() + rowCostPerQuadPair*quads*quads*n
	return setupProducts*fill*p.productCost() + steps*p.likelySteps()/usualSteps
}

// likelySteps guesses how many the multigrid route takes: more for uneven weights, and half as many with slack.
func (p *problem) likelySteps() float64 {
	steps := usualSteps * p.unevenness * math.Sqrt(p.unevenness)
	if p.Slack > 0 {
		return steps / 2
	}
	return steps
}

// inverseCost is the time that the inverse route has left after the analysis.
func inverseCost(a *cholesky.Analysis) float64 {
	return factorCostPerFlop*a.Flops + solveCostPerEntry*float64(a.Entries)
}

// maxProducts bounds the time that the filter is given, however dear the factor.
const maxProducts = 30000

// filterBudget is the number of products worth trying before a route that takes
// the given time: none, if the filter is unlikely to be quicker.
func (p *problem) filterBudget(alternative float64) int {
	products := alternative / p.productCost()
	if !p.laplacian {
		// On a clean manifold its eigenvalues are far smaller than any guess.
		products /= 5
	}
	if p.likelyProducts() < products {
		return int(min(1.5*products, maxProducts))
	}
	return 0
}
