//go:build cgo

package gpu

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/shaders/device"
)

const (
	// panelWidth is the number of columns that are stored together, row by row.
	panelWidth     = 32
	productThreads = 256
	// vectorsPerPass is how many products one reading of the matrix serves.
	vectorsPerPass = 4
)

// matrix is a backend.Matrix that stays on the device: a product sends only vectors across the bus.
type matrix struct {
	owner       *job
	size        int
	panelStride int // It counts groups of four entries.
	pages       []matrixPage

	// order lists the rows as they are stored; nil keeps their own order.
	order []int32
	// An entry is factor times the number stored, or times its square.
	factor float64
	square bool

	spotChecks []entrySpotCheck
}

type matrixPage struct {
	first, panels int
	buffer        *device.Buffer
}

// newMatrix allocates a matrix that outlasts the job, padded to whole tiles.
func (j *job) newMatrix(size int) *matrix {
	tiles, tilePanels := groups(size, j.tile), j.tile/panelWidth
	m := &matrix{owner: j.newJob(j.ctx), size: size, panelStride: tiles * j.tile * panelWidth / 4, factor: 1}
	tileBytes := tilePanels * m.panelStride * quadBytes
	m.owner.reserve("a matrix of all pairs of rows", tiles*tileBytes)
	perPage := groups(tiles, groups(tiles, j.perPage(tileBytes)))
	for first := 0; first < tiles && m.owner.err == nil; first += perPage {
		count := min(perPage, tiles-first)
		m.pages = append(m.pages, matrixPage{first * tilePanels, count * tilePanels, m.owner.buffer(count * tileBytes)})
	}
	j.fail(m.owner.err)
	return m
}

// deliver returns the matrix that the job filled. After a failure it frees the
// matrix instead, which takes too long for a cancel to wait for.
func (j *job) deliver(m *matrix) (backend.Matrix, error) {
	if j.err == nil {
		return m, nil
	}
	j.finish()
	m.owner.fail(j.err)
	go m.Release()
	return nil, j.err
}

func (m *matrix) Size() int { return m.size }

func (m *matrix) Release() { m.owner.finish() }

func (m *matrix) Apply(ctx context.Context, dst, src []float64) error {
	j := m.owner.newJob(ctx)
	defer j.finish()
	k := j.kernel(variant{name: "product", threads: productThreads})
	const vectorBytes = 4 * vectorsPerPass
	in, out := j.buffer(vectorBytes*(m.size+1)), j.buffer(vectorBytes*groups(m.size, j.tile)*j.tile)
	padded := make([][vectorsPerPass]float32, m.size+1)
	block := padded[:m.size]

	for len(src) > 0 && j.err == nil {
		count := min(vectorsPerPass, len(src)/m.size)
		var largest, scales [vectorsPerPass]float64
		for v := range count {
			vector := src[v*m.size:][:m.size]
			largest[v] = floats.Norm(vector, math.Inf(1))
			scales[v] = nearest.UnitScale(largest[v])
			for i := range block {
				block[i][v] = float32(vector[m.row(i)] * scales[v])
			}
		}
		write(j, in, padded)
		for _, p := range m.pages {
			j.run(k, min(p.panels, groups(m.size, panelWidth)-p.first), m.size*panelWidth*vectorsPerPass, device.Uniforms{
				"size": m.size, "panelStride": m.panelStride, "firstPanel": p.first, "square": m.square,
			}, p.buffer, in, out)
		}
		read(j, out, 0, block)
		for v := range count {
			product, factor := dst[v*m.size:][:m.size], m.factor/scales[v]
			for i := range block {
				product[m.row(i)] = factor * float64(block[i][v])
			}
			j.fail(checkProduct(m.spotChecks, product, src[v*m.size:][:m.size], largest[v]))
		}
		dst, src = dst[count*m.size:], src[count*m.size:]
	}
	return j.err
}

func (m *matrix) row(stored int) int {
	if m.order == nil {
		return stored
	}
	return int(m.order[stored])
}
