package force

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Place returns where new points come to rest on springs to their neighbours among
// the rows of a finished picture. Long springs are slack, so a point whose neighbours
// lie in two clusters joins one of them, where their mean would leave it in the gap.
func (m Model) Place(ctx context.Context, coords *mat.Dense, nb *backend.Neighbors) (*mat.Dense, error) {
	const rounds = 30
	_, dims := coords.Dims()
	placed := mat.NewDense(nb.Len(), dims, nil)
	return placed, parallel.For(ctx, nb.Len(), rowGrain, func(lo, hi int) {
		weights, anchors := make([]float64, nb.K), make([]simd.Body, nb.K)
		springs := make([]simd.Springs, parallel.Chunks(nb.K, simd.Packet))
		at := make([]simd.Body, 1)
		pull := make([]simd.Body, 1)
		start := []int32{0, int32(len(springs))}
		for q := lo; q < hi; q++ {
			index, distance := nb.Row(q)
			m.affinity(weights, distance)
			var sum simd.Body
			for e, row := range index {
				weight, group := narrow(weights[e]), &springs[e/simd.Packet]
				group.To[e%simd.Packet], group.Weight[e%simd.Packet] = int32(e), weight
				for axis, v := range coords.RawRowView(int(row)) {
					anchors[e][axis] = float32(v)
					sum[axis] += weight * float32(v)
				}
				sum[3] += weight
			}
			// The first round takes the point from the origin to its neighbours' mean.
			at[0], pull[0] = simd.Body{}, sum
			for range rounds {
				for axis := range dims {
					at[0][axis] += pull[0][axis] / pull[0][3]
				}
				m.curve.Attract(pull, at, anchors, start, springs)
			}
			for axis := range dims {
				placed.Set(q, axis, float64(at[0][axis]))
			}
		}
	})
}
