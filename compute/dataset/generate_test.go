package dataset_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/dataset"
)

func TestEveryLevelExtendsASmallerSample(t *testing.T) {
	for _, info := range dataset.Catalog() {
		for _, level := range append(info.Levels, info.DefaultLevel) {
			if info.Name == "density" {
				level = 0
			}
			small := generate(t, dataset.Spec{Name: info.Name, Level: level, N: 20, Seed: 3})
			large := generate(t, dataset.Spec{Name: info.Name, Level: level, N: 50, Seed: 3})
			if !mat.Equal(small.X, large.X.Slice(0, 20, 0, len(large.Features))) {
				t.Errorf("%s at %v: 50 rows do not extend 20", info.Name, level)
			}
		}
		if len(info.Levels) > 0 && !slices.Contains(info.Levels, info.DefaultLevel) {
			t.Errorf("%s: the default level is not a step", info.Name)
		}
	}
}

func TestPlainRoll(t *testing.T) {
	d := generate(t, dataset.Spec{Name: "density", Level: 4000, Seed: 1})
	for i := range 4000 {
		theta, h := d.Truth.At(i, 0), d.Truth.At(i, 1)
		class := (int((theta/math.Pi-1.5)/0.6) + int(h/20)) % 2
		if !floats.EqualApprox(d.X.RawRowView(i), []float64{theta * math.Cos(theta), h, theta * math.Sin(theta)}, 1e-12) ||
			d.Class[i] != class || d.Target[i] != theta {
			t.Fatalf("row %d is %v of class %d at θ = %v, h = %v", i, d.X.RawRowView(i), d.Class[i], theta, h)
		}
	}
	arc := quad.Fixed(func(theta float64) float64 { return math.Hypot(1, theta) }, 0, d.Target[0], 200, nil, 0)
	if math.Abs(d.Sheet.At(0, 0)-arc) > 1e-9 {
		t.Errorf("arc length %v, want %v", d.Sheet.At(0, 0), arc)
	}
	// Each axis is uniform by Kolmogorov and Smirnov's test, and independent of the other, the next row and the next seed.
	h := mat.Col(nil, 1, d.Truth)
	other := generate(t, dataset.Spec{Name: "density", Level: 4000, Seed: 2})
	for _, r := range []float64{stat.Correlation(d.Target, h, nil), stat.Correlation(h[1:], h[:3999], nil), stat.Correlation(d.Target, other.Target, nil)} {
		if math.Abs(r) > 0.05 {
			t.Errorf("correlation %v", r)
		}
	}
	for j, span := range [][2]float64{{1.5 * math.Pi, 4.5 * math.Pi}, {0, 100}} {
		values := slices.Sorted(slices.Values(mat.Col(nil, j, d.Truth)))
		if gap := stat.KolmogorovSmirnov(values, nil, floats.Span(make([]float64, 4000), span[0], span[1]), nil); gap > 0.03 {
			t.Errorf("axis %d is %v from uniform", j, gap)
		}
	}
}

func TestVariantsChangeOneSample(t *testing.T) {
	at := func(name string, level float64) *dataset.Dataset {
		return generate(t, dataset.Spec{Name: name, Level: level, N: 3000, Seed: 5})
	}
	plain := at("density", 0)

	var slight, strong mat.Dense
	slight.Sub(at("noise", 0.5).X, plain.X)
	strong.Sub(at("noise", 2).X, plain.X)
	if v := stat.Variance(slight.RawMatrix().Data, nil); math.Abs(v-0.5) > 0.03 {
		t.Errorf("noise has variance %v, want 0.5", v)
	}
	if slight.Scale(2, &slight); !mat.EqualApprox(&slight, &strong, 1e-12) {
		t.Error("noise does not scale one draw")
	}

	inHole := func(truth []float64) bool {
		return math.Abs(truth[0]-3*math.Pi) < 0.2*3*math.Pi && math.Abs(truth[1]-50) < 20
	}
	holed, scaled := at("hole", 0.4), at("scaling", 4)
	for i := range 3000 {
		x := plain.X.RawRowView(i)
		if moved := !slices.Equal(holed.X.RawRowView(i), x); inHole(holed.Truth.RawRowView(i)) || moved != inHole(plain.Truth.RawRowView(i)) {
			t.Fatalf("hole: row %d is at %v", i, holed.Truth.RawRowView(i))
		}
		p := r3.Vec{X: x[0], Y: x[1], Z: x[2]}
		for _, axis := range []r3.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
			p = r3.Rotate(p, math.Pi/4, axis)
		}
		if !floats.EqualApprox(scaled.X.RawRowView(i), []float64{4 * p.X, p.Y, p.Z}, 1e-10) {
			t.Fatalf("scaling: row %d is %v", i, scaled.X.RawRowView(i))
		}
	}

	spiral, thick := at("dimension", 1), at("dimension", 4)
	x, truth := spiral.X.RawRowView(0), thick.Truth.RawRowView(0)
	assertEqual(t, "d = 4", thick.X.RawRowView(0), x[0], truth[1], x[1], truth[2], truth[3])
	if thick.Dims != 4 || len(x) != 2 || floats.Max(thick.Target) > 3.5*math.Pi {
		t.Errorf("dimension: %d dims, spiral %v, θ up to %v", thick.Dims, x, floats.Max(thick.Target))
	}
}

