package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sumTerms takes two terms at a time. Under AVX-512 each has its own sums, which hides the latency of an addition.
func sumTerms(v vec) {
	const stripBytes, stripShift, termBytes, unroll = 256, 8, 8, 2
	v.text("sumTerms", "func(sum *[64]float32, table [][64]float32, terms []struct{Index int32; Weight float32})")
	table, terms, pairs := base("table"), base("terms"), length("terms")
	SHRQ(U8(1), pairs)
	sums := [unroll][]VecVirtual{v.zeros(stripBytes / v.bytes)}
	if sums[1] = sums[0]; v == avx512 {
		sums[1] = v.zeros(len(sums[0]))
	}
	repeat("terms", pairs, func() {
		for i, own := range sums {
			row := GP64()
			MOVLQSX(terms.Offset(i*termBytes), row)
			SHLQ(U8(stripShift), row)
			ADDQ(table.Base, row)
			weight := v.broadcast32(terms.Offset(i*termBytes + 4))
			for r, sum := range own {
				VFMADD231PS(Mem{Base: row}.Offset(r*v.bytes), weight, sum)
			}
		}
		advance(terms, unroll*termBytes)
	})
	for r := 0; v == avx512 && r < len(sums[0]); r++ {
		VADDPS(sums[1][r], sums[0][r], sums[0][r])
	}
	total := pointer("sum")
	for r, sum := range sums[0] {
		VADDPS(total.Offset(r*v.bytes), sum, sum)
	}
	v.store(sums[0], total)
	finish()
}
