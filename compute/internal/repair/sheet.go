package repair

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// sheet is a sample of the rows, each with a metric that learns the lie of its layer.
// Steps along the layer keep their length, and steps out of it grow.
type sheet struct {
	Tuning
	n, dims int
	near    *backend.Neighbors
	// Each row has a place, a unit normal, and a factor by which its metric stretches that.
	places, normals, stretch []float64
}

// newSheet traces a sheet through the rows of y. It alternates between weighing each row's neighbours in its metric and
// fitting the metric to them, as in affine shape adaptation. Noisy rows also move to the mean height of their layer.
func (t Tuning) newSheet(ctx context.Context, y *mat.Dense) (s *sheet, err error) {
	n, d := y.Dims()
	s = &sheet{Tuning: t, n: n, dims: d, places: y.RawMatrix().Data, normals: make([]float64, n*d), stretch: make([]float64, n)}
	if s.near, err = (cpu.Backend{}).Nearest(ctx, s.points(), nil, reach); err != nil {
		return nil, err
	}
	noise := s.roughness()
	count := min(t.Pool*(d-1), reach)
	count += int(noise * float64(reach-count))
	scatters := make([]float64, n*d*d)
	for round := 0; ; round++ {
		moved := slices.Clone(s.places)
		clear(scatters)
		err := s.eachRow(ctx, func(i int) {
			height := s.survey(scatters[i*d*d:][:d*d], i, count)
			floats.AddScaled(moved[i*d:][:d], noise*height, s.normal(i))
		})
		if s.places = moved; err != nil || round == t.Rounds {
			return s, err
		}
		if err := s.eachRow(ctx, func(i int) { s.fit(scatters, i, count) }); err != nil {
			return nil, err
		}
	}
}

func (s *sheet) points() backend.Points {
	return backend.Points{X: mat.NewDense(s.n, s.dims, s.places)}
}
func (s *sheet) place(i int) []float64  { return s.places[i*s.dims:][:s.dims] }
func (s *sheet) normal(i int) []float64 { return s.normals[i*s.dims:][:s.dims] }

func (s *sheet) eachRow(ctx context.Context, visit func(i int)) error {
	return parallel.For(ctx, s.n, probes, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(i)
		}
	})
}

// roughness is 0 if the very nearest rows spread in the sheet's dimensions only, and 1 if noise makes them fill the space.
func (s *sheet) roughness() float64 {
	excess := localDimension(backend.Euclidean, s.near, s.dims) - float64(s.dims-1)
	if !(excess > 0) {
		return 0
	}
	return min(1, excess*excess)
}

// localDimension estimates the dimension in which the count nearest of some rows spread.
func localDimension(metric backend.Metric, nb *backend.Neighbors, count int) float64 {
	var lists [][]float64
	for _, i := range pick.Sample(nb.Len(), mostRows) {
		lists = append(lists, nb.Distance[i*nb.K:][:count])
	}
	return neighbors.Dimension(metric, lists)
}

// measure returns the squared length of the step from row i to row j, and its height along the mean of their normals.
//
// A chord of a circle is at right angles to the mean of the normals at its
// ends. So the height is zero within a layer, however that curves.
func (s *sheet) measure(i, j int) (square, height float64) {
	var alongOwn, alongOther, cosine float64
	from, to, own, other := s.place(i), s.place(j), s.normal(i), s.normal(j)
	for a := range from {
		step := to[a] - from[a]
		square += step * step
		alongOwn += step * own[a]
		alongOther += step * other[a]
		cosine += own[a] * other[a]
	}
	return square, (alongOwn + math.Copysign(1, cosine)*alongOther) / 2 // A normal may point either way.
}

// cost is the squared length of a measured step in the metric of rows i and j.
func (s *sheet) cost(i, j int, square, height float64) float64 {
	return square + (s.stretch[i]*s.stretch[j]-1)*height*height
}

