package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// multiplyStrip takes each tile through all vectors while it is in the first
// cache, and meanwhile fetches a later tile at an even pace.
func multiplyStrip(v vec) {
	const (
		tileBytes    = side * rowBytes
		partialBytes = 64
	)
	v.text("multiplyStrip", "func(strip [][1024]float32, rowX, columnX, columnY, partial []float32)")
	tile, columnX, columnY := base("strip"), base("columnX"), base("columnY")
	vectors, pace := length("rowX"), GP64()
	SHRQ(U8(5), vectors)
	MOVQ(U32(rowBytes), RAX)
	XORL(EDX, EDX)
	DIVQ(vectors)
	MOVQ(RAX, pace)

	// Alternate rows feed separate sums, to hide the latency of the additions.
	ways := 4 / v.perRow()
	withoutDenormals(func() {
		repeat("tile", length("strip"), func() {
			rowX, partial, ahead := base("rowX"), base("partial"), clone(tile.Offset(2*tileBytes))
			repeat("vector", vectors, func() {
				x, sums, row := v.load(columnX, v.perRow()), v.zeros(4), clone(tile)
				const unroll = 4
				repeat("rows", U32(side/unroll), func() {
					for r := range unroll {
						PREFETCHT0(ahead)
						ADDQ(pace, ahead.Base)
						weight, dot := v.broadcast32(rowX.Offset(4*r)), v.load(partial.Offset(r*partialBytes), 1)
						for i, entries := range v.load(row.Offset(r*rowBytes), v.perRow()) {
							VFMADD231PS(entries, weight, sums[r%ways*v.perRow()+i])
							VFMADD231PS(entries, x[i], dot[0])
						}
						v.store(dot, partial.Offset(r*partialBytes))
					}
					advance(row, unroll*rowBytes)
					advance(rowX, unroll*4)
					advance(partial, unroll*partialBytes)
				})
				y := v.load(columnY, v.perRow())
				for i, sum := range sums {
					VADDPS(sum, y[i%len(y)], y[i%len(y)])
				}
				v.store(y, columnY)
				advance(columnX, rowBytes)
				advance(columnY, rowBytes)
			})
			advance(tile, tileBytes)
		})
	})
	finish()
}

// withoutDenormals runs body with denormal numbers read and written as zero.
// The tail of a Gaussian is full of them, and some processors take a hundred cycles over each.
func withoutDenormals(body func()) {
	const flushToZero, denormalsAreZero = 1 << 15, 1 << 6
	saved, changed := AllocLocal(4), AllocLocal(4)
	VSTMXCSR(saved)
	VSTMXCSR(changed)
	ORL(U32(flushToZero|denormalsAreZero), changed)
	VLDMXCSR(changed)
	body()
	VLDMXCSR(saved)
}
