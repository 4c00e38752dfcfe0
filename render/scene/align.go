package scene

import "gonum.org/v1/gonum/mat"

// alignRows bounds the rows that decide an alignment.
const alignRows = 20_000

// AlignedTo returns c turned and mirrored to lie as close as it can to the rows
// it shares with previous (orthogonal Procrustes). A nil previous returns c.
func (c *Cloud) AlignedTo(previous *Cloud) *Cloud {
	if previous == nil {
		return c
	}
	var svd mat.SVD
	if !svd.Factorize(c.covariance(previous), mat.SVDFull) || svd.Values(nil)[0] == 0 {
		return c
	}
	var u, v, turn mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	turn.Mul(&u, v.T())
	aligned := newCloud(c.Len(), c.Dims, func(row int) (p [3]float64) {
		for i, x := range c.Points[row][:c.Dims] {
			for j, weight := range turn.RawRowView(i) {
				p[j] += float64(x) * weight
			}
		}
		return p
	})
	aligned.Unit *= c.Unit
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
