package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func sumSquares(v vec) {
	sumDifferences(v, "sumSquares", func() func(difference, sum VecVirtual) {
		return func(difference, sum VecVirtual) { VFMADD231PS(difference, difference, sum) }
	})
}

func sumAbsolutes(v vec) {
	sumDifferences(v, "sumAbsolutes", func() func(difference, sum VecVirtual) {
		magnitude := v.pattern(0x7fffffff_7fffffff)
		return func(difference, sum VecVirtual) {
			VANDPS(magnitude, difference, difference)
			VADDPS(difference, sum, sum)
		}
	})
}

// sumDifferences covers the tile with blocks, two registers wide, whose sums
// stay in registers through the whole depth of the panels.
func sumDifferences(v vec, name string, prepare func() func(difference, sum VecVirtual)) {
	const width = 2
	height := v.bytes / 8
	v.text(name, "func(t *[1024]float32, rows, columns []float32, used uint64, onto bool)")
	tile, rows, columns := pointer("t"), base("rows"), base("columns")
	accumulate := prepare()

	repeat("strip", U32(v.perRow()/width), func() {
		repeat("block", U32(side/height), func() {
			sums := v.zeros(height * width)
			eachBit("coordinate", Load(Param("used"), GP64()), func(at Register) {
				SHLQ(U8(7), at)
				row, column := rows.Idx(at, 1), columns.Idx(at, 1)
				across := v.load(column, width)
				for r := range height {
					down := v.broadcast32(row.Offset(4 * r))
					for c := range width {
						difference := v.reg()
						VSUBPS(down, across[c], difference)
						accumulate(difference, sums[r*width+c])
					}
				}
			})
			CMPB(address("onto"), U8(0))
			JE(LabelRef("store"))
			for i, sum := range sums {
				VADDPS(tile.Offset(i/width*rowBytes+i%width*v.bytes), sum, sum)
			}
			Label("store")
			for r := range height {
				v.store(sums[r*width:][:width], tile.Offset(r*rowBytes))
			}
			advance(tile, height*rowBytes)
			advance(rows, height*4)
		})
		SUBQ(U32(side*rowBytes-width*v.bytes), tile.Base)
		SUBQ(U32(rowBytes), rows.Base)
		advance(columns, width*v.bytes)
	})
	finish()
}

func atMost(v vec) {
	v.text("atMost", "func(marks *[32]uint32, t *[1024]float32, rowLimit, columnLimit *[32]float32) uint32")
	marks, tile, rowLimit := pointer("marks"), pointer("t"), pointer("rowLimit")
	columnLimit := v.load(pointer("columnLimit"), v.perRow())
	marked := GP32()
	XORL(marked, marked)
	repeat("row", U32(side), func() {
		ofRow, entries := v.broadcast32(rowLimit), v.load(tile, v.perRow())
		bits := joinBits(v.perRow(), func(i int) GPVirtual {
			limit := v.reg()
			VMAXPS(ofRow, columnLimit[i], limit)
			return v.compare(4, entries[i], lessOrEqual, limit)
		})
		MOVL(bits, marks)
		NEGL(bits) // sets the carry unless it is zero
		RCRL(U8(1), marked)
		advance(marks, 4)
		advance(rowLimit, 4)
		advance(tile, rowBytes)
	})
	Store(marked, ReturnIndex(0))
	finish()
}

func quadratic(v vec) {
	v.text("quadratic", "func(dst, src *[1024]float32, a, b float32)")
	dst, src := pointer("dst"), pointer("src")
	a, b := v.broadcast32(address("a")), v.broadcast32(address("b"))
	repeat("row", U32(side), func() {
		row := v.load(src, v.perRow())
		for _, x := range row {
			factor := v.reg()
			VMOVAPS(b, factor)
			VFMADD231PS(a, x, factor)
			VMULPS(factor, x, x)
		}
		v.store(row, dst)
		advance(src, rowBytes)
		advance(dst, rowBytes)
	})
	finish()
}

// exponential splits its base-2 exponent into n + r with n whole and |r| ≤ ½. A Taylor series
// gives p = 2ʳ − 1, and 2ⁿ·p + (2ⁿ − offset) keeps its digits for an offset of 0 or 1.
func exponential(v vec) {
	const degree = 7
	v.text("exponential", "func(t *[1024]float32, factor, offset float32)")
	tile := pointer("t")
	factor, offset := v.broadcast32(address("factor")), v.broadcast32(address("offset"))
	floor := v.constant32(-127)
	// Adding this rounds to a whole number, and leaves 2ⁿ's exponent in the low bits.
	rounder := v.constant32(3<<22 + 127)
	var series [degree]VecVirtual
	for i := range series {
		series[i] = v.constant32(float32(math.Pow(math.Ln2, float64(i+1)) / math.Gamma(float64(i+2))))
	}
	repeat("next", U32(side*v.perRow()), func() {
		r, power, p := v.reg(), v.reg(), v.reg()
		VMULPS(tile, factor, r)
		VMAXPS(floor, r, r)
		VADDPS(rounder, r, power)
		VSUBPS(rounder, power, p)
		VSUBPS(p, r, r)
		VPSLLD(U8(23), power, power)
		VMOVAPS(series[degree-1], p)
		for i := degree - 2; i >= 0; i-- {
			VFMADD213PS(series[i], r, p)
		}
		VMULPS(r, p, p)
		VSUBPS(offset, power, r)
		VFMADD231PS(power, p, r)
		VMOVUPS(r, tile)
		advance(tile, v.bytes)
	})
	finish()
}
