package method

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

const (
	// sigma2Step is the ratio between the widths that are tried.
	sigma2Step = 1.1
	// Exits is the rank of the neighbour that says how remote a row is, since strays come in twos and threes.
	Exits = 3
)

// WithUsualSigma2 returns p with the width that the method would choose for its kernel.
func (c Chooser) WithUsualSigma2(ctx context.Context, p Params) (_ Params, err error) {
	p.Sigma2, err = c.Recipe.sigma2(ctx, c)
	return p, err
}

// Variance is half the median squared distance between rows: their total variance, but for outliers.
func (p *Problem) Variance() float64 {
	const pairs = 1024
	median := p.pairDistances(pairs, p.Len(), func(i int) int { return i })[pairs/2]
	return max(median*median/2, leastSigma2)
}

// IsSpannedBy says whether a kernel of that width links most pairs of rows, however dense they are.
func (p *Problem) IsSpannedBy(sigma2 float64) bool {
	const varianceShare = 1.0 / 16
	return sigma2 > varianceShare*p.Variance()
}

// localSigma2 is a σ² that spans a typical row's
// neighbours. It is narrowed if the kernel would leak through short circuits,
// and widened if it would trap the random walk on a remote row.
func localSigma2(ctx context.Context, c Chooser) (float64, error) {
	const (
		share       = 0.2 // σ² is this share of the squared distance to the twelfth neighbour.
		thinnedRows = 50_000
		narrowest   = 0.4 // To stop a leak it shrinks to no less than this share.
	)
	n := c.Problem.Len()
	nb, err := c.Problem.Neighbors(ctx, c.Backend, min(UsualK, n-1))
	if err != nil {
		return 0, err
	}
	circuits, err := c.Problem.ShortCircuits(ctx, c.Backend, Params{K: nb.K})
	if err != nil {
		return 0, err
	}
	spans, err := neighborDistances(ctx, nb, n/4+1)
	if err != nil {
		return 0, err
	}
	span := spans[n/2]
	if n > thinnedRows {
		// The walk will run on landmarks, whose neighbours lie farther out. Each
		// halving of the rows moves them as far as doubling the rank does.
		halvings := math.Log2(max(4, float64(n)/(2*thinnedRows)))
		shorter, err := neighborDistances(ctx, nb, UsualK/2)
		if err != nil {
			return 0, err
		}
		span *= math.Pow(span/shorter[n/2], halvings)
	}
	usual := max(share*span*span, leastSigma2)
	sigma2 := usual
	for c.Problem.Leaks(circuits, sigma2) && sigma2 > narrowest*usual {
		sigma2 /= sigma2Step
	}
	remote, err := neighborDistances(ctx, nb, Exits)
	if err != nil {
		return 0, err
	}
	// A kernel that reached a few far outliers would see all the rest as one point.
	if near, _ := slices.BinarySearch(remote, OutlierWidths*math.Sqrt(2*c.Problem.Variance())); n-near <= MostOutliers(n) {
		remote = remote[:near]
	}
	return c.Problem.UntrappedSigma2(remote, sigma2), nil
}

// UntrappedSigma2 widens sigma2 until the walk leaves rows of the given
// remoteness, which ascends, fast enough. Its slowest modes decay at a rate in
// proportion to σ² over the data's variance, and a slower row takes their place.
func (p *Problem) UntrappedSigma2(remote []float64, sigma2 float64) float64 {
	const (
		rateShare = 0.15 // The rate of escape must be this share of σ² over the variance.
		strayRows = 200  // One row in so many may be cut off instead.
	)
	variance := p.Variance()
	for n := len(remote); ; sigma2 *= sigma2Step {
		// A row beyond the longest link is a piece of its own, and traps nothing.
		linked, _ := slices.BinarySearch(remote, LongestLink(sigma2))
		if linked >= n-max(1, n/strayRows) && linked > 0 &&
			Exits*gaussian(sigma2).At(remote[linked-1]) >= rateShare*min(1, sigma2/variance) {
			return sigma2
		}
	}
}

// neighborDistances returns each row's distance to its kth neighbour, or its
// last, in ascending order.
func neighborDistances(ctx context.Context, nb *backend.Neighbors, k int) ([]float64, error) {
	distances := make([]float64, nb.Len())
	for i := range distances {
		distances[i] = nb.Distance[i*nb.K+min(k, nb.K)-1]
	}
	return parallel.Aside(ctx, func() []float64 { slices.Sort(distances); return distances })
}

// Leaks says whether a kernel puts enough weight on some short circuits to do harm.
func (p *Problem) Leaks(edges [][2]int, sigma2 float64) bool {
	const harmless = 0.05 // A row's weight on itself is 1.
	sum := 0.0
	for _, e := range edges {
		sum += gaussian(sigma2).At(p.Distance(p.X.RawRowView(e[0]), e[1]))
	}
	return sum > harmless
}
