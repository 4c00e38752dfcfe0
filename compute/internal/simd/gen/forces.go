package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// packet is simd.Packet, and bodyBytes the size of a simd.Body.
const packet, bodyBytes = 16, 16

func attractStudent(v vec) { attract(v, "attractStudent", false) }
func attractFuzzy(v vec)   { attract(v, "attractFuzzy", true) }
func repelStudent(v vec)   { repel(v, "repelStudent", false) }
func repelFuzzy(v vec)     { repel(v, "repelFuzzy", true) }

// attract gives each spring a lane.
func attract(v vec, name string, fuzzy bool) {
	const springsBytes = 8 * packet
	v.text(name, "func(pulls, own, bodies [][4]float32, start []int32, springs []struct{To [16]int32; Weight [16]float32}, soft, b, offset float32)")
	pulls, own, bodies, start, springs := base("pulls"), base("own"), base("bodies"), base("start"), base("springs")
	curve := v.curve(fuzzy)
	springsAt := func(index Mem) Register {
		at := GP64()
		MOVLQSX(index, at)
		IMUL3Q(U32(springsBytes), at, at)
		ADDQ(springs.Base, at)
		return at
	}
	repeat("body", length("own"), func() {
		group, end := Mem{Base: springsAt(start)}, springsAt(start.Offset(4))
		at, sums := v.place(own), v.zeros(4)
		Label("group")
		for part := 0; part < 4*packet; part += v.bytes {
			d := v.gather(bodies, func(register, quarter int) Mem { return group.Offset(part + 4*(4*quarter+register)) })[:3]
			for axis := range d {
				VSUBPS(at[axis], d[axis], d[axis])
			}
			s, stiffness := curve.soften(d), v.reg()
			if weight := group.Offset(4*packet + part); fuzzy {
				u := curve.power(s)
				VMULPS(weight, u, stiffness)
				VFMADD231PS(u, s, s)
			} else {
				VMOVUPS(weight, stiffness)
			}
			VDIVPS(s, stiffness, stiffness)
			addScaled(sums, stiffness, d)
			VADDPS(stiffness, sums[3], sums[3])
		}
		advance(group, springsBytes)
		CMPQ(group.Base, end)
		JB(LabelRef("group"))

		VMOVUPS(v.sumOfBodies(v.transpose(sums)), pulls)
		advance(pulls, bodyBytes)
		advance(own, bodyBytes)
		advance(start, 4)
	})
	finish()
}

// repel gives each pushed body a lane.
func repel(v vec, name string, fuzzy bool) {
	v.text(name, "func(pushes *[16][4]float32, rows *[16]int32, bodies [][4]float32, sources []int32, soft, b, offset float32)")
	pushes, rows, bodies := pointer("pushes"), pointer("rows"), base("bodies")
	curve, quarters := v.curve(fuzzy), v.bytes/bodyBytes
	for first := 0; first < packet; first += 4 * quarters {
		at := v.gather(bodies, func(register, quarter int) Mem { return rows.Offset(4 * (first + quarters*register + quarter)) })
		sources, sums := base("sources"), v.zeros(4)
		repeat(fmt.Sprint("source", first), length("sources"), func() {
			source := bodyAt(bodies, sources)
			d := v.place(source)
			for axis := range d {
				VSUBPS(d[axis], at[axis], d[axis])
			}
			s := curve.soften(d)
			var strength VecVirtual
			if fuzzy {
				VFMADD231PS(curve.power(s), s, s)
				strength = v.broadcast32(source.Offset(12))
				VDIVPS(s, strength, strength)
			} else {
				VDIVPS(s, v.copyOf(curve.one), s)
				strength = v.broadcast32(source.Offset(12))
				VMULPS(s, strength, strength)
				VADDPS(strength, sums[3], sums[3])
				VMULPS(s, strength, strength)
			}
			addScaled(sums, strength, d)
			advance(sources, 4)
		})
		v.store(v.transpose(sums), pushes.Offset(first*bodyBytes))
	}
	finish()
}

func addScaled(sums []VecVirtual, factor VecVirtual, d []VecVirtual) {
	for axis := range d {
		VFMADD231PS(factor, d[axis], sums[axis])
	}
}

// bodyAt is the address of the body whose number lies at index.
func bodyAt(bodies, index Mem) Mem {
	offset := GP64()
	MOVLQSX(index, offset)
	SHLQ(U8(4), offset)
	return bodies.Idx(offset, 1)
}

// place fills a register with each coordinate of one body.
func (v vec) place(body Mem) []VecVirtual {
	return []VecVirtual{v.broadcast32(body), v.broadcast32(body.Offset(4)), v.broadcast32(body.Offset(8))}
}

