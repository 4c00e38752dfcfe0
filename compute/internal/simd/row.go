package simd

import "math"

// CountBelow counts the values that are less than limit.
func CountBelow(x []float32, limit float32) int {
	whole := len(x) &^ (Side - 1)
	count := countBelowGo(x[whole:], limit)
	if whole > 0 {
		count += kernels[level].countBelow(x[:whole], limit)
	}
	return count
}

func countBelowGo(x []float32, limit float32) (count int) {
	for _, v := range x {
		if v < limit {
			count++
		}
	}
	return count
}

// Dot returns the inner product of a with the start of b.
func Dot(a []float32, b []float64) float64 {
	whole := len(a) &^ (Side - 1)
	sum := dotGo(a[whole:], b[whole:len(a)])
	if whole > 0 {
		sum += kernels[level].dot(a[:whole], b)
	}
	return sum
}

func dotGo(a []float32, b []float64) (sum float64) {
	for i, v := range a {
		sum += float64(v) * b[i]
	}
	return sum
}

// Term is what one difference adds to the norm's sum. The conversion keeps the
// compiler from fusing it with that addition, which would round differently.
func (n Norm) Term(difference float64) float64 {
	if n == Squares {
		return float64(difference * difference)
	}
	return math.Abs(difference)
}

// ShortRow is the length below which Sum adds its terms from first to last, as Leaf always does.
const ShortRow = 16

// Sum returns the norm's sum over the differences between a and b. Every
// instruction set adds in the same order, and so gives the same bits.
func (n Norm) Sum(a, b []float64) (sum float64) {
	b = b[:len(a)]
	whole := len(a) &^ (ShortRow - 1)
	if whole > 0 {
		sum = kernels[level].distance[n](a[:whole], b)
	}
	for i := whole; i < len(a); i++ {
		sum += n.Term(a[i] - b[i])
	}
	return sum
}

func (n Norm) distanceGo(a, b []float64) float64 {
	var sums [ShortRow]float64
	for i, v := range a {
		sums[i%ShortRow] += n.Term(v - b[i])
	}
	for half := ShortRow / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[half+i]
		}
	}
	return sums[0]
}

// Leaf sets sums to the norm's sum between a query and each of Side points,
// where coordinate j of point i is points[j*stride+i]. Bit i of the result says
// whether sums[i] is at most limit.
func (n Norm) Leaf(sums *[Side]float64, query, points []float64, stride int, limit float64) uint32 {
	_, _ = query[0], points[(len(query)-1)*stride+Side-1]
	return kernels[level].leaf[n](sums, query, points, stride, limit)
}

func (n Norm) leafGo(sums *[Side]float64, query, points []float64, stride int, limit float64) (near uint32) {
	clear(sums[:])
	for j, q := range query {
		for i, v := range (*[Side]float64)(points[j*stride:]) {
			sums[i] += n.Term(q - v)
		}
	}
	for i, sum := range sums {
		if sum <= limit {
			near |= 1 << i
		}
	}
	return near
}
