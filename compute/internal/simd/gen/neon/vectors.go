package main

import (
	"fmt"
	"math"
)

const vectorBytes = 16

// lanes is a way to read a register: as four float32 or as two float64.
type lanes struct {
	bytes int
	// letter is the size in Go's names for a lane, and scalarMove the instruction that loads or stores one.
	letter, scalarMove string
}

var f32, f64 = lanes{4, "S", "FMOVS"}, lanes{8, "D", "FMOVD"}

func (l lanes) count() int { return vectorBytes / l.bytes }

// String is the arrangement in Go's syntax.
func (l lanes) String() string { return fmt.Sprint(l.letter, l.count()) }

// instruction is one that Go's assembler lacks, with its bits for four float32 in register 0.
// The encodings are from the Arm Architecture Reference Manual, "Advanced SIMD".
type instruction struct {
	name string
	bits uint32
}

var (
	fadd   = instruction{"fadd", 0x4e20d400}
	fsub   = instruction{"fsub", 0x4ea0d400}
	fmul   = instruction{"fmul", 0x6e20dc00}
	fdiv   = instruction{"fdiv", 0x6e20fc00}
	fabd   = instruction{"fabd", 0x6ea0d400}
	faddp  = instruction{"faddp", 0x6e20d400}
	fmaxnm = instruction{"fmaxnm", 0x4e20c400}
	fmin   = instruction{"fmin", 0x4ea0f400}
	fcmge  = instruction{"fcmge", 0x6e20e400}
	fcmgt  = instruction{"fcmgt", 0x6ea0e400}
	fmla   = instruction{"fmla", 0x4e20cc00}
	fmls   = instruction{"fmls", 0x4ea0cc00}

	// These take one operand.
	fcvtl  = instruction{"fcvtl", 0x0e217800}
	fcvtl2 = instruction{"fcvtl2", 0x4e217800}
	scvtf  = instruction{"scvtf", 0x4e21d800}
	fcvtzs = instruction{"fcvtzs", 0x4ea1b800}
	frintm = instruction{"frintm", 0x4e219800}
)

// byLane holds the bits of the instructions whose last operand can be one lane.
var byLane = map[instruction]uint32{fmul: 0x4f809000, fmla: 0x4f801000, fmls: 0x4f805000}

// source is an instruction's last operand: a vector, or one lane that stands for all.
type source interface {
	operand
	fmt.Stringer
	// encode returns the instruction's bits with this operand filled in.
	encode(i instruction, l lanes) uint32
}

func (v vector) encode(i instruction, _ lanes) uint32 { return i.bits | uint32(v.number)<<16 }

type lane struct {
	vector
	index int
}

func (x lane) String() string { return fmt.Sprintf("%v[%d]", x.vector, x.index) }

func (x lane) encode(i instruction, l lanes) uint32 {
	bits, ok := byLane[i]
	if !ok {
		panic(i.name + " cannot take a lane")
	}
	quarter := uint32(x.index * l.bytes / 4)
	return bits | uint32(x.number)<<16 | quarter>>1<<11 | quarter&1<<21
}

// encoding is an instruction as a number, followed by a comment in Arm's order of operands.
type encoding struct {
	instruction
	lanes
	to, a vector
	b     source // It is nil if the instruction takes one operand.
}

func (e encoding) use() {
	e.to.use()
	e.a.use()
	if e.b != nil {
		e.b.use()
	}
}

func (e encoding) String() string {
	bits, comment := e.bits, fmt.Sprintf("%s.%v %v, %v", e.name, e.lanes, e.to, e.a)
	if e.b != nil {
		bits = e.b.encode(e.instruction, e.lanes)
		comment += ", " + e.b.String()
	}
	if e.lanes == f64 {
		bits |= 1 << 22
	}
	return fmt.Sprintf("$0x%08x // %s", bits|uint32(e.a.number)<<5|uint32(e.to.number), comment)
}

// update emits an instruction whose result goes to an existing register.
func (l lanes) update(i instruction, to, a vector, b source) {
	emit("WORD %v", encoding{i, l, to, a, b})
}

// op emits an instruction whose result goes to a new register.
func (l lanes) op(i instruction, a vector, b source) vector {
	to := newVector()
	l.update(i, to, a, b)
	return to
}

func (l lanes) unary(i instruction, a vector) vector { return l.op(i, a, nil) }

// accumulate adds x to sum.
func (l lanes) accumulate(sum, x vector) { l.update(fadd, sum, sum, x) }