// survey weighs the count nearest of row i by a triweight kernel in its metric. It returns their
// mean height, and adds their steps to a scatter matrix. As in Tyler's estimator, only direction counts.
func (s *sheet) survey(scatter []float64, i, count int) (meanHeight float64) {
	list, distances := s.near.Row(i)
	window, total := distances[count-1]*distances[count-1], 1.0
	var step vector
	for _, j := range list[:count] {
		square, height := s.measure(i, int(j))
		cost := s.cost(i, int(j), square, height)
		if !(0 < cost && cost < window) {
			continue
		}
		weight := 1 - cost/window
		weight *= weight * weight
		total += weight
		meanHeight += weight * height
		addOuter(scatter, weight/cost, floats.SubTo(step[:s.dims], s.place(int(j)), s.place(i)))
	}
	return meanHeight / total
}

// fit gives row i the metric in which the steps around it are as long across the sheet as along it.
// Layers are parallel, so it pools the scatters of its count nearest, in whichever layer they are.
func (s *sheet) fit(scatters []float64, i, count int) {
	size := s.dims * s.dims
	var space [mostAxes * mostAxes]float64
	pooled := floats.ScaleTo(space[:size], float64(count), scatters[i*size:][:size])
	for rank, j := range s.near.Index[i*reach:][:count] {
		floats.AddScaled(pooled, float64(count-rank), scatters[int(j)*size:][:size])
	}
	// So many rows cannot vouch for a sheet flatter than one stray among them would leave it.
	s.stretch[i] = 1 / math.Sqrt(max(leastAxis(s.normal(i), pooled), 1/float64(count)))
}

// guide returns the graph that joins each row to the neighbours that cost least,
// and those few of its edges that the graph search takes for jumps.
func (s *sheet) guide(ctx context.Context) (g *sparse.CSR, jumps [][2]int, err error) {
	k := s.GuideDegree
	cheapest := &backend.Neighbors{K: k, Index: make([]int32, s.n*k), Distance: slices.Repeat([]float64{math.Inf(1)}, s.n*k)}
	if err := s.eachRow(ctx, func(i int) {
		rows, lengths := cheapest.Row(i)
		for _, j := range s.near.Index[i*reach:][:reach] {
			square, height := s.measure(i, int(j))
			length, at := math.Sqrt(s.cost(i, int(j), square, height)), k-1
			if length >= lengths[at] {
				continue
			}
			for ; at > 0 && lengths[at-1] > length; at-- {
				rows[at], lengths[at] = rows[at-1], lengths[at-1]
			}
			rows[at], lengths[at] = j, length
		}
	}); err != nil {
		return nil, nil, err
	}
	if g, err = neighbors.Graph(ctx, cheapest); err != nil {
		return nil, nil, err
	}
	strict := s.Tuning
	strict.Loop, strict.Advance = s.GuideLoop, s.GuideAdvance
	jumps, err = strict.ShortCircuits(ctx, s.points(), g, math.MaxInt32)
	return g, jumps, err
}

// nearest returns, for each row of y, the nearby row of the sheet from which it costs least to step to it.
func (s *sheet) nearest(ctx context.Context, y *mat.Dense) ([]int, error) {
	near, err := cpu.Backend{}.Nearest(ctx, s.points(), y, Degree)
	if err != nil {
		return nil, err
	}
	rows := make([]int, near.Len())
	return rows, parallel.For(ctx, len(rows), mostRows, func(lo, hi int) {
		step := make([]float64, s.dims)
		for i := lo; i < hi; i++ {
			least := math.Inf(1)
			list, distances := near.Row(i)
			for at, j := range list {
				j := int(j)
				height := floats.Dot(floats.SubTo(step, y.RawRowView(i), s.place(j)), s.normal(j))
				if cost := s.cost(j, j, distances[at]*distances[at], height); cost < least {
					rows[i], least = j, cost
				}
			}
		}
	})
}
