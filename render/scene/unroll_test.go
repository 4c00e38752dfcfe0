package scene

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// rollAndSheet returns a swiss roll and its isometric image, turned by 30°.
func rollAndSheet(n int) (roll, sheet *mat.Dense) {
	u := randomMatrix(n, 2, 1)
	roll, sheet = mat.NewDense(n, 3, nil), mat.NewDense(n, 2, nil)
	for i := range n {
		theta, h := math.Pi*(1.5+3*u.At(i, 0)), 50*u.At(i, 1)
		arc := (theta*math.Hypot(1, theta) + math.Asinh(theta)) / 2
		roll.SetRow(i, []float64{theta * math.Cos(theta), h, theta * math.Sin(theta)})
		sheet.SetRow(i, []float64{arc*math.Sqrt(3)/2 - h/2, arc/2 + h*math.Sqrt(3)/2})
	}
	return roll, sheet
}

func TestUnrollingBendsWithoutStretching(t *testing.T) {
	roll, sheet := rollAndSheet(1500)
	input, flat := NewCloud(roll), NewCloud(sheet)
	film := Unroll(input, flat)
	var v View
	if film.Show(&v, 0); v.Snapshot() != input {
		t.Error("the film does not start with the input")
	}
	if film.Show(&v, 1); gap(v.Snapshot().Points, flat.AlignedTo(input).Points) > 0 {
		t.Error("the film does not end with the embedding")
	}
	length := func(c *Cloud, i, j int) float64 {
		a, b := widen(c.Points[i]), widen(c.Points[j])
		return math.Hypot(math.Hypot(a[0]-b[0], a[1]-b[1]), a[2]-b[2])
	}
	film.Show(&v, 0.5)
	var stretches []float64
	for i := range 1500 {
		for j := range i {
			if before := length(flat, i, j); before < 0.06 {
				stretches = append(stretches, length(v.Cloud, i, j)/before)
			}
		}
	}
	if mean, spread := stat.MeanStdDev(stretches, nil); !(spread < 0.1*mean) {
		t.Errorf("halfway, neighbours' distances are stretched by %.2f ± %.2f", mean, spread)
	}
}

func TestUnrollingSurvivesCollapsedAndMissingRows(t *testing.T) {
	roll, _ := rollAndSheet(400)
	roll.Set(7, 0, math.NaN())
	for _, embedding := range []*mat.Dense{mat.NewDense(400, 2, nil), randomMatrix(400, 1, 2), randomMatrix(400, 3, 3)} {
		var v View
		Unroll(NewCloud(roll), NewCloud(embedding)).Show(&v, 0.4)
		if now := v.Snapshot(); now.Has(7) || !now.Has(8) {
			t.Errorf("rows 7 and 8 are at %v", now.Points[7:9])
		}
	}
}
