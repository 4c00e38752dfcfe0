package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func countBelow(v vec) {
	v.text("countBelow", "func(x []float32, limit float32) int")
	x, rows, limit, count := base("x"), length("x"), v.broadcast32(address("limit")), GP64()
	SHRQ(U8(5), rows)
	XORQ(count, count)
	repeat("row", rows, func() {
		for _, values := range v.load(x, v.perRow()) {
			bits := v.compare(4, values, less, limit)
			POPCNTL(bits, bits)
			ADDQ(bits.As64(), count)
		}
		advance(x, rowBytes)
	})
	Store(count, ReturnIndex(0))
	finish()
}

// sortKeys compares the keys as the float64 values that have their bits.
func sortKeys(v vec) {
	const runBytes = 64
	v.text("sortKeys", "func(sorted, padded []uint64)")
	sorted, padded, runs := base("sorted"), base("padded"), length("padded")
	SHRQ(U8(3), runs)
	own := clone(padded)
	repeat("key", length("sorted"), func() {
		key, others, below := v.broadcast64(own), clone(padded), GP64()
		XORQ(below, below)
		repeat("run", runs, func() {
			for _, values := range v.load(others, runBytes/v.bytes) {
				bits := v.compare(8, values, less, key)
				POPCNTL(bits, bits)
				ADDQ(bits.As64(), below)
			}
			advance(others, runBytes)
		})
		VMOVSD(key.AsX(), sorted.Idx(below, 8))
		advance(own, 8)
	})
	finish()
}

func dot(v vec) {
	v.text("dot", "func(a []float32, b []float64) float64")
	a, b, rows := base("a"), base("b"), length("a")
	SHRQ(U8(5), rows)
	sums := v.zeros(2 * v.perRow())
	repeat("row", rows, func() {
		for i, sum := range sums {
			wide := v.reg()
			VCVTPS2PD(a.Offset(i*v.bytes/2), wide)
			VFMADD231PD(b.Offset(i*v.bytes), wide, sum)
		}
		advance(a, rowBytes)
		advance(b, 2*rowBytes)
	})
	v.returnTotal(sums)
}

// term adds a function of a difference, which it may overwrite, to a sum.
type term func(difference, sum VecVirtual)

// square rounds the product before it adds, as the plain loops do.
func square(vec) term {
	return func(difference, sum VecVirtual) {
		VMULPD(difference, difference, difference)
		VADDPD(difference, sum, sum)
	}
}

func absolute(v vec) term {
	magnitude := v.pattern(1<<63 - 1)
	return func(difference, sum VecVirtual) {
		VANDPD(magnitude, difference, difference)
		VADDPD(difference, sum, sum)
	}
}

func squaredDistance(v vec)  { distance(v, "squaredDistance", square) }
func absoluteDistance(v vec) { distance(v, "absoluteDistance", absolute) }

// distance keeps 16 sums at either width.
func distance(v vec, name string, prepare func(vec) term) {
	v.text(name, "func(a, b []float64) float64")
	a, b, steps := base("a"), base("b"), length("a")
	SHRQ(U8(4), steps)
	add, sums := prepare(v), v.zeros(v.perRow())
	repeat("step", steps, func() {
		for i, difference := range v.load(a, len(sums)) {
			VSUBPD(b.Offset(i*v.bytes), difference, difference)
			add(difference, sums[i])
		}
		advance(a, rowBytes)
		advance(b, rowBytes)
	})
	v.returnTotal(sums)
}

// returnTotal ends a function with the sum of all float64 lanes, folded in halves.
func (v vec) returnTotal(sums []VecVirtual) {
	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			VADDPD(sums[half+i], sums[i], sums[i])
		}
	}
	sum, upper := sums[0], YMM()
	if v == avx512 {
		VEXTRACTF64X4(U8(1), sum, upper)
		VADDPD(upper, sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), upper.AsX())
	VADDPD(upper.AsX(), sum.AsX(), sum.AsX())
	VHADDPD(sum.AsX(), sum.AsX(), sum.AsX())
	VZEROUPPER()
	Store(sum.AsX(), ReturnIndex(0))
	RET()
}

func squaredLeaf(v vec)  { leaf(v, "squaredLeaf", square) }
func absoluteLeaf(v vec) { leaf(v, "absoluteLeaf", absolute) }

func leaf(v vec, name string, prepare func(vec) term) {
	v.text(name, "func(sums *[32]float64, query, points []float64, stride int, limit float64) uint32")
	query, points, stride := base("query"), base("points"), Load(Param("stride"), GP64())
	add, sums := prepare(v), v.zeros(2*v.perRow())
	repeat("coordinate", length("query"), func() {
		q := v.broadcast64(query)
		for i, sum := range sums {
			difference := v.reg()
			VSUBPD(points.Offset(i*v.bytes), q, difference)
			add(difference, sum)
		}
		advance(query, 8)
		LEAQ(points.Idx(stride, 8), points.Base)
	})
	v.store(sums, pointer("sums"))
	limit := v.broadcast64(address("limit"))
	Store(joinBits(len(sums), func(i int) GPVirtual { return v.compare(8, sums[i], lessOrEqual, limit) }), ReturnIndex(0))
	finish()
}
