package simd

import "math"

// Body is a place in up to three dimensions, followed by a mass.
type Body = [4]float32

// Packet is the number of springs, or of pushed bodies, that a kernel takes at a time.
const Packet = 16

// Springs tie one body to a packet of others. One of no weight is padding.
type Springs = struct {
	To     [Packet]int32
	Weight [Packet]float32
}

// Curve says how alike two bodies look at a distance d, in terms of s = d² + Soft.
// The zero B stands for t-SNE's 1/s, and any other for UMAP's 1/(1 + A·sᴮ).
// Soft is positive.
type Curve struct{ A, B, Soft float32 }

// Student reports whether the curve is t-SNE's.
func (c Curve) Student() bool { return c.B == 0 }

// The kernels come in a version for each kind of curve.
const (
	student = iota
	fuzzy
	curves
)

type (
	attractKernel func(pulls, own, bodies []Body, start []int32, springs []Springs, soft, b, offset float32)
	repelKernel   func(pushes *[Packet]Body, rows *[Packet]int32, bodies []Body, sources []int32, soft, b, offset float32)
)

// kernel returns the curve's kind, and the offset that power takes.
func (c Curve) kernel() (kind int, offset float32) {
	if c.Student() {
		return student, 0
	}
	const bias = 127
	return fuzzy, float32(math.Log2(float64(c.A)) + bias*(1-float64(c.B)))
}

// Attract sums the pull on each of own, whose springs are springs[start[i]:start[i+1]].
// A spring pulls with its stiffness times the difference of its ends. That stiffness
// is its weight times 1/s for t-SNE, or times A·sᴮ/(s·(1 + A·sᴮ)) for UMAP. The last
// entry of a pull is the sum of the stiffnesses.
//
// The caller vouches that each body has springs, and that they end among bodies.
func (c Curve) Attract(pulls, own, bodies []Body, start []int32, springs []Springs) {
	if len(own) > 0 {
		_, _ = pulls[len(own)-1], springs[start[len(own)]-1]
		kind, offset := c.kernel()
		kernels[level].attract[kind](pulls, own, bodies, start, springs, c.Soft, c.B, offset)
	}
}

func attractGo(pulls, own, bodies []Body, start []int32, springs []Springs, soft, b, offset float32) {
	for i, at := range own {
		var x, y, z, total float32
		for g := start[i]; g < start[i+1]; g++ {
			group := &springs[g]
			for lane, stiffness := range &group.Weight {
				if stiffness == 0 {
					continue
				}
				to := &bodies[group.To[lane]]
				dx, dy, dz := to[0]-at[0], to[1]-at[1], to[2]-at[2]
				s := soft + dx*dx + dy*dy + dz*dz
				if b != 0 {
					u := power(s, b, offset)
					stiffness *= u
					s += s * u
				}
				stiffness /= s
				x += stiffness * dx
				y += stiffness * dy
				z += stiffness * dz
				total += stiffness
			}
		}
		pulls[i] = Body{x, y, z, total}
	}
}

// Repel sums the push of some source bodies on a packet of others. A source pushes
// with the difference of their places times its mass, and times 1/s² for t-SNE or
// 1/(s·(1 + A·sᴮ)) for UMAP. The last entry of a push is the sum of mass/s for
// t-SNE, and zero for UMAP.
//
// The caller vouches that all rows and sources are among bodies.
func (c Curve) Repel(pushes [][Packet]Body, rows [][Packet]int32, bodies []Body, start, sources []int32) {
	kind, offset := c.kernel()
	for i := range rows {
		list := sources[start[i]:start[i+1]]
		_ = list[0]
		kernels[level].repel[kind](&pushes[i], &rows[i], bodies, list, c.Soft, c.B, offset)
	}
}

func repelGo(pushes *[Packet]Body, rows *[Packet]int32, bodies []Body, sources []int32, soft, b, offset float32) {
	for lane, row := range rows {
		at := bodies[row]
		var x, y, z, total float32
		for _, source := range sources {
			from := &bodies[source]
			dx, dy, dz := at[0]-from[0], at[1]-from[1], at[2]-from[2]
			s, strength := soft+dx*dx+dy*dy+dz*dz, from[3]
			if b != 0 {
				strength /= s + s*power(s, b, offset)
			} else {
				likeness := 1 / s
				total += strength * likeness
				strength *= likeness * likeness
			}
			x += strength * dx
			y += strength * dy
			z += strength * dz
		}
		pushes[lane] = Body{x, y, z, total}
	}
}

// power returns A·sᴮ to about a part in a thousand. Read as an integer, a float's
// bits are its logarithm but for a bulge within each octave, which a cubic fits.
func power(s, b, offset float32) float32 {
	const octave = 1 << 23
	bits := math.Float32bits(s)
	m := math.Float32frombits(bits&(octave-1)|math.Float32bits(1)) - 1
	t := b*(float32(int32(bits))/octave+(m-m*m)*(0.4229-0.1592*m)) + offset
	f := t - float32(int32(t))
	return math.Float32frombits(uint32(int32((t - (f-f*f)*(0.3045+0.0787*f)) * octave)))
}