func TestShapesMeetTheirEquations(t *testing.T) {
	fromRing := func(x []float64) float64 { return math.Hypot(math.Hypot(x[0], x[2])-1, x[1]) }
	for _, c := range []struct {
		name             string
		level, tolerance float64
		miss             func(x, truth []float64) float64
	}{
		{"s-curve", 0, 1e-12, func(x, _ []float64) float64 { return math.Hypot(x[0], math.Abs(x[2])-1) - 1 }},
		{"punctured-sphere", 0.75, 1e-12, func(x, _ []float64) float64 { return floats.Norm(x, 2) - 1 + max(0, x[1]-0.5) }},
		{"punctured-sphere", 0.75, 1e-6, func(x, truth []float64) float64 { return math.Acos(-x[1]) - floats.Norm(truth, 2) }},
		{"torus", 0.3, 1e-12, func(x, _ []float64) float64 { return fromRing(x) - 0.3 }},
		{"toroidal-helix", 8, 0.05, func(x, truth []float64) float64 { return x[1] - 0.4*math.Sin(8*truth[0]) }},
		{"twin-peaks", 2, 1e-12, func(x, _ []float64) float64 { return x[1] - 2*math.Sin(math.Pi*x[0])*math.Tanh(3*x[2]) }},
		{"linked-clusters", 1, 0.7, func(x, truth []float64) float64 { return math.Abs(x[0]) - 1 + 1e9*math.Mod(truth[0], 1) }},
	} {
		d := generate(t, dataset.Spec{Name: c.name, Level: c.level, N: 500})
		for i := range d.Len() {
			if miss := c.miss(d.X.RawRowView(i), d.Truth.RawRowView(i)); !(math.Abs(miss) <= c.tolerance) {
				t.Fatalf("%s: row %d is off by %v", c.name, i, miss)
			}
		}
	}
}

// The sums were taken with NumPy from MNIST's own files.
func TestDigits(t *testing.T) {
	ones, test := generate(t, dataset.Spec{Name: "mnist-ones", N: 6742}), generate(t, dataset.Spec{Name: "mnist", N: 10000})
	assertEqual(t, "ink", []float64{math.Round(255 * mat.Sum(ones.X)), math.Round(255 * mat.Sum(test.X))}, 102435579, 264923200)
	assertEqual(t, "labels", test.Class[:8], 7, 2, 1, 0, 4, 1, 4, 9)
	assertEqual(t, "size", []image.Point{ones.Image}, image.Pt(28, 28))
}

func TestImpossibleSpecs(t *testing.T) {
	for spec, want := range map[dataset.Spec]string{
		{Name: "swiss"}:                     "choose one of density",
		{Name: "hole", Level: 1}:            "from 0 to 0.99",
		{Name: "noise", Level: math.Inf(1)}: "no level",
		{Name: "dimension", Level: 2.5}:     "whole number",
		{Name: "classic", Level: 1}:         "no levels",
		{Name: "mnist-ones", N: 6743}:       "1 to 6742",
		{Name: "noise", N: -1}:              "choose n",
	} {
		_, err := dataset.Generate(t.Context(), spec)
		assertMentions(t, err, want)
	}
}
