package dataset

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// manifold is a shape at one level.
type manifold struct {
	columns int
	axes    []interval // Each true coordinate has such a range.
	// draw fills in a row's position and true coordinates.
	draw func(r *rowRand, x, truth []float64)
	// unroll maps the first true coordinate to arc length, if the shape is a bent flat sheet.
	unroll  func(float64) float64
	dims, k int // These are only suggestions.
}

// rowRand is a random stream that belongs to one row.
type rowRand struct {
	*rand.Rand
	source rand.PCG
	row    int
}

func newRowRand() *rowRand {
	r := new(rowRand)
	r.Rand = rand.New(&r.source)
	return r
}

func (r *rowRand) start(seed uint64, row int) {
	r.row = row
	// Neighbouring PCG states give related streams, so seed it with its own output.
	r.source.Seed(seed, uint64(row))
	r.source.Seed(r.source.Uint64(), r.source.Uint64())
}

func (r *rowRand) uniform(in interval) float64 { return in.at(r.Float64()) }

// blur adds Gaussian noise of standard deviation sigma to each coordinate.
func (r *rowRand) blur(x []float64, sigma float64) {
	for j := range x {
		x[j] += sigma * r.NormFloat64()
	}
}

// sampled makes a generator out of a family of shapes.
func sampled(atLevel func(level float64) manifold) func(context.Context, Spec) (*Dataset, error) {
	return func(ctx context.Context, s Spec) (*Dataset, error) { return atLevel(s.Level).sample(ctx, s.N, s.Seed) }
}

func (m manifold) sample(ctx context.Context, n int, seed uint64) (*Dataset, error) {
	numbers := m.columns + 3*len(m.axes) + 3 // The truth is held three times, and the class as a number and as text.
	if err := memory.Check("generating the data", 8*int64(n)*int64(numbers), advice.FewerRows); err != nil {
		return nil, err
	}
	d := &Dataset{
		X: mat.NewDense(n, m.columns, nil), Features: numbered("x", m.columns), Truth: mat.NewDense(n, len(m.axes), nil),
		Class: make([]int, n), ClassNames: []string{"0", "1"}, Dims: m.dims, K: m.k,
	}
	for _, name := range numbered("true", len(m.axes)) {
		d.Labels = append(d.Labels, Column{Name: name, Numbers: make([]float64, n)})
	}
	if m.unroll != nil {
		d.Sheet = mat.NewDense(n, len(m.axes), nil)
	}
	err := parallel.ForWith(ctx, n, 4096, newRowRand, func(r *rowRand, lo, hi int) {
		for i := lo; i < hi; i++ {
			r.start(seed, i)
			m.fillRow(d, r)
		}
	})
	if err != nil {
		return nil, err
	}
	d.Target = d.Labels[0].Numbers
	d.Labels = append(d.Labels, classColumn(d.Class))
	return d, nil
}

// fillRow draws the row that r belongs to, and all that follows from its true coordinates.
func (m manifold) fillRow(d *Dataset, r *rowRand) {
	truth := d.Truth.RawRowView(r.row)
	m.draw(r, d.X.RawRowView(r.row), truth)
	d.Class[r.row] = m.checkerboard(truth)
	for j, t := range truth {
		d.Labels[j].Numbers[r.row] = t
	}
	if d.Sheet != nil {
		d.Sheet.SetRow(r.row, truth)
		d.Sheet.Set(r.row, 0, m.unroll(truth[0]))
	}
}

// checkerboard colours a board of 5 cells a side over the first two true axes.
func (m manifold) checkerboard(truth []float64) int {
	const cells = 5
	sum := 0
	for j, axis := range m.axes[:min(2, len(m.axes))] {
		sum += min(cells-1, max(0, int(cells*axis.fraction(truth[j]))))
	}
	return sum % 2
}

func classColumn(class []int) Column {
	c := Column{Name: "class", Numbers: make([]float64, len(class))}
	for i, v := range class {
		c.Numbers[i] = float64(v)
	}
	return c
}
