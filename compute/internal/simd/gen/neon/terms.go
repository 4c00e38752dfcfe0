package main

func sumTerms() {
	const stripShift, termBytes = 8, 8
	text("sumTerms", "func(sum *[64]float32, table [][64]float32, terms []struct{Index int32; Weight float32})")
	table, terms := base("table"), base("terms")
	total := pointer("sum")
	sums := load(total, 1<<stripShift/vectorBytes)
	repeat(length("terms"), func() {
		row, weight := table.at(terms.int32(), stripShift), f32.scalar(terms.plus(4))
		for half := range 2 {
			for i, values := range load(row.plus(half*rowBytes), perRow) {
				f32.update(fmla, sums[half*perRow+i], values, weight)
			}
		}
		terms.advance(termBytes)
	})
	store(total, sums...)
}
