package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAddTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	table := make([]Strip, 9)
	for i := range table {
		copy(table[i][:], uniform[float32](random, len(table[i])))
	}
	eachLevel(t, func(t *testing.T) {
		for _, count := range []int{0, TermMultiple, 7 * TermMultiple} {
			terms := make([]Term, count)
			for i := range terms {
				terms[i] = Term{Index: random.Int32N(int32(len(table))), Weight: random.Float32() - 0.5}
			}
			sums := []Strip{table[0]}
			AddTerms(sums, table, []int32{0, int32(count)}, terms)
			got := sums[0]
			for c := range got {
				want := float64(table[0][c])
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
