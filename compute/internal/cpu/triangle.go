package cpu

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"weak"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// triangle is a backend.Matrix that stores only what lies below the diagonal,
// as strips of tiles: strip i holds tiles (i, 0) to (i, i).
type triangle struct {
	n      int
	strips [][]simd.Tile
	// unit multiplies every stored entry, which lets float32 hold data of any magnitude.
	unit float64
	// row is the caller's number for each stored row, or nil if they agree.
	row    []int32
	blocks sync.Pool // It holds values of type *[]float32.
}

// released holds the strips of the last matrix to be released, until they are collected.
// Taking them over keeps one matrix after another from needing room for two.
var released atomic.Pointer[weak.Pointer[[][]simd.Tile]]

func newTriangle(ctx context.Context, n int) (*triangle, error) {
	const tileBytes, tilesPerHugePage, tilesPerSlab = side * side * 4, 512, 4096
	m, reused := &triangle{n: n, strips: make([][]simd.Tile, parallel.Chunks(n, side))}, 0
	if last := released.Swap(nil); last != nil {
		if strips := last.Value(); strips != nil {
			reused = copy(m.strips, *strips)
		}
	}
	have := tilesBefore(reused)
	what := fmt.Sprintf("a matrix of all pairs of %d rows", n)
	if err := memory.Check(what, int64(m.tileCount()-have)*tileBytes, advice.UseLandmarks, advice.FewerRows); err != nil {
		return nil, err
	}
	// Slabs let each core clear and fault in pages of its own, and let a cancel stop that.
	return m, parallel.For(ctx, m.tileCount()-have, tilesPerSlab, func(lo, hi int) {
		first, _ := tilePosition(have + lo)
		end, _ := tilePosition(have + hi)
		slab := huge.Make[simd.Tile](tilesBefore(end) - tilesBefore(first))
		for at := 0; at < len(slab); at += tilesPerHugePage {
			slab[at][0] = 0
		}
		for i := first; i < end; i++ {
			m.strips[i], slab = slab[:i+1], slab[i+1:]
		}
	})
}

func tilesBefore(strip int) int { return strip * (strip + 1) / 2 }

// tilePosition is the strip of a tile, and its place there.
func tilePosition(at int) (i, j int) {
	i = int(math.Sqrt(float64(8*at+1))-1) / 2
	return i, at - tilesBefore(i)
}

func (m *triangle) tileCount() int { return tilesBefore(len(m.strips)) }

// put stores tile (i, j), with zeros for what is outside the matrix or not below its diagonal.
func (m *triangle) put(i, j int, tile *simd.Tile) {
	stored, rows := &m.strips[i][j], min(side, m.n-i*side)
	copy(stored[:], tile[:rows*side])
	clear(stored[rows*side:])
	for r := 0; i == j && r < rows; r++ {
		clear(stored[r*side:][r:side])
	}
}

func (m *triangle) Size() int { return m.n }

func (m *triangle) Release() {
	if m.strips != nil {
		released.Store(new(weak.Make(new(m.strips))))
	}
	m.strips = nil
}

// Apply splits the strips into bands of equal area. Each adds into a block of its
// own, and the blocks are summed in order, so the number of cores changes nothing.
func (m *triangle) Apply(ctx context.Context, dst, src []float64) error {
	vectors, strips := len(src)/m.n, len(m.strips)
	if vectors == 0 {
		return ctx.Err()
	}
	bands, size := min(16, 1+m.tileCount()/128), strips*vectors*side
	blocks, _ := m.blocks.Get().(*[]float32)
	if blocks == nil || len(*blocks) < (bands+1)*size {
		blocks = new(make([]float32, (bands+1)*size))
	}
	defer m.blocks.Put(blocks)
	x, ys := (*blocks)[:size], (*blocks)[size:]
	firstStrip := func(band int) int {
		strip, _ := tilePosition(band * m.tileCount() / bands)
		return strip
	}

	scales := m.gather(x, src)
	newProduct := func() *simd.StripProduct { return simd.NewStripProduct(vectors) }
	err := parallel.ForWith(ctx, bands, 1, newProduct, func(product *simd.StripProduct, band, _ int) {
		y := ys[band*size:][:firstStrip(band+1)*vectors*side]
		clear(y)
		for i := firstStrip(band); i < firstStrip(band+1) && ctx.Err() == nil; i++ {
			product.Add(y, m.strips[i], x)
		}
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, strips*vectors, 256, func(lo, hi int) {
		for piece := lo; piece < hi; piece++ {
			var sums [side]float64
			strip, v := piece/vectors, piece%vectors
			for band := bands - 1; strip < firstStrip(band+1); band-- {
				for r, y := range (*[side]float32)(ys[band*size+piece*side:]) {
					sums[r] += float64(y)
				}
			}
			for r, sum := range sums[:min(side, m.n-strip*side)] {
				dst[v*m.n+m.callerRow(strip*side+r)] = sum * (m.unit / scales[v])
			}
		}
	})
}

// gather lays vectors out as a block, each brought to about unit size by the scale it returns.
func (m *triangle) gather(block []float32, src []float64) (scales []float64) {
	scales = make([]float64, len(src)/m.n)
	clear(block[len(block)-len(scales)*side:])
	for v := range scales {
		vector := src[v*m.n:][:m.n]
		scales[v] = nearest.UnitScale(floats.Norm(vector, 1))
		for i := range uint(m.n) {
			block[(int(i/side)*len(scales)+v)*side+int(i%side)] = float32(vector[m.callerRow(int(i))] * scales[v])
		}
	}
	return scales
}

func (m *triangle) callerRow(stored int) int {
	if m.row == nil {
		return stored
	}
	return int(m.row[stored])
}
