package main

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

// function collects the instructions of one kernel, on as many registers as it
// cares to ask for. They are given real ones at the end.
type function struct {
	name, source string
	signature    *gotypes.Signature
	lines        []line
	registers    []*register
	labels       int
}

// current is the function that instructions go to.
var current *function

// line is an instruction or a label. It is spelt once its registers have numbers.
type line func() string

// register is in use from line first to line last.
type register struct {
	isVector    bool
	first, last int
	number      int
}

// word is a general register, and vector a NEON one.
type (
	word   struct{ *register }
	vector struct{ *register }
)

func (w word) String() string   { return fmt.Sprint("R", w.number) }
func (v vector) String() string { return fmt.Sprint("V", v.number) }

// float is a vector under the name that loads and stores use.
type float vector

func (f float) String() string { return fmt.Sprint("F", f.number) }

// text starts a function.
func text(name, source string) {
	signature, err := gotypes.ParseSignature(source)
	check(err)
	current = &function{name: name + "NEON", source: source, signature: signature}
}

func newRegister(isVector bool) *register {
	r := &register{isVector: isVector, first: len(current.lines)}
	current.registers = append(current.registers, r)
	return r
}

func newWord() word     { return word{newRegister(false)} }
func newVector() vector { return vector{newRegister(true)} }

// operand is anything that keeps a register in use.
type operand interface{ use() }

func (r *register) use() { r.last = len(current.lines) }

// emit adds an instruction in Go's syntax, formatted as by fmt.
func emit(format string, operands ...any) {
	for _, o := range operands {
		if o, ok := o.(operand); ok {
			o.use()
		}
	}
	current.lines = append(current.lines, func() string { return "\t" + fmt.Sprintf(format, operands...) })
}

func newLabel() string {
	current.labels++
	return fmt.Sprint("L", current.labels)
}

func place(label string) { current.lines = append(current.lines, func() string { return label + ":" }) }

// loop emits body, which ends with a branch to the label that it is given.
func loop(body func(again string)) {
	again, start := newLabel(), len(current.lines)
	place(again)
	body(again)
	// What the loop takes from before it must last through every round.
	for _, r := range current.registers {
		if r.first < start && r.last >= start {
			r.use()
		}
	}
}

// skipping emits body, which may branch to the label that it is given, just past itself.
func skipping(body func(past string)) {
	past := newLabel()
	body(past)
	place(past)
}

// A leaf function may overwrite these registers. Go keeps the other general ones for itself.
var (
	wordNumbers   = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25, 26}
	vectorNumbers = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
)

// allocate gives each register, in order of first use, the lowest number that is free by then.
func (f *function) allocate() {
	for i, r := range f.registers {
		free := slices.Clone(wordNumbers)
		if r.isVector {
			free = slices.Clone(vectorNumbers)
		}
		for _, earlier := range f.registers[:i] {
			if earlier.isVector == r.isVector && max(earlier.first, earlier.last) >= r.first {
				free = slices.DeleteFunc(free, func(number int) bool { return number == earlier.number })
			}
		}
		if len(free) == 0 {
			log.Fatalf("%s runs out of registers at instruction %d", f.name, r.first)
		}
		r.number = free[0]
	}
}

func (f *function) declaration() string {
	return "func " + f.name + strings.TrimPrefix(f.source, "func")
}

func (f *function) assembly() string {
	f.allocate()
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.declaration(), f.name, f.signature.Bytes())
	for _, spell := range f.lines {
		out.WriteString(spell() + "\n")
	}
	return out.String() + "\tRET\n"
}

// frame is where a part of a parameter or result lies.
func frame(part gotypes.Component) string {
	resolved, err := part.Resolve()
	check(err)
	return resolved.Addr.Asm()
}

func parameter(name string) gotypes.Component { return current.signature.Params().Lookup(name) }

func result() string { return frame(current.signature.Results().At(0)) }
