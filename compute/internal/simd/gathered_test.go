package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSumGatheredEqualsThePanelOfItsPoints(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		const depth, count = 64, 3 * GatheredMultiple
		random := rand.New(rand.NewPCG(1, 1))
		points, columns := uniform[float32](random, 100*depth), uniform[float32](random, depth*Side)
		starts, panel := make([]int, count), make([]float32, depth*Side)
		for r := range starts {
			starts[r] = random.IntN(len(points) - depth)
			for j := range depth {
				panel[j*Side+r] = points[starts[r]+j]
			}
		}
		for norm := range norms {
			for _, used := range []uint64{1, 0b10110, math.MaxUint64} {
				before := Tile(uniform[float32](random, Side*Side))
				got, want := before, before
				for _, onto := range []bool{true, false} {
					norm.SumGathered(&got, points, starts, columns, used, onto)
					norm.SumDifferences(&want, panel, columns, used, onto)
					checkClose(t, got[:count*Side], want[:count*Side], 0)
					checkClose(t, got[count*Side:], before[count*Side:], 0)
				}
			}
		}
	})
}
