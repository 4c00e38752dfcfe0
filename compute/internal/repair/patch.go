package repair

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/simd"
)

// patch is one goroutine's space for the algebra of a row and its neighbours.
type patch struct {
	dims int
	// offsets lead to the neighbours, one coordinate after another.
	offsets, weighted simd.Columns
	// Each neighbour has the squared length of its offset, a height over the sheet, and a weight.
	square, height, weight []float64
	sum, power, product    []float64 // Each is a dims × dims matrix.
}

func newPatch(dims, size int) *patch {
	numbers := func(n int) []float64 { return make([]float64, n) }
	return &patch{
		dims:     dims,
		offsets:  simd.Columns{Data: numbers(dims * size), Stride: size},
		weighted: simd.Columns{Data: numbers(dims * size), Stride: size},
		square:   numbers(size), height: numbers(size), weight: numbers(size),
		sum: numbers(dims * dims), power: numbers(dims * dims), product: numbers(dims * dims),
	}
}

// column returns one coordinate of the first count offsets.
func (p *patch) column(a, count int) []float64 { return p.offsets.Column(a, count) }

// measure fills in the offsets, squares and heights from row i to the listed rows.
//
// A chord of a circle is at right angles to the mean of the normals at its
// ends. So the height along that mean is zero within a layer, however it curves.
func (p *patch) measure(points, normals []float64, i int, list []int32) {
	d, stride, offsets := p.dims, p.offsets.Stride, p.offsets.Data
	from, own := points[i*d:][:d], normals[i*d:][:d]
	for at, j := range list {
		to, other := points[int(j)*d:][:d], normals[int(j)*d:][:d]
		var square, alongOwn, alongOther, cosine float64
		for a, origin := range from {
			offset := to[a] - origin
			offsets[a*stride+at] = offset
			square += offset * offset
			alongOwn += offset * own[a]
			alongOther += offset * other[a]
			cosine += own[a] * other[a]
		}
		sign := math.Copysign(1, cosine) // A normal may point either way.
		p.square[at] = square
		p.height[at] = (alongOwn + sign*alongOther) / math.Sqrt(2+2*sign*cosine)
	}
}

// above says whether a neighbour is outside a layer of some width, and over 30° from its plane.
func (p *patch) above(at int, width float64) bool {
	return p.height[at]*p.height[at] > max(4*width*width, p.square[at]/4)
}

// weigh gives each of the first count neighbours a weight that falls with its
// height, much as a Gaussian of the given deviation does.
func (p *patch) weigh(count int, width float64) {
	rate := 1 / (6 * width * width)
	for at, height := range p.height[:count] {
		t := 1 - rate*height*height
		t = (t + math.Abs(t)) / 2
		p.weight[at] = t * t * t
	}
}

// scatter sets dst to the weighted sum of the outer products of the first count offsets.
func (p *patch) scatter(dst []float64, count int) {
	for a := range p.dims {
		weighted := floats.MulTo(p.weighted.Column(a, count), p.column(a, count), p.weight[:count])
		for b := range a + 1 {
			sum := floats.Dot(weighted, p.column(b, count))
			dst[a*p.dims+b] = sum
			dst[b*p.dims+a] = sum
		}
	}
}

// leastAxis sets axis to the direction of least scatter, and returns its share of
// the whole. It squares the matrix's complement until one direction is left.
func (p *patch) leastAxis(axis, scatter []float64) (share float64) {
	d, power, product := p.dims, p.power, p.product
	trace := math.SmallestNonzeroFloat32
	for a := range d {
		trace += scatter[a*d+a]
	}
	floats.ScaleTo(power, -1/trace, scatter)
	for a := range d {
		power[a*d+a]++
	}
	longest := 0
	for range 2 * rounds {
		for a := range d {
			for b := range a + 1 {
				sum, other := 0.0, power[b*d:][:d]
				for c, v := range power[a*d:][:d] {
					sum += v * other[c]
				}
				product[a*d+b] = sum
				product[b*d+a] = sum
			}
			if a == 0 || product[a*d+a] > product[longest*d+longest] {
				longest = a
			}
		}
		floats.ScaleTo(power, 1/product[longest*d+longest], product)
	}
	copy(axis, power[longest*d:])
	normalize(axis)
	for a, v := range axis {
		share += v * floats.Dot(axis, scatter[a*d:][:d])
	}
	return share / trace
}

func normalize(v []float64) { floats.Scale(1/math.Sqrt(floats.Dot(v, v)), v) }
