package method

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// orthoSet is a growing set of orthonormal vectors, stored end to end.
type orthoSet struct {
	length  int
	vectors []float64
}

func newOrthoSet(length, capacity int) *orthoSet {
	return &orthoSet{length, make([]float64, 0, length*capacity)}
}

func (f *orthoSet) count() int { return len(f.vectors) / f.length }

func (f *orthoSet) at(j int) []float64 { return f.vectors[j*f.length:][:f.length] }

// candidate returns a vector of zeros, to be filled and then offered by accept.
func (f *orthoSet) candidate() []float64 {
	v := f.at(f.count())
	clear(v)
	return v
}

// accept adds what is new in the candidate, and reports whether there was any.
func (f *orthoSet) accept() bool {
	v := f.at(f.count())
	before := floats.Dot(v, v)
	for range 2 {
		for j := range f.count() {
			floats.AddScaled(v, -floats.Dot(v, f.at(j)), f.at(j))
		}
	}
	after := floats.Dot(v, v)
	if !(after > 1e-16*before) {
		return false
	}
	floats.Scale(1/math.Sqrt(after), v)
	f.vectors = f.vectors[:len(f.vectors)+f.length]
	return true
}

// addConstant offers the vector of ones.
func (f *orthoSet) addConstant() bool {
	floats.AddConst(1, f.candidate())
	return f.accept()
}