// gather loads whole bodies into the quarters of four registers, and returns a register
// for each of their entries. That is several times as fast as the gather instructions.
func (v vec) gather(bodies Mem, index func(register, quarter int) Mem) []VecVirtual {
	spread, insert := VBROADCASTF128, VINSERTF128
	if v == avx512 {
		spread = func(from, to Op) { VBROADCASTF32X4(from, to) }
		insert = func(quarter, from, rest, to Op) { VINSERTF32X4(quarter, from, rest, to) }
	}
	regs := make([]VecVirtual, 4)
	for r := range regs {
		regs[r] = v.reg()
		spread(bodyAt(bodies, index(r, 0)), regs[r])
		for quarter := 1; quarter < v.bytes/bodyBytes; quarter++ {
			insert(U8(quarter), bodyAt(bodies, index(r, quarter)), regs[r], regs[r])
		}
	}
	return v.transpose(regs)
}

// transpose turns over the 4 × 4 matrix that four registers hold in each quarter.
func (v vec) transpose(r []VecVirtual) []VecVirtual {
	mix := func(instruction func(...Op), a, b VecVirtual) VecVirtual {
		mixed := v.reg()
		instruction(b, a, mixed)
		return mixed
	}
	low01, high01 := mix(VUNPCKLPS, r[0], r[1]), mix(VUNPCKHPS, r[0], r[1])
	low23, high23 := mix(VUNPCKLPS, r[2], r[3]), mix(VUNPCKHPS, r[2], r[3])
	return []VecVirtual{
		mix(VUNPCKLPD, low01, low23), mix(VUNPCKHPD, low01, low23),
		mix(VUNPCKLPD, high01, high23), mix(VUNPCKHPD, high01, high23),
	}
}

// sumOfBodies adds up all quarters of four registers.
func (v vec) sumOfBodies(r []VecVirtual) Register {
	sum, upper := r[0], YMM()
	VADDPS(r[1], sum, sum)
	VADDPS(r[3], r[2], r[2])
	VADDPS(r[2], sum, sum)
	if v == avx512 {
		VEXTRACTF32X8(U8(1), sum, upper)
		VADDPS(upper, sum.AsY(), sum.AsY())
		VEXTRACTF32X4(U8(1), sum.AsY(), upper.AsX())
	} else {
		VEXTRACTF128(U8(1), sum, upper.AsX())
	}
	VADDPS(upper.AsX(), sum.AsX(), sum.AsX())
	return sum.AsX()
}

// held keeps a constant at hand: in its register, or on the stack where registers are few.
func (v vec) held(constant VecVirtual) Op {
	if v == avx512 {
		return constant
	}
	slot := AllocLocal(v.bytes)
	VMOVUPS(constant, slot)
	return slot
}

func (v vec) copyOf(from Op) VecVirtual {
	r := v.reg()
	VMOVUPS(from, r)
	return r
}

// curve holds the constants of a simd.Curve, and those of simd's power.
type curve struct {
	vec
	one, soft, b, offset        Op
	mantissa, octave, perOctave Op
	logBulge, powerBulge        [2]Op
}

func (v vec) curve(fuzzy bool) curve {
	const octave = 1 << 23
	parameter := func(name string) Op { return v.held(v.broadcast32(address(name))) }
	number := func(value float32) Op { return v.held(v.constant32(value)) }
	c := curve{vec: v, one: number(1), soft: parameter("soft")}
	if fuzzy {
		c.b, c.offset = parameter("b"), parameter("offset")
		c.mantissa = v.held(v.pattern((octave-1)<<32 | (octave - 1)))
		c.octave, c.perOctave = number(octave), number(1.0/octave)
		c.logBulge = [2]Op{number(0.4229), number(-0.1592)}
		c.powerBulge = [2]Op{number(-0.3045), number(-0.0787)}
	}
	return c
}

// soften returns the squared length of d, plus Soft.
func (c curve) soften(d []VecVirtual) VecVirtual {
	s := c.copyOf(c.soft)
	for _, difference := range d {
		VFMADD231PS(difference, difference, s)
	}
	return s
}

func (c curve) power(s VecVirtual) VecVirtual {
	t, fraction := c.reg(), c.reg()
	addBulge := func(line [2]Op) {
		height := c.copyOf(line[0])
		VFMADD231PS(line[1], fraction, height)
		VFNMADD231PS(fraction, fraction, fraction)
		VFMADD231PS(height, fraction, t)
	}
	VCVTDQ2PS(s, t)
	VMULPS(c.perOctave, t, t)
	VANDPS(c.mantissa, s, fraction)
	VORPS(c.one, fraction, fraction)
	VSUBPS(c.one, fraction, fraction)
	addBulge(c.logBulge)
	VFMADD132PS(c.b, c.copyOf(c.offset), t)

	const down = U8(9) // It rounds towards minus infinity, with no exception.
	if c.vec == avx512 {
		VREDUCEPS(down, t, fraction)
	} else {
		VROUNDPS(down, t, fraction)
		VSUBPS(fraction, t, fraction)
	}
	addBulge(c.powerBulge)
	VMULPS(c.octave, t, t)
	VCVTTPS2DQ(t, t)
	return t
}
