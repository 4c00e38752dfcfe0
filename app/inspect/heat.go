package inspect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/colormap"
)

// HeatMap has one pixel for each two bands of rows, which shows their closest pair.
type HeatMap struct {
	*chart.Heat
	// Source is the embedding whose graph or σ² it uses, or nil.
	Source *compute.Embedding
	Pairs  [][]compute.Pair
}

// Order is a way to sort rows along the manifold: by the regression target if Column is negative, or by that coordinate of the Subject.
type Order struct {
	Title  string
	Column int
}

// Orders lists the ways to sort the Subject's rows, the best first.
func (in *Inspector) Orders() (orders []Order) {
	r := in.w.Grid.Focused().Result
	if r == nil {
		return nil
	}
	if r.Sample.Data.Target != nil {
		orders = append(orders, Order{r.Sample.TargetTitle(), -1})
	}
	for j := range min(r.Coords.RawMatrix().Cols, 3) {
		orders = append(orders, Order{"Coordinate " + strconv.Itoa(j+1), j})
	}
	return orders
}

type heatKey struct {
	pairDistances
	kernel *compute.Embedding
	column int
}

// Heat returns the distance, geodesic and kernel matrices in one of Orders. It leaves out
// the geodesics if no view has a graph, and the kernel if none has one.
func (in *Inspector) Heat(order Order) Answer[[]HeatMap] {
	hasKernel := func(o compute.Options) bool { return o.Sigma2 > 0 || o.Kernel != 0 }
	kernel := cmp.Or(in.embeddingWith(hasWalk), in.embeddingWith(hasKernel))
	if r := in.Subject(); r != nil && r.Embedding != nil && hasKernel(r.Embedding.Options) {
		kernel = r.Embedding
	}
	return fromPairs(in, &in.plots.heat, func(m pairDistances) heatKey { return heatKey{m, kernel, order.Column} }, plotHeat)
}

func plotHeat(_ context.Context, k heatKey) ([]HeatMap, error) {
	const count = 64
	bands := k.Bands(func(row int) float64 {
		if k.column < 0 {
			return k.result.Sample.Data.Target[row]
		}
		return k.result.Coords.At(row, k.column)
	}, count)
	direct := bands.Closest(k.Direct)
	maps := []HeatMap{distanceMap("Distance", nil, direct)}
	if k.Geodesic != nil {
		maps = append(maps, distanceMap("Geodesic", k.graph, bands.Closest(k.Geodesic)))
	}
	if k.kernel != nil {
		// A leak between layers ruins a diffusion map long before a linear scale would show it.
		const decades = 5
		affinity := k.kernel.Affinity()
		m := newHeatMap(k.kernel, direct, func(p compute.Pair) float64 { return math.Log10(affinity(p.A, p.B)) })
		maps = append(maps, m.painted("log₁₀ kernel", colormap.Viridis, -decades, 0))
	}
	return maps, nil
}

// distanceMap makes near pairs light, as they are in the kernel, and leaves pairs with no path grey.
func distanceMap(title string, source *compute.Embedding, pairs [][]compute.Pair) HeatMap {
	var largest float64
	m := newHeatMap(source, pairs, func(p compute.Pair) float64 {
		d := p.Distance
		if math.IsInf(d, 1) {
			return math.NaN()
		}
		largest = max(largest, d)
		return d
	})
	ramp := slices.Clone(colormap.Viridis)
	slices.Reverse(ramp)
	return m.painted(title, ramp, 0, largest)
}

func newHeatMap(source *compute.Embedding, pairs [][]compute.Pair, entry func(compute.Pair) float64) HeatMap {
	m := HeatMap{Heat: &chart.Heat{Side: len(pairs)}, Source: source, Pairs: pairs}
	for _, pair := range slices.Concat(pairs...) {
		m.Values = append(m.Values, entry(pair))
	}
	return m
}

func (m HeatMap) painted(title string, ramp colormap.Ramp, lo, hi float64) HeatMap {
	m.Coloring = colormap.Between(title, m.Values, ramp, lo, hi)
	return m
}
