package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A simd.Quad fills one AVX2 register, so these kernels have no wider version.
func narrow(kernel func(vec)) func(vec) {
	return func(v vec) {
		if v == avx2 {
			kernel(v)
		}
	}
}

// quadAt is the Quad of x whose index lies at the given place.
func quadAt(x, index Mem) Mem {
	offset := GP64()
	MOVL(index, offset.As32())
	SHLQ(U8(5), offset)
	return x.Idx(offset, 1)
}

// panelWalk goes through a panel's columns four at a time, then two, then one.
type panelWalk struct {
	vec
	x, rows, panel Mem
	height, left   Register
	// first is the number of the current group's first column.
	first Register
	// ahead runs through the panel, and on into the next, at the pace of the arithmetic.
	ahead Mem
}

// lookAhead is the distance in bytes at which a solve fetches the factor.
const lookAhead = 4096

func newPanelWalk(v vec, name string) *panelWalk {
	v.text(name, "func(x [][4]float64, rows []int32, panel []float64, width int)")
	return &panelWalk{
		vec: v, x: base("x"), rows: base("rows"), panel: base("panel"),
		height: length("rows"), left: Load(Param("width"), GP64()), first: GP64(),
	}
}

// group is some consecutive columns, and the Quads that they solve for.
type group struct {
	*panelWalk
	label   string
	columns []Mem
	solved  []VecVirtual
}

// groups emits the loops over groups of each size. solve updates a group's
// Quads, which are loaded and stored for it.
func (w *panelWalk) groups(backward bool, solve func(group)) {
	for size := 4; size > 0; size /= 2 {
		g := group{panelWalk: w, label: fmt.Sprint("columns", size)}
		while(g.label, w.left, size, func() {
			if backward {
				SUBQ(U32(size), w.first)
			}
			offset := GP64()
			MOVQ(w.first, offset)
			IMULQ(w.height, offset)
			for j := range size {
				g.columns = append(g.columns, clone(w.panel.Idx(offset, 8)))
				g.solved = append(g.solved, w.load(g.own(j), 1)...)
				ADDQ(w.height, offset)
			}
			if backward {
				w.ahead = clone(w.panel.Idx(offset, 8).Offset(-lookAhead))
			} else {
				w.ahead = clone(g.columns[0].Offset(lookAhead))
			}
			solve(g)
			for j, quad := range g.solved {
				VMOVUPD(quad, g.own(j))
			}
			if !backward {
				ADDQ(U32(size), w.first)
			}
		})
	}
	finish()
}

func (g group) own(j int) Mem { return quadAt(g.x, g.rows.Idx(g.first, 4).Offset(4*j)) }

// triangle broadcasts entry (i, j) of the group's diagonal block.
func (g group) triangle(i, j int) VecVirtual {
	return g.broadcast64(g.columns[j].Idx(g.first, 8).Offset(8 * i))
}

// below runs body on each row under the diagonal block.
func (g group) below(direction int, body func(quad Mem, entry func(j int) VecVirtual)) {
	row, size := GP64(), len(g.columns)
	LEAQ(Mem{Base: g.first, Disp: size}, row)
	CMPQ(row, g.height)
	JGE(LabelRef(g.label + "BelowDone"))
	Label(g.label + "Below")
	PREFETCHT0(g.ahead)
	ADDQ(I32(8*size*direction), g.ahead.Base)
	body(quadAt(g.x, g.rows.Idx(row, 4)), func(j int) VecVirtual { return g.broadcast64(g.columns[j].Idx(row, 8)) })
	INCQ(row)
	CMPQ(row, g.height)
	JL(LabelRef(g.label + "Below"))
	Label(g.label + "BelowDone")
}

func solveForward(v vec) {
	w := newPanelWalk(v, "solveForward")
	XORQ(w.first, w.first)
	w.groups(false, func(g group) {
		for j, quad := range g.solved {
			VMULPD(g.triangle(j, j), quad, quad)
			for i := j + 1; i < len(g.solved); i++ {
				VFNMADD231PD(g.triangle(i, j), quad, g.solved[i])
			}
		}
		g.below(1, func(target Mem, entry func(int) VecVirtual) {
			sum := v.load(target, 1)
			for j, quad := range g.solved {
				VFNMADD231PD(entry(j), quad, sum[0])
			}
			v.store(sum, target)
		})
	})
}

func solveBackward(v vec) {
	w := newPanelWalk(v, "solveBackward")
	MOVQ(w.left, w.first)
	w.groups(true, func(g group) {
		g.below(-1, func(source Mem, entry func(int) VecVirtual) {
			known := v.load(source, 1)[0]
			for j, quad := range g.solved {
				VFNMADD231PD(entry(j), known, quad)
			}
		})
		for i := len(g.solved) - 1; i >= 0; i-- {
			VMULPD(g.triangle(i, i), g.solved[i], g.solved[i])
			for j := range i {
				VFNMADD231PD(g.triangle(i, j), g.solved[i], g.solved[j])
			}
		}
	})
}

func sparseStep(v vec) {
	const unroll = 4 // It must equal simd.RowMultiple.
	v.text("sparseStep", "func(y [][4]float64, start []int, columns []int32, values []float64, x [][4]float64)")
	y, start, x, at := base("y"), base("start"), base("x"), GP64()
	columns, values := base("columns").Idx(at, 4), base("values").Idx(at, 8)
	MOVQ(start, at)
	repeat("row", length("y"), func() {
		sums := v.zeros(unroll)
		advance(start, 8)
		Label("entries")
		for i, sum := range sums {
			VFMADD231PD(quadAt(x, columns.Offset(4*i)), v.broadcast64(values.Offset(8*i)), sum)
		}
		ADDQ(U32(unroll), at)
		CMPQ(at, start)
		JL(LabelRef("entries"))
		for _, sum := range sums[1:] {
			VADDPD(sum, sums[0], sums[0])
		}
		VSUBPD(y, sums[0], sums[0])
		v.store(sums[:1], y)
		advance(y, v.bytes)
	})
	finish()
}
