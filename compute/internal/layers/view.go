package layers

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// view is a projection on a plane, stretched to equal spread in all directions.
type view struct {
	ranger
	weights   *mat.Dense // for locate
	unstretch *mat.Dense // takes rows of the view to the data's own lengths
}

// sharpestView returns the view in which the sample covers least of the plane.
// It returns nil if all are solid, or the data lies on a line.
func sharpestView(ctx context.Context, p backend.Points, sample []int) (*view, error) {
	const (
		probes       = 1000
		mostTries    = 6    // shared among the hidden axes
		solidEntropy = 2.46 // just under that of a filled square, ln 12
	)
	v := &view{ranger: newRanger(p), weights: new(mat.Dense)}
	sample = pick.Values(sample, pick.Sample(len(sample), probes))
	weights, spreads, err := v.principal(ctx, sample)
	if weights == nil {
		return nil, err
	}
	y, err := v.locate(ctx, sample, weights)
	if err != nil {
		return nil, err
	}
	axes := make([]axis, len(spreads))
	for j, spread := range spreads {
		a := axis{along: mat.Col(nil, j, y), direction: make([]float64, len(spreads))}
		floats.AddConst(-stat.Mean(a.along, nil), a.along)
		a.direction[j] = math.Copysign(1/spread, a.along[0]) // an eigenvector's own sign is chance
		floats.Scale(a.direction[j], a.along)
		axes[j] = a
	}
	for tries := 1; pursue(axes) > solidEntropy; tries++ {
		if len(axes) == 2 || tries*(len(axes)-2) >= mostTries {
			return nil, ctx.Err()
		}
		// A skewed roll shows only from close to its axis, so start again from elsewhere.
		turn(axes[0], axes[2], 0.7*float64(tries))
		turn(axes[1], axes[2], 0.5*float64(tries))
	}

	plane := mat.NewDense(len(spreads), 2, nil)
	plane.SetCol(0, axes[0].direction)
	plane.SetCol(1, axes[1].direction)
	v.weights.Mul(weights, plane)
	var qr mat.QR
	var r mat.Dense
	qr.Factorize(plane)
	qr.RTo(&r)
	v.unstretch = new(mat.Dense)
	if v.unstretch.Inverse(r.Slice(0, 2, 0, 2)) != nil {
		return nil, nil
	}
	return v, ctx.Err()
}

// axis is a direction in the principal axes, and the sample's places along it, which have mean 0 and spread 1.
type axis struct{ along, direction []float64 }

// turn rotates a towards b.
func turn(a, b axis, angle float64) {
	sin, cos := math.Sincos(angle)
	blas64.Implementation().Drot(len(a.along), a.along, 1, b.along, 1, cos, sin)
	blas64.Implementation().Drot(len(a.direction), a.direction, 1, b.direction, 1, cos, sin)
}

// pursue turns uncorrelated axes until the first two show the least entropy
// (Friedman and Tukey 1974), from the best pair, by ever smaller steps. It returns that entropy.
func pursue(axes []axis) float64 {
	const widestStep, finestStep, mostSweeps = math.Pi / 12, 0.01, 4
	least, first, second := math.Inf(1), 0, 1
	for j := range axes {
		for i := range j {
			if e := entropy(axes[i].along, axes[j].along); e < least {
				least, first, second = e, i, j
			}
		}
	}
	axes[0], axes[first] = axes[first], axes[0]
	axes[1], axes[second] = axes[second], axes[1]

	improves := func(shown, hidden axis, angle float64) bool {
		turn(shown, hidden, angle)
		if e := entropy(axes[0].along, axes[1].along); e < least {
			least = e
			return true
		}
		turn(shown, hidden, -angle)
		return false
	}
	for step, strides := widestStep, 3; step > finestStep; step, strides = step/2, 1 {
		for sweep, moved := 0, true; moved && sweep < mostSweeps; sweep++ {
			moved = false
			for _, shown := range axes[:2] {
				for _, hidden := range axes[2:] {
					for stride := range strides {
						angle := step * float64(stride+1)
						moved = improves(shown, hidden, angle) || improves(shown, hidden, -angle) || moved
					}
				}
			}
		}
	}
	return least
}

// entropy estimates the differential entropy of points in a plane from a histogram.
// Each point is shared among four cells, so that it changes smoothly.
func entropy(x, y []float64) float64 {
	const cells, side = 24, 0.25 // so three spreads either way
	var counts [cells + 2][cells + 2]float64
	for at := range x {
		u := max(0, min(x[at]/side+cells/2, cells))
		v := max(0, min(y[at]/side+cells/2, cells))
		i, j := int(u), int(v)
		u, v = u-float64(i), v-float64(j)
		counts[i][j] += (1 - u) * (1 - v)
		counts[i][j+1] += (1 - u) * v
		counts[i+1][j] += u * (1 - v)
		counts[i+1][j+1] += u * v
	}
	n, sum := float64(len(x)), 0.0
	for i := range counts {
		for _, count := range &counts[i] {
			if count > 0 {
				sum -= count * math.Log(count)
			}
		}
	}
	return sum/n + math.Log(n*side*side)
}
