package neighbors

import (
	"math"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

// Dimension estimates in how many dimensions data spreads, from some rows' ascending
// distances to their nearest others: Levina and Bickel's maximum-likelihood estimate,
// pooled as MacKay and Ghahramani advise. It is NaN if no row has neighbours at two distances.
func Dimension(metric backend.Metric, lists [][]float64) float64 {
	var terms, sum float64
	for _, distances := range lists {
		last := len(distances) - 1
		for _, d := range distances[:last] {
			if d > 0 { // A repeated row says nothing about dimension.
				terms++
				sum += math.Log(distances[last] / d)
			}
		}
	}
	if sum == 0 {
		return math.NaN()
	}
	if metric == backend.Cosine {
		sum /= 2 // It grows as the square of a length.
	}
	return terms / sum
}
