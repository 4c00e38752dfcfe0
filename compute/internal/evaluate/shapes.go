package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
)

// family is a sheet in layers. Like the swiss roll, each has an area of about
// 9,000, layers about 2π apart, and a target that grows by 3π along its length.
type family struct {
	name    string
	heldOut bool
	// leap is the difference in the target beyond which an edge is a short circuit.
	leap float64
	draw func(ctx context.Context, n int, seed uint64) (*dataset.Dataset, error)
}

const (
	gap    = 2 * math.Pi
	length = 90  // A sheet is about this long.
	width  = 100 // A sheet is this wide.
)

// families returns those with some text in their names.
func families(text string) []family {
	all := []family{
		{"straight", false, math.Pi, builtIn("noise")},
		{"twisted", false, math.Pi, builtIn("twisted")},
		{"coned", false, math.Pi, builtIn("coned")},
		{"bent", false, math.Pi, builtIn("bent")},
		{"folded once", false, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(u, 2)
			return x, width * v, z
		})},
		{"S", false, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(u, 3)
			return x, width * v, z
		})},
		{"wavy", false, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 1.5)
			return x + 4*math.Sin(4*math.Pi*v), width * v, z
		})},
		{"elliptical", false, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 1.5)
			return 1.8 * x, 0.75 * width * v, 0.9 * z
		})},
		{"barrel", false, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 1.5)
			bulge := 0.85 + 0.5*math.Sin(math.Pi*v)
			return bulge * x, 0.85 * width * v, bulge * z
		})},
		{"three turns", false, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 3)
			return x, 0.35 * width * v, z
		})},
		{"twisted S", false, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(u, 3)
			sin, cos := math.Sincos(math.Pi / 2 * v)
			return x*cos - z*sin, width * v, x*sin + z*cos
		})},
		{"domed stack", false, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(u, 4)
			y = width * (v - 0.5)
			return x, y, z - (x*x+y*y)/200
		})},
		{"tall stack", false, math.Pi / 6, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(3.2*u, 3) // The pleats go on, to nine layers.
			return x, width * v / 3.2, z
		})},
		{"five turns", false, math.Pi / 3, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 5)
			return x, 0.18 * width * v, z
		})},

		{"perforated", true, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			if math.Hypot(u-0.35, v-0.3) < 0.15 || math.Hypot(u-0.7, v-0.7) < 0.12 {
				return math.NaN(), 0, 0
			}
			x, z = spiral(u, 1.5)
			return x, width * v, z
		})},
		{"unevenly sampled", true, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 1.5)
			return x, width * (math.Pow(5, v) - 1) / 4, z // One side is five times as dense as the other.
		})},
		{"varying gap", true, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 1.5)
			swell := 1.2 + 0.25*math.Sin(2*math.Pi*(2*u+v))
			return swell * x, 0.8 * width * v, swell * z
		})},
		{"square roll", true, math.Pi, surface(func(u, v float64) (x, y, z float64) {
			x, z = spiral(u, 1.5)
			corner := math.Hypot(x, z) / math.Pow(math.Pow(x, 6)+math.Pow(z, 6), 1.0/6)
			return corner * x, 0.9 * width * v, corner * z
		})},
		{"spiral ramp", true, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			sin, cos := math.Sincos(6 * math.Pi * u)
			radius := math.Sqrt(100 + 950*v)
			return radius * cos, radius * sin, 3 * gap * u
		})},
		{"unequal Z", true, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(0.12+0.88*u, 3)
			return x + z/2, width * v, 1.25*z + z*z/30
		})},
		{"saddle stack", true, math.Pi / 2, surface(func(u, v float64) (x, y, z float64) {
			x, z = pleats(u, 3)
			x, y = 1.4*x, 0.7*width*(v-0.5)
			return x, y, z + x*y/80
		})},
	}
	return slices.DeleteFunc(all, func(f family) bool { return !strings.Contains(f.name, text) })
}

func builtIn(name string) func(context.Context, int, uint64) (*dataset.Dataset, error) {
	return func(ctx context.Context, n int, seed uint64) (*dataset.Dataset, error) {
		return dataset.Generate(ctx, dataset.Spec{Name: name, N: n, Seed: seed})
	}
}

// surface samples a map of the unit square, whose first side is the sheet's length. It has a hole where x is NaN.
func surface(at func(u, v float64) (x, y, z float64)) func(context.Context, int, uint64) (*dataset.Dataset, error) {
	return func(_ context.Context, n int, seed uint64) (*dataset.Dataset, error) {
		random := rand.New(rand.NewPCG(seed, 1))
		d := &dataset.Dataset{X: mat.NewDense(n, 3, nil), Target: make([]float64, n)}
		for i := 0; i < n; {
			u := random.Float64()
			if x, y, z := at(u, random.Float64()); !math.IsNaN(x) {
				d.X.SetRow(i, []float64{x, y, z})
				d.Target[i] = 3 * math.Pi * u
				i++
			}
		}
		return d, nil
	}
}

func spiral(u, turns float64) (x, z float64) {
	theta := 1.5*math.Pi + 2*math.Pi*turns*u
	return theta * math.Cos(theta), theta * math.Sin(theta)
}

// pleats is a line that is folded back and forth, in half circles.
func pleats(u float64, layers int) (x, z float64) {
	const radius, bend = gap / 2, math.Pi * gap / 2
	period := (length + bend) / float64(layers)
	straight := period - bend
	layer := math.Floor(u * length / period)
	along := u*length - layer*period
	sin, cos := math.Sincos(max(0, along-straight) / radius)
	x = min(along, straight) + radius*sin - straight/2
	return x * (1 - 2*math.Mod(layer, 2)), gap*(layer-float64(layers-1)/2) + radius*(1-cos)
}

// condition is a way to sample a family.
type condition struct {
	name     string
	n        int
	variance float64 // The noise in every column has this variance.
	columns  int     // The sheet is turned into so many columns, if they are more than three.
}

// sample draws a family under a condition.
func (f family) sample(ctx context.Context, h condition, seed uint64) (*dataset.Dataset, error) {
	d, err := f.draw(ctx, h.n, seed)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 2))
	if h.columns > 3 {
		var qr mat.QR
		var turn, turned mat.Dense
		chance := mat.NewDense(h.columns, 3, nil)
		chance.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, chance)
		qr.Factorize(chance)
		qr.QTo(&turn)
		turned.Mul(d.X, turn.Slice(0, h.columns, 0, 3).T())
		d.X = &turned
	}
	d.X.Apply(func(_, _ int, v float64) float64 { return v + math.Sqrt(h.variance)*random.NormFloat64() }, d.X)
	return d, nil
}

// unlayered lists built-in shapes that have no short circuit, and whose loops are their own.
func unlayered() (specs []dataset.Spec) {
	for _, n := range []int{250, 500, 2000} {
		for _, tube := range []float64{0, 0.05, 0.1, 0.2, 0.4, 0.8} {
			specs = append(specs, dataset.Spec{Name: "torus", Level: tube, N: n})
		}
		specs = append(specs, dataset.Spec{Name: "punctured-sphere", Level: 1, N: n})
		if n > 250 { // With fewer rows, these have true short circuits.
			specs = append(specs,
				dataset.Spec{Name: "toroidal-helix", Level: 8, N: n}, dataset.Spec{Name: "s-curve", Level: 0.1, N: n},
				dataset.Spec{Name: "twin-peaks", Level: 1, N: n}, dataset.Spec{Name: "linked-clusters", Level: 0.8, N: n})
		}
	}
	return specs
}
