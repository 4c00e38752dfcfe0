package ordering

import (
	"context"
	"math"
	"slices"
)

const (
	landmarks = 4
	// widestBand bounds half the range of an axis in which a separator is sought.
	// A wider one finds a little better, at a cost that grows with its square.
	widestBand = 7
	// cancelInterval is the number of vertices between two looks at the context.
	cancelInterval = 4096
)

// chart places the vertices by their distances, in edges, from a few that lie far apart.
type chart struct{ distances [][]int32 }

// axis is the difference of two distances, which changes by at most 2 along an edge.
type axis struct{ from, to []int32 }

func (a axis) at(v int32) int32 { return a.from[v] - a.to[v] }

// newChart takes each landmark as far as it can from those before, beginning with the last vertex.
func newChart(ctx context.Context, g adjacency) (*chart, error) {
	n := g.Len()
	c, queue := new(chart), make([]int32, n+1)
	nearest := slices.Repeat([]int32{math.MaxInt32}, n)
	landmark := int32(n - 1)
	for range landmarks {
		// Distances count from 1, and other pieces stay at 0.
		distance := make([]int32, n)
		queue[0], distance[landmark] = landmark, 1
		for head, tail := 0, 1; head < tail; head++ {
			if head%cancelInterval == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			next := distance[queue[head]] + 1
			for _, u := range g.Neighbors(queue[head]) {
				// No branch, for it could not be predicted.
				fresh := (distance[u] - 1) >> 31
				distance[u] |= next & fresh
				queue[tail] = u
				tail -= int(fresh)
			}
		}
		c.distances = append(c.distances, distance)
		farthest := int32(0)
		for v, d := range distance {
			if d > 0 {
				nearest[v] = min(nearest[v], d)
			}
			if nearest[v] > farthest {
				landmark, farthest = int32(v), nearest[v]
			}
		}
	}
	return c, nil
}

// band returns the axis on which a part is thinnest in the middle, and a range about its median there.
func (c *chart) band(part []int32) (best axis, low, high int32) {
	const samples = 512
	positions := make([]int32, samples)
	locate := func(a axis) (mean, deviation float64) {
		var sum, squares float64
		for i := range positions {
			positions[i] = a.at(part[i*len(part)/samples])
			sum += float64(positions[i])
			squares += float64(positions[i]) * float64(positions[i])
		}
		mean = sum / samples
		return mean, math.Sqrt(max(0, squares/samples-mean*mean))
	}
	thinnest := math.Inf(1)
	for i, from := range c.distances {
		for _, to := range c.distances[:i] {
			mean, deviation := locate(axis{from, to})
			// The density at the mean, under a triangular window.
			reach, density := 1+deviation, 0.0
			for _, position := range positions {
				density += max(0, reach-math.Abs(float64(position)-mean)) / (reach * reach)
			}
			if density < thinnest {
				best, thinnest = axis{from, to}, density
			}
		}
	}
	_, deviation := locate(best)
	slices.Sort(positions)
	reach := max(1, min(widestBand, int32(deviation/4)))
	return best, positions[samples/2] - reach, positions[samples/2] + reach
}
