package scene

import (
	"cmp"

	"gonum.org/v1/gonum/mat"
)

// alignRows bounds the rows that decide an alignment.
const alignRows = 20_000

// AlignedTo returns c turned and mirrored to lie as close as it can to the rows
// it shares with previous (orthogonal Procrustes). A nil previous returns c.
func (c *Cloud) AlignedTo(previous *Cloud) *Cloud {
	if previous == nil {
		return c
	}
	return c.Turned(c.covariance(previous).RawMatrix().Data)
}

// Turned returns c under the rotation or reflection that is nearest to a
// Dims × Dims matrix, such as another cloud's Turn. Any other size returns c.
func (c *Cloud) Turned(matrix []float64) *Cloud {
	var svd mat.SVD
	if len(matrix) != c.Dims*c.Dims || !svd.Factorize(mat.NewDense(c.Dims, c.Dims, matrix), mat.SVDFull) || svd.Values(nil)[0] == 0 {
		return c
	}
	var u, v, turn mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	turn.Mul(&u, v.T())
	dims, weights := c.Dims, turn.RawMatrix().Data
	turned := func(p [3]float64) (q [3]float64) {
		for i, x := range p[:dims] {
			for j := range dims {
				q[j] += x * weights[i*dims+j]
			}
		}
		return q
	}
	aligned := newCloud(c.Len(), dims, func(row int) [3]float64 { return turned(widen(c.Points[row])) })
	first, last := c.locate, aligned.locate
	aligned.locate = func(p [3]float64) [3]float64 { return last(turned(first(p))) }
	aligned.columns, aligned.Turn = c.columns, weights
	aligned.Unturned = cmp.Or(c.Unturned, c)
	return aligned
}

// covariance returns the cross-covariance of c's axes with the same axes of other, times the rows used.
func (c *Cloud) covariance(other *Cloud) *mat.Dense {
	var (
		product      [3][3]float64
		ours, theirs [3]float64
		count        float64
	)
	shared := min(c.Len(), other.Len())
	for row := 0; row < shared; row += 1 + shared/alignRows {
		if !c.Has(row) || !other.Has(row) {
			continue
		}
		count++
		a, b := widen(c.Points[row]), widen(other.Points[row])
		for i := range 3 {
			ours[i] += a[i]
			theirs[i] += b[i]
			for j := range 3 {
				product[i][j] += a[i] * b[j]
			}
		}
	}
	covariance := mat.NewDense(c.Dims, c.Dims, nil)
	covariance.Apply(func(i, j int, _ float64) float64 {
		return product[i][j] - ours[i]*theirs[j]/max(count, 1)
	}, covariance)
	return covariance
}
