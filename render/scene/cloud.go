package scene

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/render/camera"
)

// Cloud holds one position for each row, centred and scaled alike on all axes
// to fit in [−1, 1]³. Making one takes time in proportion to the rows.
type Cloud struct {
	// Points holds NaN for a row that has no place.
	Points []camera.Vec
	Box    camera.Box
	// Dims is the number of axes in use, from 1 to 3.
	Dims int
	// Turn is the matrix by which AlignedTo or Turned made it from another cloud, or nil.
	Turn []float64
	// Unturned is that other cloud, whose axes are the columns themselves.
	Unturned *Cloud

	columns []int
	// centre and unit are the values at the origin, and the length that has become 1.
	centre [3]float64
	unit   float64
	// locate takes a row's values in those columns to its place.
	locate func([3]float64) [3]float64
}

// NewCloud takes up to three columns of x as axes: the first three, if none are
// named. A row that is not finite in all of them has no place.
func NewCloud(x mat.Matrix, columns ...int) *Cloud {
	n, width := x.Dims()
	if len(columns) == 0 {
		columns = []int{0, 1, 2}[:min(width, 3)]
	}
	c := newCloud(n, len(columns), func(row int) [3]float64 { return values(x, row, columns) })
	c.columns = slices.Clone(columns)
	return c
}

func values(x mat.Matrix, row int, columns []int) (p [3]float64) {
	for axis, column := range columns {
		p[axis] = x.At(row, column)
	}
	return p
}

// Beside places further rows as c's own were placed: on the same columns, with
// the same centre, scale and alignment. It returns nil if x lacks one of those columns.
func (c *Cloud) Beside(x mat.Matrix) *Cloud {
	n, width := x.Dims()
	if slices.ContainsFunc(c.columns, func(column int) bool { return column >= width }) {
		return nil
	}
	beside := *c
	beside.fill(n, func(row int) [3]float64 { return values(x, row, c.columns) })
	if c.Unturned != nil {
		beside.Unturned = c.Unturned.Beside(x)
	}
	return &beside
}

// Value returns a column's value at a position along its axis. The cloud must not have been turned.
func (c *Cloud) Value(axis int, position float32) float64 {
	return c.centre[axis] + c.unit*float64(position)
}

// newCloud centres in float64, so that a shape far from the origin keeps its detail.
func newCloud(n, dims int, position func(row int) [3]float64) *Cloud {
	c := &Cloud{Dims: dims}
	var lo, hi [3]float64
	first := true
	for row := range n {
		p := position(row)
		if !finite(p) {
			continue
		}
		if first {
			lo, hi, first = p, p, false
		}
		for axis, v := range p {
			lo[axis], hi[axis] = min(lo[axis], v), max(hi[axis], v)
		}
	}
	var centre, half [3]float64
	for axis := range centre {
		centre[axis], half[axis] = lo[axis]/2+hi[axis]/2, hi[axis]/2-lo[axis]/2
	}
	unit := max(half[0], half[1], half[2])
	if unit == 0 {
		unit, half = 1, [3]float64{1, 1, 1}
	}
	for axis := range dims {
		c.Box.Half[axis] = float32(half[axis] / unit)
	}
	if dims == 3 {
		c.Box.Solid = 1
	}
	c.centre, c.unit = centre, unit
	c.locate = func(p [3]float64) [3]float64 {
		return [3]float64{(p[0] - centre[0]) / unit, (p[1] - centre[1]) / unit, (p[2] - centre[2]) / unit}
	}
	c.fill(n, position)
	return c
}

func (c *Cloud) fill(n int, position func(row int) [3]float64) {
	nan := float32(math.NaN())
	c.Points = make([]camera.Vec, n)
	for row := range n {
		c.Points[row] = camera.Vec{nan, nan, nan}
		if p := c.locate(position(row)); finite(p) {
			c.Points[row] = camera.Vec{float32(p[0]), float32(p[1]), float32(p[2])}
		}
	}
}

// Len is the number of rows, placed or not.
func (c *Cloud) Len() int { return len(c.Points) }

// Has reports whether a row exists and has a place.
func (c *Cloud) Has(row int) bool {
	return row >= 0 && row < len(c.Points) && !math.IsNaN(float64(c.Points[row][0]))
}

func finite(p [3]float64) bool {
	return math.Abs(p[0]) <= math.MaxFloat64 && math.Abs(p[1]) <= math.MaxFloat64 && math.Abs(p[2]) <= math.MaxFloat64
}

func widen(v camera.Vec) [3]float64 { return [3]float64{float64(v[0]), float64(v[1]), float64(v[2])} }
