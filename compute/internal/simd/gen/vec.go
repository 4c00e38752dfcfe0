package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// side is simd.Side, and rowBytes the size of one row of a tile or panel.
const side, rowBytes = 32, 4 * 32

// Predicates of VCMPPS and VCMPPD.
const less, lessOrEqual = U8(1), U8(2)

// vec is an instruction set. Kernels must keep to 16 registers under AVX2.
type vec struct {
	name  string
	bytes int
}

var avx2, avx512 = vec{"AVX2", 32}, vec{"AVX512", 64}

// text starts this instruction set's version of a function.
func (v vec) text(name, signature string) {
	TEXT(name+v.name, NOSPLIT, signature)
	Pragma("noescape")
}

// perRow is the number of registers that hold one row of a tile.
func (v vec) perRow() int { return rowBytes / v.bytes }

func (v vec) reg() VecVirtual {
	if v == avx512 {
		return ZMM()
	}
	return YMM()
}

func (v vec) zeros(n int) []VecVirtual {
	regs := make([]VecVirtual, n)
	for i := range regs {
		regs[i] = v.reg()
		VXORPS(regs[i], regs[i], regs[i])
	}
	return regs
}

// load reads n consecutive registers.
func (v vec) load(from Mem, n int) []VecVirtual {
	regs := make([]VecVirtual, n)
	for i := range regs {
		regs[i] = v.reg()
		VMOVUPS(from.Offset(i*v.bytes), regs[i])
	}
	return regs
}

func (v vec) store(regs []VecVirtual, to Mem) {
	for i, r := range regs {
		VMOVUPS(r, to.Offset(i*v.bytes))
	}
}

func (v vec) broadcast32(from Op) VecVirtual {
	r := v.reg()
	VBROADCASTSS(from, r)
	return r
}

func (v vec) broadcast64(from Op) VecVirtual {
	r := v.reg()
	VBROADCASTSD(from, r)
	return r
}

// pattern fills a register with copies of 64 bits.
func (v vec) pattern(bits uint64) VecVirtual {
	word, low := GP64(), XMM()
	MOVQ(U64(bits), word)
	VMOVQ(word, low)
	return v.broadcast64(low)
}

func (v vec) constant32(value float32) VecVirtual {
	bits := uint64(math.Float32bits(value))
	return v.pattern(bits<<32 | bits)
}

// compare returns a bit for each lane, of the given size in bytes, where a stands in the relation to b.
func (v vec) compare(size int, a Op, relation U8, b Op) GPVirtual {
	compare, signs := VCMPPS, VMOVMSKPS
	if size == 8 {
		compare, signs = VCMPPD, VMOVMSKPD
	}
	bits := GP32()
	if v == avx512 {
		mask := K()
		compare(relation, b, a, mask)
		KMOVW(mask, bits)
	} else {
		mask := YMM()
		compare(relation, b, a, mask)
		signs(mask, bits)
	}
	return bits
}

// joinBits lays the results of compare for n registers side by side.
func joinBits(n int, bitsOf func(i int) GPVirtual) GPVirtual {
	all := bitsOf(0)
	for i := 1; i < n; i++ {
		bits := bitsOf(i)
		SHLL(U8(i*side/n), bits)
		ORL(bits, all)
	}
	return all
}

func pointer(param string) Mem { return Mem{Base: Load(Param(param), GP64())} }

func base(slice string) Mem { return Mem{Base: Load(Param(slice).Base(), GP64())} }

func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }

// address is where a scalar parameter lies.
func address(param string) Mem {
	resolved, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func clone(m Mem) Mem {
	r := GP64()
	LEAQ(m, r)
	return Mem{Base: r}
}

func advance(m Mem, bytes int) { ADDQ(U32(bytes), m.Base) }

// repeat runs body n times, where n is a positive constant or register.
func repeat(label string, n Op, body func()) {
	left := GP64()
	MOVQ(n, left)
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

// eachBit runs body on the position of each set bit, of which there must be one. It uses up bits.
func eachBit(label string, bits Register, body func(position Register)) {
	Label(label)
	position := GP64()
	TZCNTQ(bits, position)
	body(position)
	BLSRQ(bits, bits)
	JNZ(LabelRef(label))
}

func finish() {
	VZEROUPPER()
	RET()
}
