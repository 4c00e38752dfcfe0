package simd

// Strip is a row of a dense table that AddTerms adds up.
type Strip = [64]float32

// Term is one entry of a sparse vector: a Weight for the table's row at Index.
type Term = struct {
	Index  int32
	Weight float32
}

// TermMultiple divides the number of terms in each vector that AddTerms is given.
const TermMultiple = 2

// AddTerms adds to each of sums the product of a sparse vector and a dense table.
// Vector i has the terms from start[i] up to start[i+1]. It trusts their indices.
func AddTerms(sums, table []Strip, start []int32, terms []Term) {
	add := kernels[level].sumTerms
	for i := range sums {
		if own := terms[start[i]:start[i+1]]; len(own) >= TermMultiple {
			add(&sums[i], table, own)
		}
	}
}

func sumTermsGo(sum *Strip, table []Strip, terms []Term) {
	for _, term := range terms {
		for c, v := range &table[term.Index] {
			sum[c] += term.Weight * v
		}
	}
}
