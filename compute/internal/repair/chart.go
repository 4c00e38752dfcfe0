package repair

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

// chart is the classical scaling of the routes between the landmarks of one piece.
type chart struct {
	piece          int
	landmarks      []int // These are places among the atlas's.
	lengths, trial []float64
	inner          []float64
	axes           [][]float64
	strain         float64
}

// chart scales the piece that holds the middle landmark, which is most often the largest.
func (a *atlas) chart() *chart {
	piece := a.piece[a.landmarks[len(a.landmarks)/2]]
	c := &chart{piece: piece, landmarks: pick.Where(len(a.landmarks), func(landmark int) bool { return a.piece[a.landmarks[landmark]] == piece })}
	for _, from := range c.landmarks {
		for _, to := range c.landmarks {
			c.lengths = append(c.lengths, float64(a.routes[a.landmarks[to]][from]))
		}
	}
	m := len(c.landmarks)
	c.trial, c.inner = make([]float64, m*m), make([]float64, m*m)
	for axis := range min(m, a.places.Columns()-1) {
		c.axes = append(c.axes, slices.Clone(c.lengths[axis*m:][:m]))
	}
	c.axes, c.strain = c.fit(c.lengths, landmarkCount)
	return c
}

// admit adds an edge, and says so, if that takes a share gain off the strain. The routes to its ends are given.
func (c *chart) admit(one, other *[landmarkCount]float32, length, gain float64) bool {
	m := len(c.landmarks)
	for a, from := range c.landmarks {
		for b, to := range c.landmarks {
			through := length + float64(min(one[from]+other[to], other[from]+one[to]))
			c.trial[a*m+b] = min(c.lengths[a*m+b], through)
		}
	}
	axes, strain := c.fit(c.trial, rounds)
	if !(strain < c.strain*(1-gain)) {
		return false
	}
	c.axes, c.strain = axes, strain
	c.lengths, c.trial = c.trial, c.lengths
	return true
}

// fit improves the axes for some lengths by steps of subspace iteration. The strain
// is what the axes leave out of the inner products, against what the weakest one shows.
func (c *chart) fit(lengths []float64, steps int) (axes [][]float64, strain float64) {
	m := len(c.landmarks)
	floats.MulTo(c.inner, lengths, lengths)
	means := make([]float64, m)
	for a := range m {
		means[a] = stat.Mean(c.inner[a*m:][:m], nil)
	}
	mean := stat.Mean(means, nil)
	for a := range m {
		floats.Sub(c.inner[a*m:][:m], means)
		floats.AddConst(mean-means[a], c.inner[a*m:][:m])
	}
	axes = slices.Clone(c.axes)
	var shown, least float64
	for range steps {
		shown, least = 0, math.Inf(1)
		for k, axis := range axes {
			image := make([]float64, m)
			for a := range m {
				image[a] = floats.Dot(c.inner[a*m:][:m], axis)
			}
			shown += floats.Dot(image, image)
			least = min(least, floats.Dot(image, image))
			for _, earlier := range axes[:k] {
				floats.AddScaled(image, -floats.Dot(image, earlier), earlier)
			}
			normalize(image)
			axes[k] = image
		}
	}
	return axes, (floats.Dot(c.inner, c.inner) - shown) / least
}
