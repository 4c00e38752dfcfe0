//go:build cgo

package gpu

import "math"

// rowState is Row in row.glsl.
//
// Let D be layout.sumAt of the distance between rows i and j, and v the shader's
// value for it. Every rounding, in storage and in arithmetic, is covered by
//
//	|v − D| ≤ ε·D + slack(i) + slack(j),
//
// once folding is allowed for. The shaders compare v less both slacks with a
// limit that has been widened by margin, so a pair that fails is truly farther.
type rowState struct {
	offset, slack, folded, limit float32
	_                            int32 // The shader counts here, from zero.
}

const (
	// noLimit admits every real row.
	noLimit = 1e37
	// unit bounds a float32 operation's relative error in any rounding mode, since GLSL fixes none.
	unit = 0x1p-23
)

var (
	// padding fills the last tile. It passes no limit, and no row passes its own.
	padding = rowState{offset: 1e38, limit: -noLimit}
	// unbounded is a row too far out to be stored. Its pairs pass every limit, and lower none.
	unbounded = rowState{offset: -noLimit / 10, slack: 5 * noLimit, limit: noLimit}
)

// growth bounds the relative error of a sum over a stored row, in any order,
// with room for the few operations before and after it.
func (l *layout) growth() float64 { return math.Expm1(float64(l.slabs()*slab+16) * unit) }

// margin is at least (1 + ε) / (1 − ε).
func (l *layout) margin() float64 {
	if l.sum == products {
		return 1 + 16*unit
	}
	return 1 + 3*l.growth()
}

// state returns the bounds of a row, given its length in the frame and that of its quiet columns.
func (l *layout) state(length, folded float64) rowState {
	columns := float64(len(l.Centre))
	// A device may flush tiny numbers to zero, and Points.Distance loses them too.
	slack := columns * (0x1p-120 + l.Scale*l.Scale*math.SmallestNonzeroFloat64)
	offset := 0.0
	switch l.sum {
	case products:
		// v = |x|² + |y|² − 2x·y errs by at most growth·2|x||y| ≤ growth·(|x|² + |y|²).
		offset = length * length
		slack += l.growth() * offset
	case squares:
		// Two floats move the distance d by δ ≤ 2⁻⁴⁵(|x| + |y|), and 2dδ ≤ unit·d² + δ²/unit.
		slack += 0x1p-65 * length * length
	case lengths:
		slack += 0x1p-44 * math.Sqrt(columns) * length
	}
	return rowState{offset: float32(offset - slack), slack: float32(slack), folded: float32(folded), limit: noLimit}
}

// limit returns the limit that admits every row within a distance.
func (l *layout) limit(distance float64) float32 {
	return float32(min(l.sumAt(distance)*l.margin(), noLimit))
}
