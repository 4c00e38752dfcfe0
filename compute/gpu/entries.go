//go:build cgo

package gpu

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/shaders/device"
)

// Pairwise implements backend.Backend.
func (b *Backend) Pairwise(ctx context.Context, p backend.Points, e backend.Entry) (backend.Matrix, error) {
	if p.Metric == backend.Precomputed {
		return b.host.Pairwise(ctx, p, e)
	}
	l, err := newLayout(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	j := b.newJob(ctx)
	defer j.finish()
	m := j.newMatrix(p.Len())
	set := j.store(l, p.X, nil, 0)
	k, uniforms := j.tileKernel("entries", l, e.Form), l.entryUniforms(e)
	uniforms["hollow"], uniforms["rowStride"], uniforms["panelStride"] = true, panelWidth/4, m.panelStride

	stage := progress.Start(ctx, "pairwise distances", set.tiles*set.tiles)
	for _, out := range m.pages {
		firstTile, tiles := out.first*panelWidth/j.tile, out.panels*panelWidth/j.tile
		for left := range set.spans(0, set.tiles, j.band) {
			for right := range set.spans(firstTile, firstTile+tiles, tiles) {
				uniforms["leftOrigin"], uniforms["rightOrigin"] = -left.first*j.tile, (firstTile-right.first)*j.tile
				uniforms["diagonal"] = (left.first - right.first) * j.tile
				j.runTiles(k, l, left, right, uniforms, out.buffer)
			}
			stage.Add((left.hi - left.lo) * tiles)
		}
	}
	if j.ok() {
		m.spotChecks, j.err = entrySpotChecks(ctx, l, p, nil, e)
	}
	return j.deliver(m)
}

// Cross implements backend.Backend.
func (b *Backend) Cross(ctx context.Context, dst []float32, p backend.Points, queries *mat.Dense, e backend.Entry) error {
	if p.Metric == backend.Precomputed {
		return b.host.Cross(ctx, dst, p, queries, e)
	}
	l, err := newLayout(ctx, p, queries)
	if err != nil {
		return err
	}
	j := b.newJob(ctx)
	defer j.finish()
	querySet, rows := j.store(l, queries, nil, 0), j.store(l, p.X, nil, 0)
	k, uniforms := j.tileKernel("entries", l, e.Form), l.entryUniforms(e)
	uniforms["hollow"], uniforms["panelStride"] = false, panelWidth/4

	out := newReadback[float32](j, querySet, rows, j.tile*j.tile)
	for left, right := range out.blocks("pairwise distances") {
		uniforms["leftOrigin"], uniforms["rightOrigin"] = (left.lo-left.first)*j.tile, (right.lo-right.first)*j.tile
		uniforms["rowStride"] = (right.hi - right.lo) * j.tile / 4
		j.runTiles(k, l, left, right, uniforms, out.buffer)
		out.eachRow(left, right, func(i int, entries []float32) {
			copy(dst[i*rows.count+right.lo*j.tile:(i+1)*rows.count], entries)
		})
	}
	if !j.ok() {
		return j.err
	}
	spotChecks, err := entrySpotChecks(ctx, l, p, queries, e)
	if err != nil {
		return err
	}
	return checkEntries(spotChecks, dst)
}

// entryUniforms tells entries.comp how to get from a sum to d², or to d²/2σ².
func (l *layout) entryUniforms(e backend.Entry) device.Uniforms {
	gain, linear := 1/l.sumAt(1), l.metric != backend.Euclidean // Any other metric's sum is linear in the distance.
	if linear {
		gain *= gain
	}
	if e.Form != backend.Squared {
		gain /= 2 * e.Sigma2
	}
	return device.Uniforms{"gain": float32(min(gain, math.MaxFloat32)), "square": linear}
}
