package dataset

import "math"

// The teaching shapes. Each has one parameter that makes it harder.

// sCurve joins two three-quarter circles of radius 1. Its true coordinates are arc length and height.
func sCurve(sigma float64) manifold {
	axes := []interval{{-1.5 * math.Pi, 1.5 * math.Pi}, {0, 4}}
	return manifold{columns: 3, axes: axes, unroll: func(t float64) float64 { return t },
		draw: func(r *rowRand, x, truth []float64) {
			t, h := r.uniform(axes[0]), r.uniform(axes[1])
			sin, cos := math.Sincos(t)
			x[0], x[1], x[2] = sin, h, math.Copysign(1-cos, -t)
			truth[0], truth[1] = t, h
		}}.blurred(sigma)
}

// puncturedSphere is the lowest part of the unit sphere, sampled evenly by area.
// Its true coordinates are the map that keeps distance and bearing from the bottom.
func puncturedSphere(share float64) manifold {
	rim := math.Acos(1 - 2*share)
	return manifold{columns: 3, axes: []interval{{-rim, rim}, {-rim, rim}},
		draw: func(r *rowRand, x, truth []float64) {
			polar := math.Acos(1 - 2*share*r.Float64())
			sin, cos := math.Sincos(2 * math.Pi * r.Float64())
			radius, depth := math.Sincos(polar)
			x[0], x[1], x[2] = radius*cos, -depth, radius*sin
			truth[0], truth[1] = polar*cos, polar*sin
		}}
}

// onTorus sets x to the point at angle ring around the unit circle, and at angle around on a tube about it.
func onTorus(x []float64, tube, ring, around float64) {
	sin, cos := math.Sincos(ring)
	up, out := math.Sincos(around)
	x[0], x[1], x[2] = (1+tube*out)*cos, tube*up, (1+tube*out)*sin
}

// torus has its two angles as true coordinates.
func torus(tube float64) manifold {
	circle := interval{0, 2 * math.Pi}
	return manifold{columns: 3, axes: []interval{circle, circle}, draw: func(r *rowRand, x, truth []float64) {
		truth[0], truth[1] = r.uniform(circle), r.uniform(circle)
		onTorus(x, tube, truth[0], truth[1])
	}}
}

// toroidalHelix has the angle around the ring as its true coordinate. Random
// angles would leave gaps that cut a curve, so rows advance by the golden angle.
func toroidalHelix(turns float64) manifold {
	circle := interval{0, 2 * math.Pi}
	return manifold{columns: 3, axes: []interval{circle}, draw: func(r *rowRand, x, truth []float64) {
		_, u := math.Modf(float64(r.row) * math.Phi)
		truth[0] = circle.at(u)
		onTorus(x, 0.4, truth[0], turns*truth[0])
	}}.blurred(0.01)
}

// twinPeaks is a height field over a square, whose sides are the true coordinates.
func twinPeaks(height float64) manifold {
	side := interval{-1, 1}
	return manifold{columns: 3, axes: []interval{side, side}, draw: func(r *rowRand, x, truth []float64) {
		u, v := r.uniform(side), r.uniform(side)
		x[0], x[1], x[2] = u, height*math.Sin(math.Pi*u)*math.Tanh(3*v), v
		truth[0], truth[1] = u, v
	}}
}

// linkedClusters puts a share of the rows in five round clusters, and the rest
// on straight links between them. The true coordinate counts clusters along the chain.
func linkedClusters(share float64) manifold {
	centres := [][3]float64{{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}}
	links := float64(len(centres) - 1)
	return manifold{columns: 3, axes: []interval{{-0.5, links + 0.5}}, draw: func(r *rowRand, x, truth []float64) {
		u := r.Float64()
		position, sigma := u*links, 0.02
		if r.Float64() < share {
			position, sigma = math.Floor(u*(links+1)), 0.15
		}
		link := min(int(position), len(centres)-2)
		for j := range x {
			x[j] = interval{centres[link][j], centres[link+1][j]}.at(position - float64(link))
		}
		r.blur(x, sigma)
		truth[0] = position
	}}
}
