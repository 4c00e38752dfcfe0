package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSumTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	table := make([]Strip, 9)
	for i := range table {
		copy(table[i][:], uniform[float32](random, len(table[i])))
	}
	eachLevel(t, func(t *testing.T) {
		for _, count := range []int{TermMultiple, 7 * TermMultiple} {
			terms := make([]Term, count)
			for i := range terms {
				terms[i] = Term{Index: random.Int32N(int32(len(table))), Weight: random.Float32() - 0.5}
			}
			got := Strip{0: 99}
			SumTerms(&got, table, terms)
			for c := range got {
				want := 0.0
				for _, term := range terms {
					want += float64(term.Weight) * float64(table[term.Index][c])
				}
				if math.Abs(float64(got[c])-want) > 1e-5 {
					t.Fatalf("%d terms give %g in column %d, want %g", count, got[c], c, want)
				}
			}
		}
	})
}
