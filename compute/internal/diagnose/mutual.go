package diagnose

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// mutualPairs lists the pairs of rows that are each among the other's nearest, whatever
// graph the method used. Few outliers and few rows of different clusters are so paired.
func (d *diagnosis) mutualPairs(ctx context.Context) ([][2]int, error) {
	const grain = 4096
	n := d.Problem.Len()
	nb, err := d.Problem.Neighbors(ctx, d.Backend, min(method.UsualK, n-1))
	if err != nil {
		return nil, err
	}
	parts := make([][][2]int, parallel.Chunks(n, grain))
	err = parallel.For(ctx, n, grain, func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			own, _ := nb.Row(int(i))
			for _, j := range own {
				if theirs, _ := nb.Row(int(j)); i < j && slices.Contains(theirs, i) {
					parts[lo/grain] = append(parts[lo/grain], [2]int{int(i), int(j)})
				}
			}
		}
	})
	return slices.Concat(parts...), err
}
