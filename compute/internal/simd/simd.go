// Package simd holds the few loops that are worth assembly. Each has a plain Go
// twin, which defines it and serves on other processors. The program in gen
// writes the AVX2 and AVX-512 versions, and the one in gen/neon those for arm64.
package simd

//go:generate go run -C gen . -pkg simd -out ../tile_amd64.s -stubs ../tile_amd64.go tile
//go:generate go run -C gen . -pkg simd -out ../product_amd64.s -stubs ../product_amd64.go product
//go:generate go run -C gen . -pkg simd -out ../sweep_amd64.s -stubs ../sweep_amd64.go sweep
//go:generate go run -C gen . -pkg simd -out ../row_amd64.s -stubs ../row_amd64.go row
//go:generate go run -C gen . -pkg simd -out ../dense64_amd64.s -stubs ../dense64_amd64.go dense64
//go:generate go run -C gen . -pkg simd -out ../quads_amd64.s -stubs ../quads_amd64.go quads
//go:generate go run -C gen . -pkg simd -out ../terms_amd64.s -stubs ../terms_amd64.go terms
//go:generate go run -C gen ./neon ../neon_arm64.s ../neon_arm64.go
//go:generate go run -C gen . -pkg simd -out ../forces_amd64.s -stubs ../forces_amd64.go forces

// These are the instruction sets. Each implies those before it that belong to its architecture.
const (
	plain = iota
	neon
	avx2
	avx512
	levels
)

// level is the best instruction set that the processor has.
var level = plain

// kernelSet is one instruction set's version of each kernel. Assembly checks no
// bounds, and its loops run at least once: the exported functions see to both.
type kernelSet struct {
	sumDifferences [norms]tileKernel
	sumGathered    [norms]gatheredKernel
	sumTerms       func(sum *Strip, table []Strip, terms []Term)
	atMost         func(marks *[Side]uint32, t *Tile, rowLimit, columnLimit *[Side]float32) uint32
	quadratic      func(dst, src *Tile, a, b float32)
	exponential    func(t *Tile, factor, offset float32)
	multiplyStrip  func(strip []Tile, rowX, columnX, columnY, partial []float32)
	sweep          func(paths []float32, stale []bool, order, start []int32, edges []Edge, margin float32) int
	countBelow     func(x []float32, limit float32) int
	sortKeys       func(sorted, padded []uint64)
	dot            func(a []float32, b []float64) float64
	distance       [norms]distanceKernel
	leaf           [norms]leafKernel

	subtractProduct             func(c, a, b []float64, cStride, aStride, bStride, m, n, k int)
	innerTile                   func(sums *[3][4]float64, a *[4][]float64, b *[3][]float64, k int)
	solveForward, solveBackward func(x []Quad, rows []int32, panel []float64, width int)
	sparseStep                  func(y []Quad, start []int, columns []int32, values []float64, x []Quad)

	attract [curves]attractKernel
	repel   [curves]repelKernel
}

type (
	tileKernel     func(t *Tile, rows, columns []float32, used uint64, onto bool)
	gatheredKernel func(t *Tile, points []float32, starts []int, columns []float32, used uint64, onto bool)
	distanceKernel func(a, b []float64) float64
	leafKernel     func(sums *[Side]float64, query, points []float64, stride int, limit float64) uint32
)

var kernels = [levels]kernelSet{plain: {
	sumDifferences: [norms]tileKernel{Squares.sumDifferencesGo, Absolutes.sumDifferencesGo},
	sumGathered:    [norms]gatheredKernel{Squares.sumGatheredGo, Absolutes.sumGatheredGo},
	sumTerms:       sumTermsGo,
	atMost:         atMostGo,
	quadratic:      quadraticGo,
	exponential:    exponentialGo,
	multiplyStrip:  multiplyStripGo,
	sweep:          sweepGo,
	countBelow:     countBelowGo,
	sortKeys:       sortKeysGo,
	dot:            dotGo,
	distance:       [norms]distanceKernel{Squares.distanceGo, Absolutes.distanceGo},
	leaf:           [norms]leafKernel{Squares.leafGo, Absolutes.leafGo},

	subtractProduct: subtractProductGo,
	innerTile:       innerTileGo,
	solveForward:    solveForwardGo,
	solveBackward:   solveBackwardGo,
	sparseStep:      sparseStepGo,

	attract: [curves]attractKernel{attractGo, attractGo},
	repel:   [curves]repelKernel{repelGo, repelGo},
}}
