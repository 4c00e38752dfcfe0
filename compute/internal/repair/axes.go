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

// negligible is the share of the largest variance that is lost in rounding.
const negligible = 1e-12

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
		a.x = triangulate(p.X)
	}
	n, columns := a.x.Dims()
	sample := mat.DenseCopyOf(pick.Rows(a.x, pick.Sample(n, 2*probes)))
	n = sample.RawMatrix().Rows
	a.mean = dense.Mean(sample, pick.All(n))
	a.steps = sync.OnceValue(func() []float64 { return resolutions(sample) })
	for i := range n {
		floats.Sub(sample.RawRowView(i), a.mean)
	}
	basis := mat.DenseCopyOf(pick.Rows(sample, pick.Sample(n, min(columns, 2*MostAxes))).T())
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

// triangulate returns coordinates for a matrix of distances, by landmark scaling (de Silva and Tenenbaum 2004).
func triangulate(distances *mat.Dense) *mat.Dense {
	n := distances.RawMatrix().Rows
	landmarks := pick.Sample(n, landmarkCount)
	m := len(landmarks)
	inner := mat.NewDense(n, m, nil)
	for i := range n {
		row := inner.RawRowView(i)
		for j, landmark := range landmarks {
			row[j] = -distances.At(i, landmark) * distances.At(i, landmark) / 2
		}
		floats.AddConst(-floats.Sum(row)/float64(m), row)
	}
	mean := dense.Mean(inner, landmarks)
	inner.Apply(func(_, j int, v float64) float64 { return v - mean[j] }, inner)

	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(m, pick.Rows(inner, landmarks).RawMatrix().Data), true) {
		return mat.NewDense(n, 1, nil)
	}
	var weights, x mat.Dense
	values := eigen.Values(nil)
	eigen.VectorsTo(&weights)
	weights.Apply(func(_, j int, v float64) float64 {
		if values[j] <= negligible*values[m-1] {
			return 0
		}
		return v / math.Sqrt(values[j])
	}, &weights)
	x.Mul(inner, &weights)
	return &x
}

// spans returns the numbers of axes that a sheet may span, ascending: those
// after which the spread falls by half. Only the last two such falls count,
// since the axes beyond the last but one may hold nothing but noise.
func (a *axes) spans() (counts []int) {
	for count := min(MostAxes, len(a.variances)); count >= 2 && len(counts) < 2; count-- {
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

// frames returns two frames of so many axes. The first keeps the data's own
// lengths, and so noise that is the same in all directions. The second gives all
// axes one spread, which undoes a scaling, and draws in a long sheet so that each layer is denser.
func (a *axes) frames(count int) (own, even frame) {
	own, even = frame{a, make([]float64, count)}, frame{a, make([]float64, count)}
	for j := range count {
		own.stretch[j] = 1
		even.stretch[j] = math.Sqrt(a.variances[count-1] / a.variances[j])
	}
	return own, even
}

// locate returns the coordinates of some rows. It spreads each rounded or counted
// value over its step, since the levels of such a column would pass for layers.
func (f frame) locate(ctx context.Context, rows []int) (*mat.Dense, error) {
	y := mat.NewDense(len(rows), len(f.stretch), nil)
	newOffset := func() []float64 { return make([]float64, len(f.mean)) }
	return y, parallel.ForWith(ctx, len(rows), chunk, newOffset, func(offset []float64, lo, hi int) {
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

// thickness says how round the graph's thicker neighbourhoods are: 0 if they
// are flat, and 1 or more if they are like random samples of a solid. It gives up if ctx is cancelled.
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
	dims, size := len(f.stretch), nb.K+1
	p := newPatch(dims, size)
	normal := make([]float64, dims)
	shares := make([]float64, len(sample))
	floats.AddConst(1, p.weight)
	for at := range sample {
		for a := range dims {
			column := mat.Col(p.column(a, size), a, y.Slice(at*size, (at+1)*size, 0, dims))
			floats.AddConst(-floats.Sum(column)/float64(size), column)
		}
		p.scatter(p.sum, size)
		shares[at] = p.leastAxis(normal, p.sum)
	}
	slices.Sort(shares)
	// The least singular value of a random k × d matrix is about √k − √(d − 1).
	solid := math.Pow(1-math.Sqrt(float64(dims-1)/float64(nb.K)), 2) / float64(dims)
	return shares[len(shares)*9/10] / solid
}
