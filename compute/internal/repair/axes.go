package repair

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// axes are the leading principal axes of some rows.
type axes struct {
	x         *mat.Dense
	mean      []float64
	steps     func() []float64 // It gives the usual gap between each column's values, if most of them repeat.
	vectors   *mat.Dense       // Each row is one.
	variances []float64        // They descend, and are in proportion to the true ones.
}

// principalAxes finds the axes of a sample of p by subspace iteration. It treats
// coordinates as Euclidean whatever their metric, since layers are layers in all.
func principalAxes(ctx context.Context, p backend.Points) (*axes, error) {
	a := &axes{x: p.X}
	if p.Metric == backend.Precomputed {
		landmarks := pick.Sample(p.Len(), landmarkCount)
		a.x, _ = triangulate(p.Len(), mostAxes+1, landmarks, func(i, landmark int) float64 { return p.X.At(i, landmarks[landmark]) })
	}
	n, columns := a.x.Dims()
	sample := mat.DenseCopyOf(pick.Rows(a.x, pick.Sample(n, probes)))
	n = sample.RawMatrix().Rows
	a.mean = dense.Mean(sample, pick.All(n))
	a.steps = sync.OnceValue(func() []float64 { return resolutions(sample) })
	for i := range n {
		floats.Sub(sample.RawRowView(i), a.mean)
	}
	basis := mat.DenseCopyOf(pick.Rows(sample, pick.Sample(n, min(columns, 2*mostAxes))).T())
	for range 2 { // An axis counts only if a gap follows it, and then it converges at once.
		var along, image mat.Dense
		var svd mat.SVD
		along.Mul(sample, basis)
		image.Mul(sample.T(), &along)
		if ctx.Err() != nil || !svd.Factorize(&image, mat.SVDThinU) {
			return &axes{}, ctx.Err()
		}
		svd.UTo(basis)
		a.variances = svd.Values(nil)
	}
	a.vectors = mat.DenseCopyOf(basis.T())
	return a, nil
}

// resolutions returns the median gap between each column's values, or 0 unless most of them repeat.
func resolutions(x *mat.Dense) []float64 {
	n, columns := x.Dims()
	steps := make([]float64, columns)
	for j := range steps {
		values := slices.Compact(slices.Sorted(slices.Values(mat.Col(nil, j, x))))
		if len(values) > 1 && len(values) < n/2 {
			steps[j] = pick.Median(floats.SubTo(make([]float64, len(values)-1), values[1:], values[:len(values)-1]))
		}
	}
	return steps
}

// spans returns the numbers of axes that a sheet may span, ascending: those
// after which the spread falls by half. Only the last two such falls count,
// since the axes beyond the last but one may hold nothing but noise.
func (a *axes) spans() (counts []int) {
	for count := min(mostAxes, len(a.variances)); count >= 2 && len(counts) < 2; count-- {
		last, next, floor := a.variances[count-1], 0.0, negligible*a.variances[0]
		if count < len(a.variances) {
			next = a.variances[count]
		}
		// A curve in a plane is sought only if there is nothing but the plane.
		if last > max(4*next, floor) && (count > 2 || len(counts) == 0) {
			counts = append([]int{count}, counts...)
		}
	}
	return counts
}

// frame is a way to see the rows: along the leading axes, each with a factor.
type frame struct {
	*axes
	stretch []float64
}

// frames returns three frames of so many axes, the likeliest first. The last keeps the data's own lengths, and so noise
// that is the same in all directions. The second gives all axes one spread, which undoes a
// scaling, and draws in a long sheet so that each layer is denser. The first is halfway between them.
func (a *axes) frames(count int) []frame {
	halfway, even, own := make([]float64, count), make([]float64, count), make([]float64, count)
	for j := range count {
		own[j] = 1
		even[j] = math.Sqrt(a.variances[count-1] / a.variances[j])
		halfway[j] = math.Sqrt(even[j])
	}
	return []frame{{a, halfway}, {a, even}, {a, own}}
}

func (a *axes) rows() int { return a.x.RawMatrix().Rows }

// locate returns the coordinates of some rows. It spreads each rounded or counted
// value over its step, since the levels of such a column would pass for layers.
func (f frame) locate(ctx context.Context, rows []int) (*mat.Dense, error) {
	y := mat.NewDense(len(rows), len(f.stretch), nil)
	newOffset := func() []float64 { return make([]float64, len(f.mean)) }
	return y, parallel.ForWith(ctx, len(rows), probes, newOffset, func(offset []float64, lo, hi int) {
		var source rand.PCG
		random := rand.New(&source)
		for i := lo; i < hi; i++ {
			floats.SubTo(offset, f.x.RawRowView(rows[i]), f.mean)
			source.Seed(uint64(rows[i]), uint64(rows[i]))
			for j, step := range f.steps() {
				if step > 0 {
					offset[j] += step * (random.Float64() - 0.5)
				}
			}
			for j, factor := range f.stretch {
				y.Set(i, j, factor*floats.Dot(offset, f.vectors.RawRowView(j)))
			}
		}
	})
}

// thickness says how round the graph's neighbourhoods are: 0 if they are flat,
// and about 1 if they are like random samples of a solid. It gives up if ctx is cancelled.
func (f frame) thickness(ctx context.Context, nb *backend.Neighbors) float64 {
	var rows []int
	sample := pick.Sample(nb.Len(), probes)
	for _, i := range sample {
		rows = append(rows, i)
		for _, j := range nb.Index[i*nb.K:][:nb.K] {
			rows = append(rows, int(j))
		}
	}
	y, err := f.locate(ctx, rows)
	if err != nil {
		return 0
	}
	d, size := len(f.stretch), nb.K+1
	scatter, normal := make([]float64, d*d), make([]float64, d)
	var roundness float64
	for members := range slices.Chunk(pick.All(len(rows)), size) {
		clear(scatter)
		mean := dense.Mean(y, members)
		for _, i := range members {
			floats.Sub(y.RawRowView(i), mean)
			addOuter(scatter, 1, y.RawRowView(i))
		}
		roundness += leastAxis(normal, scatter) / float64(len(sample))
	}
	// The least singular value of a random k × d matrix is about √k − √(d − 1).
	return roundness / math.Pow(1-math.Sqrt(float64(d-1)/float64(nb.K)), 2)
}
