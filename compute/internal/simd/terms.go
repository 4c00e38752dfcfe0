package simd

// Strip is a row of a dense table that SumTerms adds up.
type Strip = [64]float32

// Term is one entry of a sparse vector: a Weight for the table's row at Index.
type Term = struct {
	Index  int32
	Weight float32
}

// TermMultiple divides the number of terms that SumTerms is given, which is not 0.
const TermMultiple = 2

// SumTerms sets sum to the product of a sparse vector and a dense table. It trusts the indices.
func SumTerms(sum *Strip, table []Strip, terms []Term) {
	_ = terms[TermMultiple-1]
	kernels[level].sumTerms(sum, table, terms)
}

func sumTermsGo(sum *Strip, table []Strip, terms []Term) {
	*sum = Strip{}
	for _, term := range terms {
		for c, v := range &table[term.Index] {
			sum[c] += term.Weight * v
		}
	}
}
