package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// figure maps two uniform numbers, and any others that it draws, to a row.
type figure struct {
	name string
	at   func(u, v float64, r *rand.Rand) []float64
}

func (f figure) sample(n int, r *rand.Rand) *mat.Dense {
	var values []float64
	for range n {
		values = append(values, f.at(r.Float64(), r.Float64(), r)...)
	}
	return mat.NewDense(n, len(values)/n, values)
}

// heldOutShapes are families on which no rule of the findings or defaults was fitted.
var heldOutShapes = []figure{
	{"tilted square", func(u, v float64, _ *rand.Rand) []float64 { return []float64{u + v, u - v, u / 2, v / 2} }},
	{"uneven square", func(u, v float64, _ *rand.Rand) []float64 { return []float64{u * u * u, v * v, u * v / 4} }},
	{"saddle", func(u, v float64, _ *rand.Rand) []float64 { return []float64{u, v, 2 * (u - 0.5) * (v - 0.5)} }},
	{"gutter", func(u, v float64, _ *rand.Rand) []float64 {
		return []float64{math.Cos(4.5 * u), math.Sin(4.5 * u), 3 * v}
	}},
	{"cylinder", func(u, v float64, _ *rand.Rand) []float64 { return append(onCircle(1, u), 3*v) }},
	{"cone", func(u, v float64, _ *rand.Rand) []float64 { return append(onCircle(math.Sqrt(v), u), 2*math.Sqrt(v)) }},
	{"Möbius strip", func(u, v float64, _ *rand.Rand) []float64 {
		across := onCircle(v-0.5, u/2)
		return append(onCircle(1+across[0], u), across[1])
	}},
	{"flat torus", func(u, v float64, _ *rand.Rand) []float64 { return append(onCircle(1, u), onCircle(0.7, v)...) }},
	{"trefoil", func(u, _ float64, r *rand.Rand) []float64 {
		across := onCircle(1, 3*u)
		return jittered(append(onCircle(2+across[0], 2*u), across[1]), 0.05, r)
	}},
	{"fork", func(u, v float64, r *rand.Rand) []float64 {
		row := make([]float64, 6)
		row[int(4*v)] = u * (1 + math.Floor(4*v)/4)
		return jittered(row, 0.02, r)
	}},
	{"clusters", func(u, _ float64, r *rand.Rand) []float64 {
		row := make([]float64, 10)
		row[int(5*u)] = 5
		return jittered(row, 1, r)
	}},
	{"slab", func(u, v float64, r *rand.Rand) []float64 { return []float64{1.5 * u, v, r.Float64() / 3} }},
	{"skewed factors", func(_, _ float64, r *rand.Rand) []float64 {
		a, b, c := math.Exp(r.NormFloat64()), math.Exp(r.NormFloat64()), math.Exp(r.NormFloat64())
		return jittered([]float64{a, b, c, a + b, b + c, math.Sqrt(a * c)}, 0.1, r)
	}},
}

// onCircle is the point so many turns around a circle.
func onCircle(radius, turns float64) []float64 {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return []float64{radius * cos, radius * sin}
}

func jittered(row []float64, deviation float64, r *rand.Rand) []float64 {
	for j := range row {
		row[j] += deviation * r.NormFloat64()
	}
	return row
}

// heldOutSubjects samples each shape at a size that is solved whole, and at one that is tried on samples.
func heldOutSubjects() (subjects []subject) {
	for _, shape := range heldOutShapes {
		for _, n := range []int{600, 3000} {
			subjects = append(subjects, subject{fmt.Sprint(shape.name, " ", n), shape.sample(n, rand.New(rand.NewPCG(uint64(n), 11)))})
		}
	}
	return subjects
}
