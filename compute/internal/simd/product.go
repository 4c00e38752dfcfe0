package simd

// partialLanes is the number of partial sums kept for each row and vector.
const partialLanes = 16

// StripProduct multiplies strips of a symmetric matrix by a block of vectors.
// A block is stored in pieces: Side entries of each vector in turn, then the next Side.
type StripProduct struct {
	piece   int
	partial []float32
}

// NewStripProduct returns the working space for blocks of that many vectors.
func NewStripProduct(vectors int) *StripProduct {
	return &StripProduct{piece: vectors * Side, partial: make([]float32, vectors*Side*partialLanes)}
}

// Add adds to y the product of x with a strip and with the strip's mirror image.
// The strip is a row of tiles, from the left edge of the matrix to its diagonal.
func (p *StripProduct) Add(y []float32, strip []Tile, x []float32) {
	end := len(strip) * p.piece
	clear(p.partial)
	kernels[level].multiplyStrip(strip, x[end-p.piece:end], x[:end], y[:end], p.partial)
	for i := range p.piece {
		var sum float64
		for _, v := range p.partial[i*partialLanes:][:partialLanes] {
			sum += float64(v)
		}
		y[end-p.piece+i] += float32(sum)
	}
}

func multiplyStripGo(strip []Tile, rowX, columnX, columnY, partial []float32) {
	for t := range strip {
		for vector := 0; vector < len(rowX); vector += Side {
			at := t*len(rowX) + vector
			x, y := (*[Side]float32)(columnX[at:]), (*[Side]float32)(columnY[at:])
			for r, weight := range rowX[vector:][:Side] {
				var dot float32
				for c, entry := range (*[Side]float32)(strip[t][r*Side:]) {
					dot += entry * x[c]
					y[c] += entry * weight
				}
				partial[(vector+r)*partialLanes+t%partialLanes] += dot
			}
		}
	}
}
