package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func sweep(v vec) {
	const edgeBytes, group = 8, 4
	v.text("sweep", "func(paths []float32, stale []bool, order, start []int32, edges []struct{To int32; Length float32}, margin float32) int")
	paths, stale, order, start, edges := base("paths"), base("stale"), base("order"), base("start"), base("edges")
	margin, improved := v.broadcast32(address("margin")), GP64()
	XORQ(improved, improved)

	// rowOf turns a vertex into the address of its paths.
	rowOf := func(vertex Register) Mem {
		SHLQ(U8(7), vertex)
		ADDQ(paths.Base, vertex)
		return Mem{Base: vertex}
	}
	repeat("vertex", length("order"), func() {
		vertex := GP64()
		MOVLQSX(order, vertex)
		advance(order, 4)
		CMPB(stale.Idx(vertex, 1), U8(0))
		JE(LabelRef("skip"))

		eachEdge := func(label string, body func(to Register, length Mem)) {
			at, end := GP64(), GP64()
			MOVLQSX(start.Idx(vertex, 4), at)
			MOVLQSX(start.Idx(vertex, 4).Offset(4), end)
			LEAQ(edges.Idx(at, edgeBytes), at)
			LEAQ(edges.Idx(end, edgeBytes), end)
			Label(label)
			for i := range group {
				to := GP64()
				MOVLQSX(Mem{Base: at, Disp: i * edgeBytes}, to)
				body(to, Mem{Base: at, Disp: i*edgeBytes + 4})
			}
			ADDQ(U8(group*edgeBytes), at)
			CMPQ(at, end)
			JB(LabelRef(label))
		}

		own := rowOf(clone(Mem{Base: vertex}).Base)
		best := v.load(own, v.perRow())
		eachEdge("relax", func(to Register, length Mem) {
			step, theirs := v.broadcast32(length), rowOf(to)
			for i, b := range best {
				// Lengths are not negative, so they compare as integers, which is quicker.
				through := v.reg()
				VADDPS(theirs.Offset(i*v.bytes), step, through)
				VPMINSD(through, b, b)
			}
		})
		shorter := joinBits(len(best), func(i int) GPVirtual {
			padded := v.reg()
			VMULPS(margin, best[i], padded)
			return v.compare(4, padded, less, own.Offset(i*v.bytes))
		})
		v.store(best, own)
		TESTL(shorter, shorter)
		JZ(LabelRef("settled"))
		INCQ(improved)
		eachEdge("mark", func(to Register, _ Mem) { MOVB(U8(1), stale.Idx(to, 1)) })

		Label("settled")
		MOVB(U8(0), stale.Idx(vertex, 1))
		Label("skip")
	})
	Store(improved, ReturnIndex(0))
	finish()
}
