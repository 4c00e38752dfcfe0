package dataset

import (
	"fmt"
	"math"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// A few rows show whether a table may be images, distances or similarities. That only gives a hint, and is never acted on.

const probedRows = 32

var (
	asSimilarities = advice.Set("Read it as similarities", "affinities", 1)
	asDistances    = advice.Set("Read it as distances", "distances", 1)
)

// hintAtKind adds a note if the rows are likely more than plain samples.
func (d *Dataset) hintAtKind() {
	const fewestRows, leastSide = 4, 8
	width := len(d.Features)
	side := int(math.Sqrt(float64(width)))
	switch {
	case d.Image.X > 0:
	case width == d.Len() && width >= fewestRows && d.isSymmetric():
		remedy := asSimilarities
		if d.isMetric() {
			remedy = asDistances
		}
		d.Notes = append(d.Notes, advice.Notef("Took the rows as samples, though the table is square and symmetric.").Or(remedy))
	case !d.origin.named && side*side == width && side >= leastSide:
		// A pixel is like those beside and below it, and unlike one half a line away.
		if max(d.roughness(1), d.roughness(side)) < d.roughness(side/2)*2/3 {
			d.Notes = append(d.Notes, advice.Notef("The rows are drawn as points, but look like images of %d × %d.", side, side).
				Or(advice.Remedy{Label: "Draw the images", Param: "image", Text: fmt.Sprintf("%dx%d", side, side)}))
		}
	}
}

// probe visits the values of a few rows that lie off the diagonal and are not zero.
func (d *Dataset) probe(visit func(i, j int, v float64)) {
	row, buffer := d.rowReader(), make([]float64, len(d.Features))
	for _, i := range pick.Sample(d.Len(), probedRows) {
		for j, v := range row(i, buffer) {
			if j != i && v != 0 {
				visit(i, j, v)
			}
		}
	}
}

func (d *Dataset) isSymmetric() bool {
	const rounding = 1e-4
	x, seen, mirrored := d.Original(), false, true
	d.probe(func(i, j int, v float64) {
		seen, mirrored = true, mirrored && math.Abs(v-x.At(j, i)) <= rounding*math.Abs(v)
	})
	return seen && mirrored
}

// isMetric reports whether the diagonal is zero, and a detour never much shorter. Squared distances pass too.
func (d *Dataset) isMetric() bool {
	const rounding = 1e-4
	x, holds := d.Original(), true
	d.probe(func(i, j int, v float64) {
		via := (i + j + 1) % d.Len()
		holds = holds && math.Abs(x.At(i, i)) < rounding*v && v <= (2+rounding)*(x.At(i, via)+x.At(via, j))
	})
	return holds
}

// roughness is the mean difference between values that lie so many columns apart, summed over a few rows.
func (d *Dataset) roughness(lag int) (sum float64) {
	row, buffer := d.rowReader(), make([]float64, len(d.Features))
	for _, i := range pick.Sample(d.Len(), probedRows) {
		values := row(i, buffer)
		for j := lag; j < len(values); j++ {
			if step := math.Abs(values[j] - values[j-lag]); step > 0 {
				sum += step / float64(len(values)-lag)
			}
		}
	}
	return sum
}

// runsDownColumns reports whether the images are at least as smooth by columns as by lines. Square grey ones always are.
func (d *Dataset) runsDownColumns() bool {
	return d.Image.X > 0 && d.roughness(d.Image.Y) <= d.roughness(len(d.Features)/d.Image.Y)
}
