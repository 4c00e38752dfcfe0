package dataset

import (
	"math"
	"slices"
)

// The swiss rolls of Mysling, Hauberg and Pedersen, and of Chu.

const rollHeight = 100

// roll is the spiral (θ cos θ, θ sin θ) for θ from 3π/2 to end, swept along
// flat axes of the given heights. The first of those sits between the spiral's two.
func roll(end float64, heights ...float64) manifold {
	axes := []interval{{1.5 * math.Pi, end}}
	for _, h := range heights {
		axes = append(axes, interval{0, h})
	}
	return manifold{columns: len(axes) + 1, axes: axes, unroll: spiralLength, draw: func(r *rowRand, x, truth []float64) {
		for j, axis := range axes {
			truth[j] = r.uniform(axis)
		}
		sin, cos := math.Sincos(truth[0])
		x[0], x[1] = truth[0]*cos, truth[0]*sin
		copy(x[2:], truth[1:])
		if len(x) > 2 {
			x[1], x[2] = x[2], x[1]
		}
	}}
}

// spiralLength is the arc length of the spiral from its centre to θ.
func spiralLength(theta float64) float64 {
	return (theta*math.Hypot(1, theta) + math.Asinh(theta)) / 2
}

// then returns the shape with one more step applied to each point.
func (m manifold) then(step func(r *rowRand, x, truth []float64)) manifold {
	first := m.draw
	m.draw = func(r *rowRand, x, truth []float64) {
		first(r, x, truth)
		step(r, x, truth)
	}
	return m
}

func (m manifold) blurred(sigma float64) manifold {
	return m.then(func(r *rowRand, x, _ []float64) { r.blur(x, sigma) })
}

func plainRoll(float64) manifold { return roll(4.5*math.Pi, rollHeight) }

func noisyRoll(variance float64) manifold { return plainRoll(0).blurred(math.Sqrt(variance)) }

// deformedRoll makes a family of noisy rolls that are not straight across their width.
// deform moves a point of the plain roll, given its share of the height.
func deformedRoll(deform func(x []float64, up float64)) func(variance float64) manifold {
	return func(variance float64) manifold {
		m := plainRoll(0).then(func(_ *rowRand, x, truth []float64) { deform(x, truth[1]/rollHeight) })
		m.unroll = nil // The sheet is stretched, so it no longer lies flat.
		return m.blurred(math.Sqrt(variance))
	}
}

// twist turns the top of the roll half a turn against its bottom.
func twist(x []float64, up float64) {
	sin, cos := math.Sincos(math.Pi * up)
	x[0], x[2] = x[0]*cos-x[2]*sin, x[0]*sin+x[2]*cos
}

// widen makes the top of the roll twice as wide as its bottom.
func widen(x []float64, up float64) {
	x[0] *= 1 + up
	x[2] *= 1 + up
}

// bend lays the roll's axis along an arc of about 95°.
func bend(x []float64, up float64) {
	const radius = 60
	sin, cos := math.Sincos((up - 0.5) * rollHeight / radius)
	x[0], x[1] = (radius+x[0])*cos-radius, (radius+x[0])*sin+rollHeight/2
}

// holedRoll draws a row again while it falls in the hole, so the other rows stay put.
func holedRoll(size float64) manifold {
	m := plainRoll(0)
	central := func(axis int, truth []float64) bool {
		return math.Abs(m.axes[axis].fraction(truth[axis])-0.5) < size/2
	}
	return m.then(func(r *rowRand, x, truth []float64) {
		for central(0, truth) && central(1, truth) {
			m.draw(r, x, truth)
		}
	})
}

func scaledRoll(factor float64) manifold {
	turn := func(a, b float64) (float64, float64) { return (a - b) / math.Sqrt2, (a + b) / math.Sqrt2 }
	return plainRoll(0).then(func(_ *rowRand, x, _ []float64) {
		x[1], x[2] = turn(x[1], x[2]) // The roll turns by 45° about x, y and z in turn.
		x[2], x[0] = turn(x[2], x[0])
		x[0], x[1] = turn(x[0], x[1])
		x[0] *= factor
	})
}

func thickRoll(dimension float64) manifold {
	d := int(dimension)
	m := roll(3.5*math.Pi, slices.Repeat([]float64{rollHeight}, d-1)...)
	m.dims = d
	return m
}

func classicRoll(float64) manifold {
	m := roll(4.5*math.Pi, 30).blurred(0.05)
	m.k = 12
	return m
}
