package quality

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// IntrinsicDimension is neighbors.Dimension for the 12 nearest neighbours of a sample of the rows.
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
	lists := make([][]float64, len(s.nearest))
	for q, list := range s.nearest {
		for _, j := range list {
			lists[q] = append(lists[q], s.points.Distance(s.points.X.RawRowView(s.queries[q]), int(j)))
		}
	}
	return neighbors.Dimension(input.Metric, lists), nil
}

// Elbow returns the first dimension at which residual variances have made nine
// tenths of their fall, or have next to nothing left to lose. It is 0 if they are undefined.
func Elbow(residuals []float64) int {
	const negligible = 0.005
	floor := slices.Min(residuals)
	limit := floor + max((residuals[0]-floor)/10, negligible)
	return 1 + slices.IndexFunc(residuals, func(r float64) bool { return r <= limit })
}
