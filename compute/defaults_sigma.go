package compute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unroll-app/unroll/compute/backend"
)

var LabBase, LabMargin = 0.16, 4.0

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

// leastSigma2 stands in where rows that differ are no distance apart.
const leastSigma2 = 1e-250

// localSigma2 is the narrowest σ², in the input's units, that reaches a typical
// row's neighbours and traps the random walk on no remote row.
//
// The walk's slowest modes decay at a rate of about σ² over the data's variance.
// A row that the walk leaves more slowly than that takes their place.
func (d *Data) localSigma2(ctx context.Context, b backend.Backend) (float64, error) {
	const (
		exits     = 3    // a row is as remote as its third neighbour, since strays come in twos and threes
		step      = 1.1  // between the widths tried
		fastest   = 0.05 // the highest rate of leaving that is asked of a row
		strayRows = 200  // one row in so many may be cut off instead
	)
	n := d.problem.Len()
	nb, err := d.problem.Neighbors(ctx, b, min(usualK, n-1))
	if err != nil {
		return 0, err
	}
	reach, remote := make([]float64, n), make([]float64, n)
	for i := range n {
		_, distance := nb.Row(i)
		reach[i], remote[i] = d.unit*distance[min(nb.K, n/4+1)-1], d.unit*distance[min(exits, nb.K)-1]
	}
	slices.Sort(reach)
	slices.Sort(remote)
	variance, strays := d.globalSigma2(), max(1, n/strayRows)

	sigma2 := max(LabBase*reach[n/2]*reach[n/2], leastSigma2)
	for ; ; sigma2 *= step {
		// Beyond the kernel's reach a row is a piece of its own, and traps nothing.
		joined, _ := slices.BinarySearch(remote, KernelReach(sigma2))
		if joined < n-strays {
			continue
		}
		leaving := exits * backend.Entry{Form: backend.Gaussian, Sigma2: sigma2}.At(remote[joined-1])
		if leaving >= min(fastest, LabMargin*sigma2/variance) {
			return sigma2, nil
		}
	}
}

func KernelReach(sigma2 float64) float64 { return math.Sqrt(-2 * sigma2 * math.Log(1e-12)) }
