package simd

import (
	"math"
	"math/bits"
)

// Side is the number of points that the float32 kernels take at once.
const Side = 32

// Tile is a square block of a matrix, row after row.
type Tile = [Side * Side]float32

// Norm says what is summed over the differences between two points' coordinates.
type Norm int

const (
	Squares Norm = iota
	Absolutes
	norms
)

// SumDifferences sets t(r, c), or adds to it if onto is set, the norm's sum between
// point r of one panel and point c of another. A panel holds Side points: all
// their first coordinates, then all their second, and so on. Only the coordinates
// whose bits are set in used count, and there must be one.
//
// Differences, unlike a Gram product, lose no digits to cancellation. They cost
// little more on processors whose adders work beside their multipliers.
func (n Norm) SumDifferences(t *Tile, rows, columns []float32, used uint64, onto bool) {
	last := bits.Len64(used)*Side - 1
	_, _ = rows[last], columns[last]
	kernels[level].sumDifferences[n](t, rows, columns, used, onto)
}

func (n Norm) sumDifferencesGo(t *Tile, rows, columns []float32, used uint64, onto bool) {
	for r := range Side {
		n.sumRow((*[Side]float32)(t[r*Side:]), rows[r:], Side, columns, used, onto)
	}
}

// sumRow makes one row of a tile, for a point whose coordinates lie stride apart.
func (n Norm) sumRow(row *[Side]float32, point []float32, stride int, columns []float32, used uint64, onto bool) {
	if !onto {
		clear(row[:])
	}
	for c := 0; c < Side; c += 4 {
		var s0, s1, s2, s3 float32
		for left := used; left != 0; left &= left - 1 {
			j := bits.TrailingZeros64(left)
			x, y := point[j*stride], (*[4]float32)(columns[j*Side+c:])
			d0, d1, d2, d3 := x-y[0], x-y[1], x-y[2], x-y[3]
			if n == Squares {
				s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
			} else {
				s0, s1, s2, s3 = s0+abs32(d0), s1+abs32(d1), s2+abs32(d2), s3+abs32(d3)
			}
		}
		sums := (*[4]float32)(row[c:])
		*sums = [4]float32{sums[0] + s0, sums[1] + s1, sums[2] + s2, sums[3] + s3}
	}
}

func abs32(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// AtMost sets bit c of marks[r] if t(r, c) is at most the limit of its row or of
// its column. Bit r of the result says whether row r has any mark.
func AtMost(marks *[Side]uint32, t *Tile, rowLimit, columnLimit *[Side]float32) uint32 {
	return kernels[level].atMost(marks, t, rowLimit, columnLimit)
}

func atMostGo(marks *[Side]uint32, t *Tile, rowLimit, columnLimit *[Side]float32) (marked uint32) {
	for r := range Side {
		marks[r] = 0
		for c, v := range t[r*Side:][:Side] {
			if v <= rowLimit[r] || v <= columnLimit[c] {
				marks[r] |= 1 << c
				marked |= 1 << r
			}
		}
	}
	return marked
}

// Quadratic sets dst to a·x² + b·x for each x of src, which may be dst.
func Quadratic(dst, src *Tile, a, b float32) { kernels[level].quadratic(dst, src, a, b) }

func quadraticGo(dst, src *Tile, a, b float32) {
	for i, x := range src {
		dst[i] = (a*x + b) * x
	}
}

// Decay replaces each x ≥ 0 of t with exp(−rate·x), less one if minusOne is
// set. Either keeps its relative accuracy near zero.
func Decay(t *Tile, rate float64, minusOne bool) {
	var offset float32
	if minusOne {
		offset = 1
	}
	kernels[level].exponential(t, -float32(min(rate*math.Log2E, math.MaxFloat32)), offset)
}

func exponentialGo(t *Tile, factor, offset float32) {
	exp := math.Exp
	if offset == 1 {
		exp = math.Expm1
	}
	for i, x := range t {
		t[i] = float32(exp(float64(factor*x) * math.Ln2))
	}
}
