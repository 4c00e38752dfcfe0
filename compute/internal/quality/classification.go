package quality

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
)

// Classification returns Q_clas, the leave-one-out error rate of the
// nearest-neighbour classifier in the embedding y, and the rows that it gets
// wrong. Ties go to the lower index. Rows with no coordinates or a negative
// class are left out, and the score is NaN if fewer than two remain.
func Classification(ctx context.Context, y *mat.Dense, class []int) (qclas float64, wrong []bool, err error) {
	wrong = make([]bool, len(class))
	rows := placedRows(y, func(i int) bool { return class[i] >= 0 })
	if len(rows) < 2 {
		return math.NaN(), wrong, nil
	}
	points, err := pickPoints(ctx, backend.Points{X: y}, rows)
	if err != nil {
		return 0, nil, err
	}
	nearest, err := nearestOthers(ctx, points)
	if err != nil {
		return 0, nil, err
	}
	mistakes := 0
	for i, row := range rows {
		if class[row] != class[rows[nearest.Index[i]]] {
			wrong[row] = true
			mistakes++
		}
	}
	return float64(mistakes) / float64(len(rows)), wrong, nil
}

// nearestOthers finds each row's nearest. That is approximate only for many rows in so many dimensions that all pairs would be compared.
func nearestOthers(ctx context.Context, points backend.Points) (*backend.Neighbors, error) {
	if points.Len() > backend.ExactLimit {
		if nb, err := (cpu.Backend{}).Approximate(ctx, points, nil, 1); nb != nil || err != nil {
			return nb, err
		}
	}
	return cpu.Backend{}.Nearest(ctx, points, nil, 1)
}
