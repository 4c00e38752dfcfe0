package quality

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// IntrinsicDimension estimates the manifold's dimension from how fast distances
// to the 12 nearest neighbours grow: Levina and Bickel's maximum-likelihood
// estimate, pooled over rows as MacKay and Ghahramani advise. It looks at a sample
// of the rows, and is NaN if no row has neighbours at two distances.
func IntrinsicDimension(ctx context.Context, input backend.Points) (float64, error) {
	const queries = 1000
	rows := placedRows(input.X, everyRow)
	if len(rows) < 3 {
		return math.NaN(), nil
	}
	s, err := newSpace(ctx, input, rows, pick.Sample(len(rows), queries), min(scoredNeighbors, len(rows)-1))
	if err != nil {
		return 0, err
	}
	var terms, sum float64
	for q, list := range s.nearest {
		query := s.points.X.RawRowView(s.queries[q])
		radius := s.points.Distance(query, int(list[len(list)-1]))
		for _, j := range list[:len(list)-1] {
			if d := s.points.Distance(query, int(j)); d > 0 { // A repeated row says nothing about dimension.
				terms++
				sum += math.Log(radius / d)
			}
		}
	}
	if sum == 0 {
		return math.NaN(), nil
	}
	if input.Metric == backend.Cosine {
		sum /= 2 // It grows as the square of a length.
	}
	return terms / sum, nil
}

// Elbow returns the first dimension at which residual variances have made nine
// tenths of their fall, or have next to nothing left to lose. It is 0 if they are undefined.
func Elbow(residuals []float64) int {
	const negligible = 0.005
	floor := slices.Min(residuals)
	limit := floor + max((residuals[0]-floor)/10, negligible)
	return 1 + slices.IndexFunc(residuals, func(r float64) bool { return r <= limit })
}
