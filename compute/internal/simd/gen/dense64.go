package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// doubles is the number of float64 values in a register.
func (v vec) doubles() int { return v.bytes / 8 }

// inBytes loads a parameter that counts float64 values.
func inBytes(param string) Register {
	r := Load(Param(param), GP64())
	SHLQ(U8(3), r)
	return r
}

// while runs body as long as the register is at least step, and takes step off it each time.
func while(label string, left Register, step int, body func()) {
	Label(label)
	CMPQ(left, U32(step))
	JL(LabelRef(label + "Done"))
	body()
	SUBQ(U32(step), left)
	JMP(LabelRef(label))
	Label(label + "Done")
}

// mover loads and stores a register: the whole of it, or the lanes of a mask.
type mover struct{ load, store func(Mem, VecVirtual) }

var whole = mover{func(m Mem, r VecVirtual) { VMOVUPD(m, r) }, func(m Mem, r VecVirtual) { VMOVUPD(r, m) }}

// firstLanes moves the lanes whose number plus skipped is below count.
func (v vec) firstLanes(count Register, skipped int, numbers Mem) mover {
	low := XMM()
	VMOVQ(count, low)
	limit := v.broadcast64(low)
	if v == avx512 {
		mask := K()
		VPCMPGTQ(numbers.Offset(8*skipped), limit, mask)
		return mover{func(m Mem, r VecVirtual) { VMOVUPD_Z(m, mask, r) }, func(m Mem, r VecVirtual) { VMOVUPD(r, mask, m) }}
	}
	VPCMPGTQ(numbers.Offset(8*skipped), limit, limit)
	return mover{func(m Mem, r VecVirtual) { VMASKMOVPD(m, limit, r) }, func(m Mem, r VecVirtual) { VMASKMOVPD(r, limit, m) }}
}

// subtractProduct works down c in strips three registers high. A strip of a stays
// in the first cache while tiles of c, held in registers, run along it.
func subtractProduct(v vec) {
	numbers := GLOBL("laneNumbers"+v.name, RODATA|NOPTR)
	for i := range 2 * v.doubles() {
		DATA(8*i, U64(i))
	}
	v.text("subtractProduct", "func(c, a, b []float64, cStride, aStride, bStride, m, n, k int)")
	c, a, rows := base("c"), base("a"), Load(Param("m"), GP64())
	cStride, aStride, bStride := inBytes("cStride"), inBytes("aStride"), inBytes("bStride")

	tile := func(label string, movers []mover, width int, target, b Mem) {
		sums, left, right := v.zeros(len(movers)*width), clone(a), clone(b)
		repeat(label+"Depth", address("k"), func() {
			column := make([]VecVirtual, len(movers))
			for i, m := range movers {
				column[i] = v.reg()
				m.load(left.Offset(i*v.bytes), column[i])
			}
			for j := range width {
				factor := v.broadcast64(right.Offset(8 * j))
				for i := range movers {
					VFNMADD231PD(column[i], factor, sums[j*len(movers)+i])
				}
			}
			ADDQ(aStride, left.Base)
			ADDQ(bStride, right.Base)
		})
		for j := range width {
			for i, m := range movers {
				old := v.reg()
				m.load(target.Offset(i*v.bytes), old)
				VADDPD(sums[j*len(movers)+i], old, old)
				m.store(target.Offset(i*v.bytes), old)
			}
			ADDQ(cStride, target.Base)
		}
		advance(b, 8*width)
	}
	strip := func(movers ...mover) {
		target, b, columns := clone(c), base("b"), Load(Param("n"), GP64())
		for width := v.doubles(); width > 0; width /= 2 {
			label := fmt.Sprintf("tile%dx%d", len(movers), width)
			while(label, columns, width, func() { tile(label, movers, width, target, b) })
		}
		advance(c, len(movers)*v.bytes)
		advance(a, len(movers)*v.bytes)
	}

	while("strips", rows, 3*v.doubles(), func() { strip(whole, whole, whole) })
	CMPQ(rows, U32(v.doubles()))
	JLE(LabelRef("lastRegister"))
	strip(whole, v.firstLanes(rows, v.doubles(), numbers))
	SUBQ(U32(2*v.doubles()), rows)
	Label("lastRegister")
	TESTQ(rows, rows)
	JLE(LabelRef("done"))
	strip(v.firstLanes(rows, 0, numbers))
	Label("done")
	finish()
}

// innerTile takes the inner products of four vectors with three.
func innerTile(v vec) {
	v.text("innerTile", "func(sums *[3][4]float64, a *[4][]float64, b *[3][]float64, k int)")
	const sliceBytes = 24
	at := GP64()
	vectors := func(param string, count int) []Mem {
		list, starts := pointer(param), make([]Mem, count)
		for i := range starts {
			starts[i] = Mem{Base: GP64(), Index: at, Scale: 8}
			MOVQ(list.Offset(i*sliceBytes), starts[i].Base)
		}
		return starts
	}
	a, b, left := vectors("a", 4), vectors("b", 3), Load(Param("k"), GP64())
	sums := v.zeros(len(a) * len(b))
	XORQ(at, at)
	while("entries", left, v.doubles(), func() {
		var right []VecVirtual
		for _, m := range b {
			right = append(right, v.load(m, 1)...)
		}
		for i, m := range a {
			entries := v.load(m, 1)[0]
			for j := range b {
				VFMADD231PD(entries, right[j], sums[j*len(a)+i])
			}
		}
		ADDQ(U32(v.doubles()), at)
	})
	out := pointer("sums")
	for i, sum := range sums {
		high, low := YMM(), YMM()
		if v == avx512 {
			VEXTRACTF64X4(U8(1), sum, high)
			VADDPD(high, sum.AsY(), low)
		} else {
			VMOVAPD(sum, low)
		}
		VEXTRACTF128(U8(1), low, high.AsX())
		VADDPD(high.AsX(), low.AsX(), low.AsX())
		VHADDPD(low.AsX(), low.AsX(), low.AsX())
		VMOVSD(low.AsX(), out.Offset(8*i))
	}
	finish()
}
