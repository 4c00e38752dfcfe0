//go:build cgo

package gpu

import (
	"context"
	"math/bits"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/shaders/device"
)

// Within implements backend.Backend. The device returns one bit for each pair,
// and the CPU measures those that may be near enough.
func (b *Backend) Within(ctx context.Context, p backend.Points, radius []float64) (*sparse.CSR, error) {
	if p.Metric == backend.Precomputed {
		return b.host.Within(ctx, p, radius)
	}
	if err := nearest.CheckWithin(p, radius); err != nil {
		return nil, err
	}
	l, err := newQuickLayout(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	j := b.newJob(ctx)
	defer j.finish()
	set := j.store(l, p.X, nil, 0)
	for i, r := range radius {
		set.states[i].limit = l.limit(r)
	}
	j.storeStates(set)

	mark, hits := j.tileKernel("within", l, 0), make([][]nearest.Hit, set.count)
	out := newReadback[uint32](j, set, set, j.tile*j.tile/32)
	for left, right := range out.blocks("neighbours") {
		stride := (right.hi - right.lo) * j.tile / 32
		j.fill(out.buffer, 0)
		j.runTiles(mark, l, left, right, device.Uniforms{"stride": stride}, left.states, right.states, out.buffer)
		out.eachRow(left, right, func(i int, words []uint32) {
			query := p.X.RawRowView(i)
			for at, word := range words {
				for ; word != 0; word &= word - 1 {
					other := right.lo*j.tile + 32*at + bits.TrailingZeros32(word)
					if d := p.Distance(query, other); d <= radius[i] && other != i {
						hits[i] = append(hits[i], nearest.Hit{Row: int32(other), Distance: d})
					}
				}
			}
		})
	}
	if j.err != nil {
		return nil, j.err
	}
	spotChecks, err := distanceSpotChecks(ctx, p, nil)
	if err == nil {
		err = checkWithin(spotChecks, hits, radius)
	}
	if err != nil {
		return nil, err
	}
	return nearest.Matrix(ctx, hits)
}
