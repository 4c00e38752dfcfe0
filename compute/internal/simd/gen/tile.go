package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func sumSquares(v vec)        { sumDifferences(v, "sumSquares", square32) }
func sumAbsolutes(v vec)      { sumDifferences(v, "sumAbsolutes", absolute32) }
func gatheredSquares(v vec)   { sumGathered(v, "gatheredSquares", square32) }
func gatheredAbsolutes(v vec) { sumGathered(v, "gatheredAbsolutes", absolute32) }

func square32(vec) term {
	return func(difference, sum VecVirtual) { VFMADD231PS(difference, difference, sum) }
}

func absolute32(v vec) term {
	magnitude := v.pattern(0x7fffffff_7fffffff)
	return func(difference, sum VecVirtual) {
		VANDPS(magnitude, difference, difference)
		VADDPS(difference, sum, sum)
	}
}

// A block is the part of a tile whose sums stay in registers through the whole depth of the panels.
const blockWidth = 2

func (v vec) blockHeight() int { return v.bytes / 8 }

// sumBlock makes the block at tile. Given the offset of a coordinate in a panel,
// which it may change, locate says where that coordinate of each row lies.
func (v vec) sumBlock(label string, tile, columns Mem, accumulate term, locate func(offset Register) func(r int) Mem) {
	sums := v.zeros(v.blockHeight() * blockWidth)
	eachBit(label+"Coordinate", Load(Param("used"), GP64()), func(at Register) {
		SHLQ(U8(7), at)
		across := v.load(columns.Idx(at, 1), blockWidth)
		ofRow := locate(at)
		for r := range v.blockHeight() {
			down := v.broadcast32(ofRow(r))
			for c := range blockWidth {
				difference := v.reg()
				VSUBPS(down, across[c], difference)
				accumulate(difference, sums[r*blockWidth+c])
			}
		}
	})
	CMPB(address("onto"), U8(0))
	JE(LabelRef(label + "Store"))
	for i, sum := range sums {
		VADDPS(tile.Offset(i/blockWidth*rowBytes+i%blockWidth*v.bytes), sum, sum)
	}
	Label(label + "Store")
	for r := range v.blockHeight() {
		v.store(sums[r*blockWidth:][:blockWidth], tile.Offset(r*rowBytes))
	}
}

func sumDifferences(v vec, name string, prepare func(vec) term) {
	v.text(name, "func(t *[1024]float32, rows, columns []float32, used uint64, onto bool)")
	tile, rows, columns := pointer("t"), base("rows"), base("columns")
	accumulate := prepare(v)

	repeat("strip", U32(v.perRow()/blockWidth), func() {
		repeat("block", U32(side/v.blockHeight()), func() {
			v.sumBlock("block", tile, columns, accumulate, func(offset Register) func(int) Mem {
				return func(r int) Mem { return rows.Idx(offset, 1).Offset(4 * r) }
			})
			advance(tile, v.blockHeight()*rowBytes)
			advance(rows, v.blockHeight()*4)
		})
		SUBQ(U32(side*rowBytes-blockWidth*v.bytes), tile.Base)
		SUBQ(U32(rowBytes), rows.Base)
		advance(columns, blockWidth*v.bytes)
	})
	finish()
}

// sumGathered holds a pointer to each row of a block.
func sumGathered(v vec, name string, prepare func(vec) term) {
	v.text(name, "func(t *[1024]float32, points []float32, starts []int, columns []float32, used uint64, onto bool)")
	tile, starts, left, columns := pointer("t"), base("starts"), length("starts"), base("columns")
	accumulate := prepare(v)

	while("rows", left, v.blockHeight(), func() {
		points, rows := base("points"), make([]Mem, v.blockHeight())
		for r := range rows {
			rows[r] = Mem{Base: GP64()}
			MOVQ(starts.Offset(8*r), rows[r].Base)
			LEAQ(points.Idx(rows[r].Base, 4), rows[r].Base)
		}
		for at := 0; at < rowBytes; at += blockWidth * v.bytes {
			v.sumBlock(fmt.Sprint("block", at), tile.Offset(at), columns.Offset(at), accumulate, func(offset Register) func(int) Mem {
				SHRQ(U8(5), offset)
				return func(r int) Mem { return rows[r].Idx(offset, 1) }
			})
		}
		advance(tile, v.blockHeight()*rowBytes)
		advance(starts, v.blockHeight()*8)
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
		NEGL(bits) // This sets the carry unless it is zero.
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
