package main

// subtractProduct works down c in strips eight rows high, and then in narrower ones.
// A strip of a stays in the first cache while tiles of c, held in registers, run along it.
func subtractProduct() {
	text("subtractProduct", "func(c, a, b []float64, cStride, aStride, bStride, m, n, k int)")
	c, a, rows := base("c"), base("a"), integer("m")
	cStride, aStride, bStride := integer("cStride"), integer("aStride"), integer("bStride")

	// tile moves target and b on to the next.
	tile := func(height, width int, target, b address) {
		sums := each(width, func(int) []vector { return zeros((height + 1) / 2) })
		left, right := a.clone(), b.clone()
		repeat(integer("k"), func() {
			column := loadColumn(left, height)
			for j, factor := range f64.scalars(right, width) {
				for i, entries := range column {
					f64.update(fmls, sums[j][i], entries, factor)
				}
			}
			left.stride(aStride, 3)
			right.stride(bStride, 3)
		})
		for _, column := range sums {
			for i, old := range loadColumn(target, height) {
				f64.accumulate(column[i], old)
			}
			storeColumn(target, height, column)
			target.stride(cStride, 3)
		}
		b.advance(8 * width)
	}
	for height := 8; height > 0; height /= 2 {
		while(rows, height, func() {
			target, b, columns := c.clone(), base("b"), integer("n")
			for width := 4; width > 0; width /= 2 {
				while(columns, width, func() { tile(height, width, target, b) })
			}
			c.advance(8 * height)
			a.advance(8 * height)
		})
	}
}

// loadColumn reads one float64, or an even number of them.
func loadColumn(from address, height int) []vector {
	if height == 1 {
		return []vector{f64.scalar(from).vector}
	}
	return load(from, height/2)
}

func storeColumn(to address, height int, column []vector) {
	if height == 1 {
		f64.storeFirst(to, column[0])
	} else {
		store(to, column...)
	}
}

// innerTile takes the inner products of four vectors with three.
func innerTile() {
	const sliceBytes, unroll = 24, 2
	text("innerTile", "func(sums *[3][4]float64, a *[4][]float64, b *[3][]float64, k int)")
	starts := func(name string, count int) []address {
		list := pointer(name)
		return each(count, func(i int) address { return address{word: compute("MOVD %v", list.plus(i*sliceBytes))} })
	}
	next := func(from address) []vector {
		defer from.advance(unroll * vectorBytes)
		return load(from, unroll)
	}
	a, b := starts("a", 4), starts("b", 3)
	sums := zeros(len(a) * len(b))
	while(integer("k"), unroll*f64.count(), func() {
		right := each(len(b), func(j int) []vector { return next(b[j]) })
		for i := range a {
			for step, entries := range next(a[i]) {
				for j := range b {
					f64.update(fmla, sums[j*len(a)+i], entries, right[j][step])
				}
			}
		}
	})
	store(pointer("sums"), each(len(sums)/2, func(i int) vector { return f64.op(faddp, sums[2*i], sums[2*i+1]) })...)
}
