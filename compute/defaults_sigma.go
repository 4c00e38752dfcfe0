package compute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

const (
	sigma2Step  = 1.1    // between the widths that are tried
	leastSigma2 = 1e-250 // stands in where rows that differ are no distance apart
	// A row is as remote as its third neighbour, since strays come in twos and threes.
	exits = 3
	// harmlessLeak is the most weight that short circuits may carry in all, a row's own being 1.
	harmlessLeak = 0.05
)

// globalSigma2 is half the median squared distance between rows: their total
// variance, but for outliers. It is in the input's units.
func (d *Data) globalSigma2() float64 {
	const pairs = 1024
	p, random := d.problem, rand.New(rand.NewPCG(1, 1))
	distances := make([]float64, pairs)
	for at := range distances {
		i := random.IntN(p.Len())
		distances[at] = d.unit * p.Distance(p.X.RawRowView(i), (i+1+random.IntN(p.Len()-1))%p.Len())
	}
	slices.Sort(distances)
	return max(distances[pairs/2]*distances[pairs/2]/2, leastSigma2)
}

// localSigma2 is a σ², in the input's units, that spans a typical row's
// neighbours. It is narrowed if the kernel would leak through short circuits,
// and widened if it would trap the random walk on a remote row.
func (d *Data) localSigma2(ctx context.Context, b backend.Backend) (float64, error) {
	const (
		share       = 0.2 // of the squared distance to the twelfth neighbour
		thinnedRows = 50_000
		narrowest   = 0.4 // of that, to stop a leak
	)
	n := d.problem.Len()
	nb, err := d.problem.Neighbors(ctx, b, min(usualK, n-1))
	if err != nil {
		return 0, err
	}
	circuits, err := d.problem.ShortCircuits(ctx, b, method.Params{K: nb.K})
	if err != nil {
		return 0, err
	}
	spans, err := d.neighborDistances(ctx, nb, n/4+1)
	if err != nil {
		return 0, err
	}
	span := spans[n/2]
	if n > thinnedRows {
		// The walk will run on landmarks, whose neighbours lie farther out. Each
		// halving of the rows moves them as far as doubling the rank does.
		halvings := math.Log2(max(4, float64(n)/(2*thinnedRows)))
		shorter, err := d.neighborDistances(ctx, nb, usualK/2)
		if err != nil {
			return 0, err
		}
		span *= math.Pow(span/shorter[n/2], halvings)
	}
	usual := max(share*span*span, leastSigma2)
	sigma2 := usual
	for d.leak(circuits, sigma2) > harmlessLeak && sigma2 > narrowest*usual {
		sigma2 /= sigma2Step
	}
	remote, err := d.neighborDistances(ctx, nb, exits)
	if err != nil {
		return 0, err
	}
	// A kernel that reached a few far outliers would see all the rest as one point.
	if near, _ := slices.BinarySearch(remote, method.OutlierWidths*math.Sqrt(2*d.globalSigma2())); n-near <= method.MostOutliers(n) {
		remote = remote[:near]
	}
	return d.untrappedSigma2(remote, sigma2), nil
}

// untrappedSigma2 widens sigma2 until the walk leaves rows of the given
// remoteness, which ascends, fast enough. Its slowest modes decay at a rate in
// proportion to σ² over the data's variance, and a slower row takes their place.
func (d *Data) untrappedSigma2(remote []float64, sigma2 float64) float64 {
	const (
		rateShare = 0.15 // of σ² over the variance
		strayRows = 200  // one row in so many may be cut off instead
	)
	variance := d.globalSigma2()
	for n := len(remote); ; sigma2 *= sigma2Step {
		// A row beyond the longest link is a piece of its own, and traps nothing.
		linked, _ := slices.BinarySearch(remote, method.LongestLink(sigma2))
		if linked >= n-max(1, n/strayRows) && linked > 0 &&
			exits*gaussian(sigma2).At(remote[linked-1]) >= rateShare*min(1, sigma2/variance) {
			return sigma2
		}
	}
}

// neighborDistances returns each row's distance to its kth neighbour, or its
// last, in the input's units and ascending.
func (d *Data) neighborDistances(ctx context.Context, nb *backend.Neighbors, k int) ([]float64, error) {
	distances := make([]float64, nb.Len())
	for i := range distances {
		distances[i] = d.unit * nb.Distance[i*nb.K+min(k, nb.K)-1]
	}
	return parallel.Aside(ctx, func() []float64 { slices.Sort(distances); return distances })
}

// leak is the weight that a kernel puts on some edges between rows of the problem.
func (d *Data) leak(edges [][2]int, sigma2 float64) (sum float64) {
	for _, e := range edges {
		sum += gaussian(sigma2).At(d.unit * d.problem.Distance(d.problem.X.RawRowView(e[0]), e[1]))
	}
	return sum
}

func gaussian(sigma2 float64) backend.Entry {
	return backend.Entry{Form: backend.Gaussian, Sigma2: sigma2}
}