// mulAdd returns a·b + c.
func (l lanes) mulAdd(a vector, b source, c vector) vector {
	sum := copyVector(c)
	l.update(fmla, sum, a, b)
	return sum
}

// total returns the sum of some registers, whose number is a power of two, folded in halves. It overwrites them.
func (l lanes) total(sums []vector) vector {
	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			l.accumulate(sums[i], sums[half+i])
		}
	}
	return sums[0]
}

// named emits an instruction that Go's assembler has, in Arm's order of operands, on an arrangement such as B16.
func named(name string, arrangement any, a, b vector) vector {
	to := newVector()
	emit("%[1]s %[3]v.%[2]v, %[4]v.%[2]v, %[5]v.%[2]v", name, arrangement, b, a, to)
	return to
}

func copyVector(v vector) vector { return named("VORR", "B16", v, v) }

// each returns the results of n calls.
func each[T any](n int, result func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = result(i)
	}
	return all
}

func zeros(n int) []vector {
	return each(n, func(int) vector {
		v := newVector()
		emit("VMOVI $0, %v.B16", v)
		return v
	})
}

// load reads n consecutive registers.
func load(from address, n int) []vector {
	vectors := each(n, func(int) vector { return newVector() })
	for i := 0; i+1 < n; i += 2 {
		emit("FLDPQ %v, (%v, %v)", from.plus(i*vectorBytes), float(vectors[i]), float(vectors[i+1]))
	}
	if n%2 == 1 {
		emit("FMOVQ %v, %v", from.plus((n-1)*vectorBytes), float(vectors[n-1]))
	}
	return vectors
}

func store(to address, vectors ...vector) {
	n := len(vectors)
	for i := 0; i+1 < n; i += 2 {
		emit("FSTPQ (%v, %v), %v", float(vectors[i]), float(vectors[i+1]), to.plus(i*vectorBytes))
	}
	if n%2 == 1 {
		emit("FMOVQ %v, %v", float(vectors[n-1]), to.plus((n-1)*vectorBytes))
	}
}

// scalar reads one number, from an address or the frame, into the first lane and clears the others.
func (l lanes) scalar(from any) lane {
	v := newVector()
	emit("%s %v, %v", l.scalarMove, from, float(v))
	return lane{v, 0}
}

// scalars reads n consecutive numbers, which must fill whole registers or be one.
func (l lanes) scalars(from address, n int) []lane {
	if n == 1 {
		return []lane{l.scalar(from)}
	}
	vectors := load(from, n/l.count())
	return each(n, func(i int) lane { return lane{vectors[i/l.count()], i % l.count()} })
}

func (l lanes) storeFirst(to any, v vector) { emit("%s %v, %v", l.scalarMove, float(v), to) }

// spread fills a register with one lane.
func (l lanes) spread(x lane) vector {
	v := newVector()
	emit("VDUP %v.%s[%d], %v.%v", x.vector, l.letter, x.index, v, l)
	return v
}

func (l lanes) broadcast(from any) vector { return l.spread(l.scalar(from)) }

// parameter fills a register with a parameter.
func (l lanes) parameter(name string) vector { return l.broadcast(frame(parameter(name))) }

// pattern fills a register with copies of 64 bits.
func pattern(bits uint64) vector {
	w, v := compute("MOVD $%#x", bits), newVector()
	emit("VDUP %v, %v.D2", w, v)
	return v
}

func pattern32(bits uint32) vector    { return pattern(uint64(bits)<<32 | uint64(bits)) }
func constant32(value float32) vector { return pattern32(math.Float32bits(value)) }

// bitWeights is what packBits needs: 1, 2, 4 and so on in each eight bytes.
func bitWeights() vector { return pattern(0x8040201008040201) }

// packBits turns the results of 32 comparisons, n registers in all, into 32 bits.
func packBits(weights vector, n int, mask func(i int) vector) word {
	// narrowed returns a byte for each lane of some masks.
	var narrowed func(first, count int) vector
	narrowed = func(first, count int) vector {
		if count == 1 {
			return mask(first)
		}
		return named("VUZP1", "B16", narrowed(first, count/2), narrowed(first+count/2, count/2))
	}
	sums := named("VADDP", "B16", named("VAND", "B16", narrowed(0, n/2), weights), named("VAND", "B16", narrowed(n/2, n/2), weights))
	sums = named("VADDP", "B16", sums, sums)
	return compute("VMOV %v.S[0]", named("VADDP", "B16", sums, sums))
}
