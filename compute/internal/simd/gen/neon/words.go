package main

import "fmt"

// address is a place in memory.
type address struct {
	word
	offset int
}

func (a address) String() string { return fmt.Sprintf("%d(%v)", a.offset, a.word) }

func (a address) plus(bytes int) address { return address{a.word, a.offset + bytes} }

// at is the address of an element of 2^shift bytes, in a register of its own.
func (a address) at(index word, shift int) address {
	return address{compute("ADD %v<<%d, %v", index, shift, a.word), a.offset}
}

func (a address) clone() address { return address{copyWord(a.word), a.offset} }

func (a address) advance(bytes int) { emit("ADD $%d, %v", bytes, a.word) }

// stride advances by a number of elements of 2^shift bytes.
func (a address) stride(elements word, shift int) { emit("ADD %v<<%d, %v", elements, shift, a.word) }

// int32 loads one.
func (a address) int32() word { return compute("MOVW %v", a) }

// compute emits an instruction whose last operand, left out of the format, is a new register.
func compute(format string, operands ...any) word {
	w := newWord()
	emit(format+", %v", append(operands, w)...)
	return w
}

func constant(value int) word { return compute("MOVD $%d", value) }
func copyWord(w word) word    { return compute("MOVD %v", w) }

// These load parameters.
func integer(name string) word    { return compute("MOVD %s", frame(parameter(name))) }
func pointer(name string) address { return address{word: integer(name)} }
func base(slice string) address {
	return address{word: compute("MOVD %s", frame(parameter(slice).Base()))}
}
func length(slice string) word    { return compute("MOVD %s", frame(parameter(slice).Len())) }
func shifted(w word, by int) word { return compute("LSR $%d, %v", by, w) }

// repeat runs body a positive number of times. It uses up that register.
func repeat(times word, body func()) {
	loop(func(again string) {
		body()
		emit("SUBS $1, %v", times)
		emit("BNE %s", again)
	})
}

// while runs body as long as left is at least step, and takes step off it each time.
func while(left word, step int, body func()) {
	skipping(func(past string) {
		loop(func(again string) {
			emit("CMP $%d, %v", step, left)
			emit("BLT %s", past)
			body()
			emit("SUB $%d, %v", step, left)
			emit("B %s", again)
		})
	})
}

// walk runs body at least once, and moves at by some bytes after each round until it reaches end.
func walk(at, end address, bytes int, body func()) {
	loop(func(again string) {
		body()
		at.advance(bytes)
		emit("CMP %v, %v", end.word, at.word)
		emit("BLO %s", again)
	})
}

// eachBit runs body on the position of each set bit, of which there must be one. It uses up bits.
func eachBit(bits word, body func(position word)) {
	loop(func(again string) {
		body(compute("CLZ %v", compute("RBIT %v", bits)))
		emit("ANDS %v, %v", compute("SUB $1, %v", bits), bits)
		emit("BNE %s", again)
	})
}
